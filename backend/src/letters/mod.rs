//! Employment letters: asked for by their owner, approved by HR or payroll, and printed when they are downloaded.

mod kind;
pub mod store;
pub mod template;
mod tools;

pub use kind::Letters;
use portal_frontend::{spelling::date, words as t};
use portal_model::EmployeeId;
use portal_pdf::{Row, Sheet};
pub use tools::tools;

use crate::{db::Reader, documents::printing::isolated, requests};

/// `None` unless it is theirs and approved.
pub async fn issued(db: &Reader, owner: &EmployeeId, id: &str) -> anyhow::Result<Option<Sheet>> {
    let Some(record) = requests::store::find(db, id).await?.filter(|it| it.employee_id == *owner) else {
        return Ok(None);
    };
    let Some(letter @ store::Letter { issued_on: Some(issued_on), .. }) = store::find(db, &record.id).await? else {
        return Ok(None);
    };
    let language = letter.language.as_str();
    let row = |label: String, space_before| Row { label, size: 10.5, space_before, ..Row::default() };
    let employer = letter.facts.get("employer").map_or("", String::as_str);
    let title = t::kind_letter().text(language);
    let reference =
        Row { size: 8.0, is_muted: true, ..row(t::letter_reference(record.id.as_str()).text(language), 28.0) };
    let mut rows = vec![
        Row { size: 16.0, is_bold: true, ..row(isolated(employer), 0.0) },
        Row { is_muted: true, ..row(date(issued_on).text(language), 6.0) },
        Row { size: 12.0, is_bold: true, ..row(title.clone(), 36.0) },
    ];
    rows.extend(
        letter.paragraphs(letter.salary.as_deref(), isolated).into_iter().map(|paragraph| row(paragraph, 10.0)),
    );
    rows.push(reference);
    Ok(Some(Sheet { title: format!("{title} {issued_on}"), language: language.into(), rows, running_head: Vec::new() }))
}
