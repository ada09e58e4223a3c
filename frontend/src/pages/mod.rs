//! Whole pages, which the backend serves: `/portal` around the same views, sign-in, and leavers' documents.

mod admin;
mod answers;
mod finance;
mod import;
mod leavers;
mod people;
mod privacy;
mod question;
mod source;
mod status;
mod trail;
mod travel_policy;
mod wording;

use std::sync::LazyLock;

pub use admin::*;
pub use answers::*;
use askama::Template;
use chrono::NaiveDate;
pub use finance::*;
pub use import::*;
pub use leavers::*;
use mcp_app_kit::ui::{BASE_STYLE, Script, VIEW_RUNTIME};
use mcp_app_words::{Argument, Phrase, Spelling, escape};
pub use people::*;
use portal_model::{EmployeeId, GrantId};
pub use privacy::*;
pub use question::*;
pub use source::*;
pub use status::*;
pub use trail::*;
pub use travel_policy::*;
pub use wording::*;

use crate::{spelling, words as t};

static STYLE: LazyLock<String> = LazyLock::new(|| {
    [BASE_STYLE, crate::STYLE, include_str!("../../assets/pages.css"), include_str!("../../assets/admin.css")].concat()
});

/// The only script that any page runs.
pub static SCRIPT: LazyLock<Script> = LazyLock::new(|| {
    Script::new(&[
        VIEW_RUNTIME,
        include_str!("../../assets/portal/page.js"),
        include_str!("../../assets/portal/screens.js"),
        include_str!("../../assets/portal/upload.js"),
        include_str!("../../assets/portal/start.js"),
    ])
});

/// What surrounds every page of `/portal`.
pub struct Frame {
    pub company: String,
    pub person: String,
    pub person_id: EmployeeId,
    pub csrf_token: String,
    /// Label and path.
    pub links: Vec<(Phrase, &'static str)>,
    /// The path of the link that this page belongs under.
    pub section: &'static str,
    pub title: Phrase,
}

#[derive(Template)]
#[template(path = "pages/view.html")]
pub struct ViewPage {
    pub frame: Frame,
    /// JSON: the view's name, HTML and address.
    pub first: String,
    /// The names of the tools that only read, with spaces between.
    pub reading_tools: String,
}

#[derive(Template)]
#[template(path = "pages/apps.html")]
pub struct ConnectedApps {
    pub frame: Frame,
    pub mcp_url: String,
    pub connections: Vec<Connection>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Connection {
    pub id: GrantId,
    pub name: String,
    pub is_key: bool,
    pub since: NaiveDate,
}

#[derive(Template)]
#[template(path = "pages/sign-in.html")]
pub struct SignIn<'a> {
    pub company: &'a str,
    pub next: &'a str,
    pub has_provider: bool,
    pub admits_leavers: bool,
    /// Label and published key of each person in the demo.
    pub demo_people: &'a [(Phrase, &'a str)],
    pub error: Option<Phrase>,
}

#[derive(Template)]
#[template(path = "pages/consent.html")]
pub struct Consent<'a> {
    pub company: &'a str,
    pub client_name: Phrase,
    pub return_host: &'a str,
    pub is_loopback: bool,
    pub attempt: &'a str,
}

#[derive(Template)]
#[template(path = "pages/wrong-account.html")]
pub struct WrongAccount<'a> {
    pub company: &'a str,
    pub address: Option<&'a str>,
    pub reason: Phrase,
    pub contact: Phrase,
    pub attempt: &'a str,
}

#[derive(Template)]
#[template(path = "pages/notice.html")]
pub struct Notice<'a> {
    pub company: &'a str,
    pub heading: Phrase,
    pub paragraphs: Vec<Phrase>,
}

/// Stands in for a PDF for whose script the server has no font.
#[derive(Template)]
#[template(path = "pages/printable.html")]
pub struct Printable {
    pub title: String,
    pub rows: Vec<PrintedRow>,
    pub portal_url: String,
}

pub struct PrintedRow {
    pub label: String,
    pub amounts: [String; 2],
    pub is_bold: bool,
}

/// What a reader must check before they trust an app or an account.
fn stressed(text: impl Argument) -> Phrase {
    struct Stressed(Phrase);
    impl Spelling for Stressed {
        fn text(&self, locale: &str) -> String {
            self.0.text(locale)
        }

        fn html(&self, locale: &str) -> String {
            format!("<strong><bdi>{}</bdi></strong>", escape(&self.text(locale)))
        }
    }
    Phrase::spelt(Stressed(text.to_phrase()))
}
