use askama::Template;
use mcp_app_words::Phrase;

use super::STYLE;
use crate::{views::Documents, words as t};

#[derive(Template)]
#[template(path = "pages/leavers.html")]
pub struct LeaversPage<'a> {
    pub company: &'a str,
    pub contact: Phrase,
    pub step: LeaverStep,
}

pub enum LeaverStep {
    Asking { was_link_dead: bool },
    CannotMail { was_link_dead: bool },
    Asked,
    Opening { token: String },
    SignedIn { name: String, documents: Documents },
}
