//! The pages for notes on a payslip's lines, and for the letter's template.

use mcp_app_kit::Result;
use poem::{Body, IntoResponse, Request, Response, handler, web::Redirect};
use portal_frontend::{
    pages::{KnownLines, LetterPage, LetterTemplate, LineNote, LinesPage},
    words as t,
};
use serde_json::json;

use super::{Session, call, is_for_the_form};
use crate::browser::Form;

async fn lines_page(session: &Session) -> Result<LinesPage> {
    let known: KnownLines = call(session, "list_line_notes", json!({}), None).await?;
    let frame = session.frame("/portal/admin", t::payslip_lines()).await?;
    Ok(LinesPage { frame, lines: known, typed: LineNote::default(), error: None })
}

#[handler]
pub async fn lines(session: Session, request: &Request) -> Response {
    let shown = async {
        let (page, query) = (lines_page(&session).await?, Form::of_query(request)?);
        let edited = page.lines.notes.iter().find(|note| Some(note.name.as_str()) == query.get("name"));
        session.page(&LinesPage { typed: edited.cloned().unwrap_or_default(), ..page })
    };
    session.respond(shown).await
}

#[handler]
pub async fn change_line(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let [name, earlier_name, explanation] =
            ["name", "earlier_name", "explanation"].map(|it| form.get(it).map(String::from));
        let typed = LineNote { name: name.unwrap_or_default(), earlier_name, explanation };
        match call(&session, "save_line_note", json!(typed), None).await {
            Ok(()) => Ok(Redirect::see_other("/portal/admin/lines").into_response()),
            Err(error) if is_for_the_form(&error) => {
                let page = LinesPage { typed, error: Some(error.for_people()), ..lines_page(&session).await? };
                Ok(session.page(&page)?.with_status(error.code.status()).into_response())
            }
            Err(error) => Err(error),
        }
    };
    session.respond(changed).await
}

async fn letter_page(session: &Session, form: &Form) -> Result<LetterPage> {
    let language = json!({ "language": form.get("language").unwrap_or(&session.locale) });
    let in_force: LetterTemplate = call(session, "get_letter_template", language, None).await?;
    let frame = session.frame("/portal/admin", t::kind_letter()).await?;
    Ok(LetterPage { frame, letter: in_force, is_saved: form.get("saved").is_some(), error: None })
}

#[handler]
pub async fn letter(session: Session, request: &Request) -> Response {
    session.respond(async { session.page(&letter_page(&session, &Form::of_query(request)?).await?) }).await
}

#[handler]
pub async fn change_letter(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let typed = json!({ "language": form.get("language"), "revision": form.get("revision"), "template": form.get("template") });
        match call::<String>(&session, "save_letter_template", typed, None).await {
            Ok(language) => {
                Ok(Redirect::see_other(format!("/portal/admin/letter?language={language}&saved=yes")).into_response())
            }
            Err(error) if is_for_the_form(&error) => {
                let mut page = LetterPage { error: Some(error.for_people()), ..letter_page(&session, &form).await? };
                page.letter.template = form.get("template").unwrap_or_default().into();
                Ok(session.page(&page)?.with_status(error.code.status()).into_response())
            }
            Err(error) => Err(error),
        }
    };
    session.respond(changed).await
}
