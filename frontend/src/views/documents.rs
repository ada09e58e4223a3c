use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{DocumentKind, RequestId, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, Toned};
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/documents.html")]
pub struct Documents {
    /// Letters, then other papers and tax forms, then payslips; each the latest first.
    pub documents: Vec<ListedDocument>,
    pub paging: Paging,
    /// The calendar years whose payslips the widget offers as one file.
    pub payslip_years: Vec<i32>,
    /// The latest requests for a letter that have not given one.
    pub open_letters: Vec<OpenLetter>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedDocument {
    pub kind: DocumentKind,
    pub id: String,
    /// A letter's is its purpose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub year: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_extra_payment: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OpenLetter {
    pub id: RequestId,
    pub purpose: String,
    pub status: Status,
}

impl ListedDocument {
    fn kind_words(&self) -> Phrase {
        if self.is_extra_payment { t::extra_payment() } else { self.kind.words() }
    }

    fn when(&self) -> Phrase {
        self.date.map_or_else(|| Phrase::verbatim(self.year), spelling::date)
    }

    pub(crate) fn heading(&self) -> Phrase {
        self.title.as_ref().map_or_else(|| self.when(), Phrase::verbatim)
    }

    pub(crate) fn facts(&self) -> Phrase {
        Phrase::joined([self.kind_words()].into_iter().chain(self.title.as_ref().map(|_| self.when())), " · ")
    }
}

impl Documents {
    /// What a landlord or a lender usually asks for.
    pub const LATEST_PAYSLIPS: usize = 3;
}

impl View for Documents {
    const NAME: &str = "documents";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/documents.json"))
    }

    fn text(&self) -> String {
        let open = self.open_letters.iter().map(|it| format!("Letter {} ({}): {}", it.id, it.purpose, it.status));
        let mut lines: Vec<_> =
            open.chain(self.documents.iter().map(|it| format!("{} ({})", it.heading(), it.facts()))).collect();
        lines.extend(self.paging.has_more.then(|| format!("More on page {}.", self.paging.page.saturating_add(1))));
        if lines.is_empty() {
            "There are no documents yet.".into()
        } else {
            lines.join("\n") + "\nThe widget downloads them. Payroll can say when a missing tax form will come."
        }
    }
}
