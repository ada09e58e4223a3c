//! The status page, as text.

use std::io::Write;

use chrono::NaiveDate;
use portal_frontend::Worded;

use crate::{Portal, import::sources, status};

/// False if something needs a person.
pub async fn run(portal: &Portal, today: NaiveDate, out: &mut impl Write) -> anyhow::Result<bool> {
    let concerns = status::concerns(portal, today).await?;
    for (concern, _) in &concerns {
        let mark = if concern.needs_person() { '!' } else { '-' };
        writeln!(out, "{mark} {}\n  {}", concern.words(), portal.settings.url(&concern.remedy().1))?;
    }
    let steps = status::steps(portal).await?;
    for (step, is_done) in &steps {
        writeln!(out, "[{}] {}", if *is_done { 'x' } else { ' ' }, step.words())?;
    }
    for source in sources::all(&portal.db).await? {
        let due = status::due::of(&portal.db, &source).await?.map(|day| format!(", next due {day}"));
        let last = source.last_file.map(|it| format!(", last file {}", it.imported_on));
        writeln!(
            out,
            "{} ({}){}{}",
            source.name,
            source.kind.name(),
            last.unwrap_or_default(),
            due.unwrap_or_default()
        )?;
    }
    let is_calm = steps.is_empty() && concerns.iter().all(|(it, _)| !it.needs_person());
    if is_calm {
        writeln!(out, "Nothing needs a person.")?;
    }
    Ok(is_calm)
}
