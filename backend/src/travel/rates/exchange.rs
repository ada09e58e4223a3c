//! The European Central Bank's reference rates, which are units of each currency to the euro.

use std::collections::HashSet;

use chrono::{Days, NaiveDate};
use portal_model::{Currency, Money};
use rust_decimal::Decimal;

use crate::{
    db::{Reader, Transaction},
    params,
};

/// None are published on weekends and holidays. An older one means that the file needs importing again.
const OLDEST: Days = Days::new(7);

pub type Quote = (Currency, NaiveDate, Decimal);

#[derive(Clone, Copy)]
pub struct Reference {
    pub day: NaiveDate,
    pub from: Decimal,
    pub to: Decimal,
}

impl Reference {
    /// Unrounded, so that a small currency's rate loses no digits.
    pub fn convert(self, foreign: Money) -> Option<Decimal> {
        foreign.major().checked_mul(self.to)?.checked_div(self.from)
    }
}

/// Of the latest day, up to `spent_on`, that has both currencies.
pub async fn reference(
    db: &Reader,
    from: Currency,
    to: Currency,
    spent_on: NaiveDate,
) -> anyhow::Result<Option<Reference>> {
    let sql = "SELECT currency, day, per_euro FROM exchange_rates WHERE (currency = $1 OR currency = $2) AND day >= $3
        AND day <= $4 ORDER BY day DESC";
    let quotes: Vec<Quote> = db.all(sql, &params![from, to, spent_on - OLDEST, spent_on]).await?;
    Ok(quotes.chunk_by(|one, next| one.1 == next.1).find_map(|of_day| {
        let per_euro = |wanted: Currency| match wanted.code() {
            "EUR" => Some(Decimal::ONE),
            _ => of_day.iter().find(|(currency, ..)| *currency == wanted).map(|(.., rate)| *rate),
        };
        Some(Reference { day: of_day[0].1, from: per_euro(from)?, to: per_euro(to)? })
    }))
}

/// Those of `quotes` that are not stored as they are.
pub async fn new_among(db: &Reader, mut quotes: Vec<Quote>) -> anyhow::Result<Vec<Quote>> {
    let sql = "SELECT currency, day, per_euro FROM exchange_rates WHERE day >= $1";
    let first = quotes.iter().map(|(_, day, _)| *day).min();
    let stored: HashSet<Quote> = db.all(sql, &params![first]).await?.into_iter().collect();
    quotes.retain(|quote| !stored.contains(quote));
    Ok(quotes)
}

pub async fn save(tx: &Transaction, quotes: &[Quote]) -> anyhow::Result<()> {
    let sql = "INSERT INTO exchange_rates (currency, day, per_euro) VALUES ($1, $2, $3)
        ON CONFLICT (currency, day) DO UPDATE SET per_euro = $3";
    tx.execute_each(sql, (0..quotes.len()).map(|at| params![quotes[at].0, quotes[at].1, quotes[at].2])).await.map(drop)
}

/// The first and the last day that has rates.
pub async fn span(db: &Reader) -> anyhow::Result<Option<(NaiveDate, NaiveDate)>> {
    let (first, last): (Option<NaiveDate>, Option<NaiveDate>) =
        db.one("SELECT MIN(day), MAX(day) FROM exchange_rates", &[]).await?;
    Ok(first.zip(last))
}
