use mcp_app_kit::prelude::*;
use portal_frontend::{views::Request, words as t};
use portal_model::RequestKind;
use serde_json::json;

use super::{Letters, store};
use crate::{
    portal::{ByEmployee, Call, Portal},
    requests::{self, Draft},
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let about = "Drafts a letter that confirms the user's employment, as for a landlord, a bank or a visa. \
        Once submitted with submit_request and approved, it is a PDF in get_documents.";
    let example = json!({ "purpose": "Renting a flat" });
    app.widget(Tool::write("request_letter", about, Everyone).example(example), request_letter)
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    /// Printed in the letter.
    #[schemars(length(min = 1, max = 200))]
    purpose: String,
    /// Only if the user asks for it. Payroll fills it in.
    include_salary: Option<bool>,
    /// Of a draft to edit, with its `revision`.
    #[schemars(length(max = 32))]
    id: Option<String>,
    revision: Option<i64>,
}

async fn request_letter(call: Call, Wanted { purpose, include_salary, id, revision }: Wanted) -> Result<Request> {
    let op = call.begin().await?;
    let has_salary = match (include_salary, &id) {
        (None, Some(id)) => requests::store::own(&op, id, &call.employee()).await?.kind == RequestKind::SalaryLetter,
        (wanted, _) => wanted == Some(true),
    };
    let kind = if has_salary { &Letters::WithSalary } else { &Letters::Plain };
    let mut draft = Draft::open_to_replace(&op, kind, &call.employee(), id.as_deref(), revision).await?;
    // On one line, so that nobody can add paragraphs of their own to what the company confirms.
    draft.record.title = purpose.split_whitespace().collect::<Vec<_>>().join(" ");
    if draft.record.title.is_empty() {
        return Err(Error::invalid("purpose", t::say_what_for()));
    }
    draft.save(&op).await?;
    store::write(&op, &draft.record).await?;
    draft.finish(op, "request.save").await
}
