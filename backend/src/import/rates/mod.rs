//! `import rates`: GSA's places, the State Department's and the German tables for abroad, and the ECB's exchange rates.

mod ecb;
mod foreign;
pub mod gsa;

use portal_config::rates::ForeignTable;
use portal_frontend::{Phrase, words as t};
use portal_model::Currency;

use super::{Import, Report, table::Column, table::Grid};
use crate::{
    portal::Operation,
    spelling,
    travel::{
        claim,
        rates::{exchange, store},
    },
};

/// An authority's table with a layout of its own, in which there is nothing to map or remember.
#[derive(Clone, Copy)]
pub enum Published {
    Ecb,
    Foreign(ForeignTable),
}

/// The first column whose header starts with one of these keys, the first key first.
fn column(columns: &[Column], keys: &[&str]) -> Option<usize> {
    let headers: Vec<_> = columns.iter().map(|it| spelling::key(&it.header)).collect();
    let exact = keys.iter().find_map(|key| headers.iter().position(|it| it == key));
    exact.or_else(|| keys.iter().find_map(|key| headers.iter().position(|it| it.starts_with(key))))
}

impl Published {
    pub fn of(columns: &[Column]) -> Option<Self> {
        let has = |keys: &[&str]| column(columns, keys).is_some();
        let currencies = columns.iter().filter(|it| Currency::typed(&it.header).is_some()).count();
        match () {
            () if has(&["date"]) && currencies > 0 && 2 * currencies >= columns.len() => Some(Self::Ecb),
            () if has(foreign::COUNTRY) && has(foreign::PART_DAY) => Some(Self::Foreign(ForeignTable::Bmf)),
            () if has(foreign::COUNTRY) && has(foreign::SEASON_START) => Some(Self::Foreign(ForeignTable::State)),
            () => None,
        }
    }

    pub async fn import(self, import: &Import<'_>, grid: &Grid, report: &mut Report) -> anyhow::Result<()> {
        let db = &import.portal.db;
        report.columns = grid.preview(true);
        let (mut quotes, mut places) = (Vec::new(), None);
        match self {
            Self::Ecb => quotes = exchange::new_among(db, ecb::read(grid, import.actor.today, report)).await?,
            Self::Foreign(table) => places = foreign::read(table, grid, import.actor.today, report),
        }
        report.has_changes = match &places {
            Some(it) => !store::has_localities(db, it.table.name(), it.valid, &it.places).await?,
            None => !quotes.is_empty(),
        };
        report.end_plan(import.options.seen.as_deref());
        if !report.has_changes || report.is_refused() || report.is_dry_run {
            return Ok(());
        }
        let op = import.portal.begin(import.actor).await?;
        match &places {
            Some(it) => store::replace_localities(&op, it.table.name(), it.valid, &it.places).await?,
            None => exchange::save(&op, &quotes).await?,
        }
        report.summary.extend(price_waiting_lines(&op).await?);
        op.audit("rates.import", &grid.file_name).await?;
        op.commit().await
    }
}

async fn price_waiting_lines(op: &Operation<'_>) -> anyhow::Result<Option<Phrase>> {
    Ok(Some(claim::waiting::price_all(op).await?).filter(|count| *count > 0).map(t::claims_now_priced))
}
