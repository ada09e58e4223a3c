//! Lines that wait for a rate: finance is asked for it once, and they are priced as soon as it is there.

use std::collections::BTreeMap;

use mcp_app_kit::Code;
use portal_frontend::pages::AwaitedRate;
use portal_model::{ClaimLine, Happening, MissingRate, News, RequestId, Role, Working};

use super::work_out;
use crate::{
    db::{Json, Reader},
    notify,
    people::roles,
    portal::{Operation, Portal},
    requests,
};

async fn lines(db: &Reader) -> anyhow::Result<Vec<(RequestId, Json<Vec<Working>>)>> {
    let sql = "SELECT id, working FROM claim_lines JOIN requests ON id = request_id
        WHERE awaits_rate = 1 AND status IN ('draft', 'returned', 'submitted') ORDER BY number";
    db.all(sql, &[]).await
}

fn is_same_need(one: &MissingRate, other: &MissingRate) -> bool {
    *one == MissingRate { day: one.day, ..other.clone() }
}

/// Each with its earliest day.
pub async fn rates(db: &Reader) -> anyhow::Result<Vec<AwaitedRate>> {
    let mut counts = BTreeMap::new();
    for working in lines(db).await?.into_iter().flat_map(|(_, Json(working))| working) {
        let Working::AwaitsRate(rate) = working else { continue };
        *counts.entry(rate).or_insert(0) += 1;
    }
    let counts: Vec<_> = counts.into_iter().collect();
    let needs = counts.chunk_by(|(one, _), (next, _)| is_same_need(one, next));
    Ok(needs
        .map(|days| AwaitedRate {
            rate: days[0].0.clone(),
            last_day: days[days.len() - 1].0.day,
            lines: days.iter().map(|(_, count)| count).sum(),
        })
        .collect())
}

/// Runs before `lines` are stored. Nobody is told of a rate that another line is waiting for already.
pub(super) async fn ask_finance(op: &Operation<'_>, lines: &[ClaimLine]) -> anyhow::Result<()> {
    let needed: Vec<_> = lines.iter().filter_map(ClaimLine::awaited_rate).collect();
    if needed.is_empty() {
        return Ok(());
    }
    let known = rates(op).await?;
    if needed.iter().all(|rate| known.iter().any(|it| is_same_need(&it.rate, rate))) {
        return Ok(());
    }
    let finance = roles::holders_of(op, Role::Finance).await?;
    let recipients = if finance.is_empty() { roles::holders_of(op, Role::Admin).await? } else { finance };
    notify::tell(op, News::NeedsRate, recipients).await
}

/// Gives the number of claims that now have all their amounts.
pub async fn price_all(op: &Operation<'_>) -> anyhow::Result<usize> {
    let mut claims: Vec<_> = lines(op).await?.into_iter().map(|(id, _)| id).collect();
    claims.dedup();
    let mut priced = 0;
    for id in claims {
        let mut record = requests::store::get(op, &id).await?;
        // A line that the new table refuses, such as for an unlisted town, is for its claimant to put right.
        let worked = match work_out::again(op, &mut record).await {
            Ok(worked) if worked.has_changed() => worked,
            Err(error) if matches!(error.code, Code::Internal | Code::Unavailable) => return Err(error.into()),
            _ => continue,
        };
        if worked.lines.iter().all(|line| line.awaited_rate().is_none()) {
            record.note(op.actor.today, Happening::Priced);
            priced += 1;
        }
        requests::store::save(op, &mut record).await?;
        worked.save(op, &record).await?;
        op.audit("request.price", &id).await?;
    }
    Ok(priced)
}

pub async fn price_at_start(portal: &Portal) -> anyhow::Result<()> {
    if lines(&portal.db).await?.is_empty() {
        return Ok(());
    }
    let op = portal.begin(&portal.schedule("schedule")).await?;
    price_all(&op).await?;
    op.commit().await
}
