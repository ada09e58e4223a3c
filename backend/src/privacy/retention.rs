//! Deletes each kind of record a set number of years after the end of its calendar year. With no rule, it stays.

use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};
use mcp_app_kit::{Code, Error, Result};
use portal_frontend::{pages::Rule, words as t};
use portal_model::{EmployeeId, RecordKind};

use super::{deletion, erasure};
use crate::{
    db::{Reader, Value},
    params,
    portal::{Operation, Portal},
    spelling,
};

const MOST_YEARS: u32 = 50;
/// A new rule deletes nothing for this long, so that a mistake can be taken back.
const GRACE: TimeDelta = TimeDelta::days(1);

pub async fn rules(db: &Reader) -> anyhow::Result<Vec<Rule>> {
    db.all("SELECT kind, country, years FROM retention ORDER BY kind, country", &[]).await
}

/// Gives it with its country as a code.
pub fn checked(rule: Rule) -> Result<Rule> {
    if !(1..=MOST_YEARS).contains(&rule.years) {
        return Err(Error::invalid("years", t::years_from_one_to(MOST_YEARS as usize)));
    }
    let country = match rule.country.trim() {
        "" => "",
        text => spelling::country(text).ok_or_else(|| Error::invalid("country", t::not_a_country(text)))?,
    };
    Ok(Rule { country: country.into(), ..rule })
}

pub async fn set(op: &Operation<'_>, Rule { kind, country, years }: &Rule) -> anyhow::Result<()> {
    let sql = "INSERT INTO retention (kind, country, years, set_at) VALUES ($1, $2, $3, $4)
        ON CONFLICT (kind, country) DO UPDATE SET years = $3, set_at = $4";
    op.execute(sql, &params![kind, country, years, op.actor.now.timestamp()]).await?;
    op.audit("retention.set", format!("{kind} {years} {country}").trim()).await
}

pub async fn remove(op: &Operation<'_>, kind: RecordKind, country: &str) -> Result<()> {
    // Its country's records would fall under the rule for all others.
    let sql = "SELECT others.years FROM retention AS others JOIN retention AS own ON own.kind = others.kind
        WHERE own.kind = $1 AND own.country = $2 AND others.country = '' AND others.years < own.years";
    if let Some(years) = op.optional::<usize>(sql, &params![kind, country]).await? {
        return Err(Error::conflict(t::shorten_rule_first(t::count_years_kept(years))));
    }
    op.execute("DELETE FROM retention WHERE kind = $1 AND country = $2", &params![kind, country]).await?;
    let sql = "UPDATE retention SET set_at = $2 WHERE kind = $1 AND country = ''";
    op.execute(sql, &params![kind, op.actor.now.timestamp()]).await?;
    Ok(op.audit("retention.remove", format!("{kind} {country}").trim()).await?)
}

/// Records from before this day have had their time.
pub fn cut_off(rule: &Rule, today: NaiveDate) -> NaiveDate {
    NaiveDate::from_yo_opt(today.year() - rule.years.cast_signed(), 1).unwrap_or_default()
}

/// Each table that the rule deletes from, with a condition and its values.
fn expired(rule: &Rule, today: NaiveDate) -> Vec<(&'static str, String, [Value; 3])> {
    let day = cut_off(rule, today);
    let moment = day.and_time(NaiveTime::MIN).and_utc();
    let of = |person: &str| format!("(SELECT country FROM employees AS owner WHERE owner.id = {person})");
    let rows = |table, is_old: &str, country: String, before: Value| {
        let condition = format!(
            "{is_old} AND (COALESCE({country}, '') = $2 OR ($2 = '' AND COALESCE({country}, '')
                NOT IN (SELECT country FROM retention WHERE retention.kind = $3)))"
        );
        let [country, kind] = params![rule.country, rule.kind];
        (table, condition, [before, country, kind])
    };
    let [date, year, seconds, micros] = params![day, day.year(), moment.timestamp(), moment.timestamp_micros()];
    match rule.kind {
        RecordKind::Pay => vec![
            rows("payslips", "pay_date < $1", format!("payslips.country, {}", of("payslips.employee_id")), date),
            // A tax year may run into the next calendar year.
            rows("documents", "kind = 'tax_form' AND year + 1 < $1", of("documents.employee_id"), year),
        ],
        RecordKind::Claims => {
            let is_closed =
                "updated_at < $1 AND ((kind = 'claim' AND status IN ('draft', 'paid', 'rejected', 'withdrawn'))
                OR (kind = 'trip' AND status <> 'submitted' AND id NOT IN
                    (SELECT trip_id FROM claims JOIN requests AS later ON later.id = request_id
                    WHERE trip_id IS NOT NULL AND later.updated_at >= $1)))";
            vec![rows("requests", is_closed, of("requests.employee_id"), seconds)]
        }
        RecordKind::Absences => vec![rows("absences", "last_day < $1", of("absences.employee_id"), date)],
        RecordKind::Trail => vec![rows("audit", "at_micros < $1", of("audit.actor"), micros)],
        RecordKind::Leavers => {
            let has_left = "standing = 'left' AND id NOT IN (SELECT stand_in FROM erased)
                AND CASE WHEN leaves_on >= COALESCE(starts_on, '') THEN leaves_on ELSE left_on END < $1";
            vec![rows("employees", has_left, "employees.country".into(), date)]
        }
    }
}

/// How many records the rule would delete today.
pub async fn count(db: &Reader, rule: &Rule, today: NaiveDate) -> anyhow::Result<usize> {
    let mut count = 0;
    for (table, condition, values) in expired(rule, today) {
        count += db.one::<usize>(&format!("SELECT COUNT(*) FROM {table} WHERE {condition}"), &values).await?;
    }
    Ok(count)
}

pub async fn apply(portal: &Portal) -> anyhow::Result<()> {
    let actor = portal.schedule("retention");
    let sql = "SELECT kind, country, years FROM retention WHERE set_at <= $1";
    for rule in portal.db.all::<Rule>(sql, &params![(actor.now - GRACE).timestamp()]).await? {
        let count = count(&portal.db, &rule, actor.today).await?;
        for (table, condition, values) in expired(&rule, actor.today).into_iter().filter(|_| count > 0) {
            if rule.kind == RecordKind::Leavers {
                erase_all(
                    portal,
                    portal.db.all(&format!("SELECT id FROM employees WHERE {condition}"), &values).await?,
                )
                .await?;
                continue;
            }
            let op = portal.begin(&actor).await?;
            match table {
                "payslips" => deletion::payslips(&op, &condition, &values).await?,
                "documents" => deletion::documents(&op, &condition, &values).await?,
                "requests" => deletion::requests(&op, &condition, &values).await?,
                _ => _ = op.execute(&format!("DELETE FROM {table} WHERE {condition}"), &values).await?,
            }
            op.audit("retention.delete", &format!("{table} {}", cut_off(&rule, actor.today))).await?;
            op.commit().await?;
        }
    }
    Ok(())
}

/// Erasing deletes every open upload, so it is put off while there is one. So is whoever cannot be erased yet.
async fn erase_all(portal: &Portal, leavers: Vec<EmployeeId>) -> anyhow::Result<()> {
    for id in leavers {
        let op = portal.begin(&portal.schedule("retention")).await?;
        if op.has_row("SELECT 1 FROM uploads", &[]).await? {
            break;
        }
        match erasure::erase(&op, &id).await {
            Err(error) if error.code == Code::Conflict => {}
            erased => erased.map(|()| op.commit())?.await?,
        }
    }
    Ok(())
}
