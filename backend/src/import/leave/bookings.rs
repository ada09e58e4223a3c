//! Asks whether balances are what is left after future bookings, as soon as the portal knows of any bookings.

use portal_frontend::{pages::Question, words as t};
use portal_model::About;

use crate::{
    db::Reader,
    import::{
        Kind, Report,
        answers::{NO, YES},
        sources,
        table::Table,
    },
    params,
    portal::Operation,
    time_off::absences,
};

fn question(is_likely: bool) -> Question {
    Question::new(About::Bookings, t::ask_bookings())
        .evidence([t::bookings_example()])
        .choices([(NO, t::bookings_not_deducted()), (YES, t::bookings_deducted())])
        .proposing(Some(if is_likely { YES } else { NO }))
}

/// For a file of balances.
pub async fn of_this_source(db: &Reader, table: &Table, report: &mut Report) -> anyhow::Result<Option<bool>> {
    let matters = table.field("booked").is_some() || absences::any(db).await?;
    if report.answer_to(About::Bookings).is_none() && (table.mapping.deducts_bookings.is_some() || !matters) {
        return Ok(table.mapping.deducts_bookings);
    }
    let says_available =
        table.first_headed(&Vec::from_iter(table.field("balance")), &["available", "verfugbar"]).is_some();
    Ok(report.ask(question(says_available)).map(|answer| answer == YES))
}

/// For a file of absences, if stored balances lack the answer.
pub async fn of_stored_balances(db: &Reader, report: &mut Report) -> anyhow::Result<Option<bool>> {
    if !db.has_row("SELECT 1 FROM leave_balances WHERE deducts_bookings IS NULL LIMIT 1", &[]).await? {
        return Ok(None);
    }
    let was_available = |it: &sources::Source| {
        it.kind == Kind::Leave && it.headers.iter().any(|header| header.starts_with("available"))
    };
    let answer = report.ask(question(sources::all(db).await?.iter().any(was_available)));
    // The balances' own source remembers it.
    report.learnt.deducts_bookings = None;
    Ok(answer.map(|answer| answer == YES))
}

pub async fn settle_stored_balances(op: &Operation<'_>, deducts_bookings: bool) -> anyhow::Result<()> {
    let sql = "UPDATE leave_balances SET deducts_bookings = $1 WHERE deducts_bookings IS NULL";
    op.execute(sql, &params![deducts_bookings]).await?;
    for mut source in
        sources::all(op).await?.into_iter().filter(|it| it.kind == Kind::Leave && it.mapping.deducts_bookings.is_none())
    {
        source.mapping.deducts_bookings = Some(deducts_bookings);
        sources::save(op, &source).await?;
    }
    Ok(())
}
