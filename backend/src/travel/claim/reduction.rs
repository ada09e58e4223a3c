//! An approver takes something off one line, or refuses it, and the rest of the claim goes on.

use mcp_app_kit::prelude::*;
use portal_frontend::{spelling::sum, views::Request, words as t};
use portal_model::{Flag, Happening, Reduction};

use super::{Claims, store, total_of, vat};
use crate::{
    portal::{ByEmployee, Call},
    requests::{self, commit_and_show},
    typed_numbers,
};

#[derive(Deserialize, JsonSchema)]
pub struct Click {
    #[schemars(length(max = 32))]
    id: String,
    /// The revision that was shown.
    revision: i64,
    /// Counted from 1.
    #[schemars(range(min = 1, max = 50))]
    line: usize,
    /// What is to be paid for it, in the claim's currency.
    #[schemars(length(max = 32))]
    amount: String,
    #[schemars(length(max = 200))]
    reason: String,
}

pub async fn reduce_line(call: Call, click: Click) -> Result<Request> {
    let op = call.begin().await?;
    let (mut record, viewer) =
        requests::store::visible_of_kind(&op, &Claims, &click.id, &call.caller, op.actor.today).await?;
    record.check_decider(&viewer, click.revision)?;
    let currency = total_of(&record).currency;
    let mut lines = store::lines(&op, &record.id).await?;
    let line = lines.get_mut(click.line.wrapping_sub(1)).ok_or_else(|| Error::invalid("line", t::no_such_line()))?;
    let after = if typed_numbers::is_zero(&click.amount) {
        0
    } else {
        typed_numbers::money("amount", &click.amount, currency)?.minor
    };
    let reason = Some(click.reason.trim().to_owned())
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Error::invalid("reason", t::say_why_reduced()))?;
    let own_earlier = line.reduction.clone().filter(|it| it.by == viewer.id);
    let (before, vat_before) = own_earlier.map_or((line.total, line.vat.clone()), |it| (it.before, it.vat_before));
    if before < 0 {
        return Err(Error::invalid("line", t::refund_cannot_be_reduced()));
    }
    if after > before || (after == line.total && line.awaited_rate().is_none()) {
        return Err(Error::invalid("amount", t::give_less_than(sum(currency.minor(before)))));
    }
    line.vat = if after == 0 { Vec::new() } else { vat::scaled(&vat_before, before, after) };
    line.reduction =
        Some(Reduction { claimed: line.claimed(), by: viewer.id.clone(), before, vat_before, reason: reason.clone() });
    line.total = after;
    let total = currency.minor(lines.iter().map(|line| line.total).sum());
    if total.minor < 0 {
        return Err(Error::invalid("amount", t::refunds_exceed_costs()));
    }
    let mut claim = store::get(&op, &record.id).await?;
    claim.findings.retain(|flag| *flag != Flag::AwaitsRate { line: click.line });
    record.set_amount(Some(total));
    record.flags = claim.flags(&record);
    let reduced = Happening::Reduced { line: click.line, by: viewer.id.clone(), to: currency.minor(after) };
    record.note_with_reason(op.actor.today, reduced, reason);
    requests::store::save(&op, &mut record).await?;
    store::save(&op, &record.id, &claim).await?;
    store::set_amount_of_line(&op, &record.id, click.line, &lines[click.line - 1]).await?;
    op.audit("request.reduce", &record.id).await?;
    commit_and_show(op, &viewer, &Claims, &record).await
}
