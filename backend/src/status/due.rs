//! When a source's next file is due.

use chrono::{Days, Months, NaiveDate};

use crate::{
    db::Reader,
    import::{Kind, sources::Source},
    params,
    payroll::rhythm,
};

/// A month, and a few days' grace.
const USUAL_DAYS: u32 = 35;
/// For a pay date that is only expected from the ones before it, and so may fall after a weekend.
const GRACE: Days = Days::new(3);

/// `None` if no file is expected.
pub async fn of(db: &Reader, source: &Source) -> anyhow::Result<Option<NaiveDate>> {
    let after_last = |days: u32| source.last_file.as_ref().map(|last| last.imported_on + Days::new(days.into()));
    Ok(match (source.due_every_days, source.kind) {
        (Some(0), _) | (None, Kind::Rates) => None,
        (Some(days), _) => after_last(days),
        (None, Kind::Pay) => next_pay_date(db, source).await?,
        (None, _) => after_last(USUAL_DAYS),
    })
}

async fn next_pay_date(db: &Reader, source: &Source) -> anyhow::Result<Option<NaiveDate>> {
    let sql = "SELECT DISTINCT pay_date FROM pay_runs
        WHERE source_id = $1 AND kind = 'regular' AND status IN ('draft', 'released') ORDER BY pay_date DESC LIMIT 2";
    let dates: Vec<NaiveDate> = db.all(sql, &params![source.id]).await?;
    let calendar = source.mapping.pay_days.as_ref().and_then(|days| days.parse().ok());
    Ok(match (&dates[..], calendar) {
        ([], _) => None,
        ([last, ..], Some(calendar)) => rhythm::due_after(&calendar, *last),
        ([last, before], None) if (*last - *before).num_days() < 20 => Some(*last + (*last - *before) + GRACE),
        ([last, ..], None) => Some(*last + Months::new(1) + GRACE),
    })
}
