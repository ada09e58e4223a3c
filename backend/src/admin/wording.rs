//! The company's own words: notes on a payslip's lines, and the letter's template.

use mcp_app_kit::prelude::*;
use portal_frontend::{
    pages::{KnownLines, LetterTemplate, LineNote},
    words as t,
};
use portal_model::Role;

use super::{ADMIN, ADMIN_OR_PAYROLL, ForPage, begin};
use crate::{
    db::Reader,
    letters::template,
    payroll::{
        line_notes::{self, LineNotes},
        runs,
    },
    portal::{Call, Portal},
    spelling::digest,
};

const RUNS_SAMPLED: usize = 12;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let (either, admin) = (AnyRole(ADMIN_OR_PAYROLL), AnyRole(ADMIN));
    app.tool(Tool::read("list_line_notes", "Lists the notes on lines.", either).for_own_pages(), list_line_notes)
        .tool(Tool::write("save_line_note", "Sets or removes one.", either).for_own_pages(), save_line_note)
        .tool(Tool::read("get_letter_template", "Shows the letter.", admin).for_own_pages(), get_letter_template)
        .tool(Tool::write("save_letter_template", "Changes it.", admin).for_own_pages(), save_letter_template)
}

async fn list_line_notes(call: Call, _: NoInput) -> Result<ForPage<KnownLines>> {
    let db = &call.state.db;
    // A line's name can say something of one person, as a garnishment's does.
    let sampled = if call.caller.has_role(Role::Payroll.name()) { RUNS_SAMPLED } else { 0 };
    let names =
        line_notes::names_in(db, runs::latest(db, 0, sampled).await?.iter().map(|run| run.id).collect::<Vec<_>>())
            .await?;
    Ok(ForPage { content: KnownLines { notes: LineNotes::load(db).await?.0, names } })
}

#[derive(Deserialize, JsonSchema)]
struct Note {
    name: String,
    earlier_name: Option<String>,
    explanation: Option<String>,
}

async fn save_line_note(call: Call, Note { name, earlier_name, explanation }: Note) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    line_notes::save(&op, LineNote { name, earlier_name, explanation }).await?;
    Ok(ForPage { content: op.commit().await? })
}

async fn in_force(db: &Reader, wanted: &str) -> anyhow::Result<LetterTemplate> {
    let language = t::language_tag().text(wanted);
    let template = template::in_force(db, &language).await?;
    Ok(LetterTemplate { language, revision: digest(&template), template })
}

#[derive(Deserialize, JsonSchema)]
struct Language {
    language: String,
}

async fn get_letter_template(call: Call, Language { language }: Language) -> Result<ForPage<LetterTemplate>> {
    Ok(ForPage { content: in_force(&call.state.db, &language).await? })
}

#[derive(Deserialize, JsonSchema)]
struct Edit {
    language: String,
    revision: String,
    template: Option<String>,
}

/// Gives its language.
async fn save_letter_template(call: Call, edit: Edit) -> Result<ForPage<String>> {
    let op = begin(&call).await?;
    let LetterTemplate { language, revision, .. } = in_force(&op, &edit.language).await?;
    if revision != edit.revision {
        return Err(Error::conflict(t::letter_has_changed()));
    }
    template::save(&op, &language, &edit.template.unwrap_or_default()).await?;
    op.commit().await?;
    Ok(ForPage { content: language })
}
