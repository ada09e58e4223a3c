//! Works a claim out from its entries: each line, the total and the flags.

use chrono::{DateTime, NaiveDate, Utc};
use iso_currency::Currency;
use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use portal_frontend::views::{Kind, Status};

use super::{Claim, flags, lines, store};
use crate::{
    approvals::{self, Body, Record},
    db::{Db, Transaction},
    money, payroll,
    people::{self, Employee},
};

/// The currency in which someone is repaid: their record's, else their pay's, else their country's.
pub async fn currency_of(db: &Db, settings: &Settings, owner: &Employee) -> anyhow::Result<String> {
    let code = |currency: Currency| currency.code().to_owned();
    let own = match people::home_currency(owner.currency.as_deref(), None) {
        Some(currency) => Some(code(currency)),
        None => payroll::store::latest_currency(db, &owner.id).await?,
    };
    let of_country = || people::home_currency(None, owner.country.as_deref()).map(code);
    Ok(own.or_else(of_country).unwrap_or_else(|| settings.travel.currency.to_uppercase()))
}

pub(super) async fn work_out(
    db: &Db,
    settings: &Settings,
    record: &mut Record,
    trip_id: Option<&str>,
    entries: Vec<lines::Entry>,
    today: NaiveDate,
) -> Result<()> {
    let mentions = if let Body::Claim(claim) = &record.body { claim.mentions.clone() } else { Vec::new() };
    let mut claim = Claim { mentions, ..Claim::default() };
    for (at, entry) in entries.into_iter().enumerate() {
        let line = lines::price(db, settings, record, &claim.lines, entry).await.map_err(|mut error| {
            error.field = Some(error.field.map_or(format!("lines.{at}"), |field| format!("lines.{at}.{field}")));
            error
        })?;
        claim.lines.push(line);
    }
    let evidence = store::evidence(db, record, &claim.lines).await?;
    if let Some(id) = trip_id {
        let trip = approvals::store::find(db, id)
            .await?
            .filter(|trip| trip.employee_id == record.employee_id && trip.kind() == Kind::Trip);
        let trip = trip.ok_or_else(|| Error::invalid("trip_id", "You have no such trip."))?;
        (claim.trip_id, claim.is_trip_approved) = (Some(trip.id), trip.status == Status::Approved);
    }
    claim.findings =
        flags::findings(&claim.lines, money::stored_currency(&record.currency), &settings.travel, &evidence, today);
    let total = claim.lines.iter().map(|line| line.total).sum();
    if !money::is_within_limit(total) {
        return Err(Error::invalid("lines", "These add up to more than one claim can hold. Check the amounts."));
    }
    record.total = Some(total);
    record.body = Body::Claim(claim);
    Ok(())
}

pub async fn work_out_again(db: &Db, settings: &Settings, record: &mut Record, today: NaiveDate) -> Result<()> {
    let Body::Claim(Claim { trip_id, lines, .. }) = record.body.clone() else { return Ok(()) };
    work_out(db, settings, record, trip_id.as_deref(), lines.into_iter().map(|line| line.entry).collect(), today).await
}

/// Tells a trip's claims whether it is approved, when that may have changed.
pub async fn follow_trip(tx: &Transaction, trip: &Record, now: DateTime<Utc>) -> anyhow::Result<()> {
    if trip.kind() != Kind::Trip || !matches!(trip.status, Status::Approved | Status::Withdrawn) {
        return Ok(());
    }
    for mut record in store::open_claims_for(tx, trip).await? {
        if let Body::Claim(claim) = &mut record.body
            && claim.is_trip_approved != (trip.status == Status::Approved)
        {
            claim.is_trip_approved = !claim.is_trip_approved;
            approvals::store::save(tx, &mut record, now).await?;
        }
    }
    Ok(())
}
