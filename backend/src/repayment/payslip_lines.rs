//! A reimbursement on a released payslip pays the claims that it names, as `C-1042` or `C1042`.
//!
//! A claim stays paid if the run is withdrawn or corrected: the money may have gone, and it must not go twice.

use std::collections::{BTreeMap, BTreeSet};

use portal_model::{Happening, PayslipMention, RequestId, RunId, RunNote};

use super::batches;
use crate::{
    payroll::release::{Reimbursement, reimbursements_in_any_version},
    portal::Operation,
    requests::{Record, routing, store},
    spelling,
    travel::claim::{self, payment},
};

/// A claim that some version of a run names, and the lines for it in the released version.
struct Named {
    record: Record,
    mentions: Vec<PayslipMention>,
}

/// Brings claims into line with the released version of a run, if it has one. `run` is its first version.
pub async fn settle(op: &Operation<'_>, run: RunId) -> anyhow::Result<Vec<RunNote>> {
    let mut notes = Vec::new();
    let mut newly_paid_in_batch = BTreeMap::<_, usize>::new();
    for Named { mut record, mentions } in named_claims(op, run, &mut notes).await?.into_values() {
        let before = claim::store::get(op, &record.id).await?;
        let mut claim = before.clone();
        claim.link(record.status, run, mentions);
        if claim == before {
            continue;
        }
        if claim.payslip_id.is_some() && payment::pay(&mut record, op.actor.today) {
            routing::tell_outcome(op, &record).await?;
        }
        for flag in claim.payslip_flags(&record) {
            if !record.flags.contains(&flag) {
                notes.push(RunNote::Flagged { claim: record.id.clone(), flag: flag.clone() });
                record.note(op.actor.today, Happening::Flagged { flag });
            }
        }
        record.flags = claim.flags(&record);
        store::save(op, &mut record).await?;
        claim::store::save(op, &record.id, &claim).await?;
        let action =
            if claim.paying_line().is_some() { "request.paid_by_payslip" } else { "request.payslip_taken_back" };
        op.audit(action, &record.id).await?;
        if let Some(batch) = claim.batch.filter(|_| before.payslip_id.is_none() && claim.payslip_id.is_some()) {
            *newly_paid_in_batch.entry(batch).or_default() += 1;
        }
    }
    // No flag on the claims, since many companies hand each batch to payroll.
    for (batch, claims) in newly_paid_in_batch {
        batches::count_paid_by_payslip(op, batch).await?;
        notes.push(RunNote::AlsoInBatch { batch, claims });
    }
    Ok(notes)
}

async fn named_claims(
    op: &Operation<'_>,
    run: RunId,
    notes: &mut Vec<RunNote>,
) -> anyhow::Result<BTreeMap<RequestId, Named>> {
    let mut named = BTreeMap::new();
    for Reimbursement { employee, payslip, currency, line, is_released } in
        reimbursements_in_any_version(op, run).await?
    {
        let mut claims = Vec::new();
        for id in claim_ids(&line.description) {
            match store::find(op, &id).await?.filter(|claim| claim.employee_id == employee) {
                Some(claim) => claims.push(claim),
                None if is_released => notes.push(RunNote::NotTheirClaim { employee: employee.clone(), claim: id }),
                None => {}
            }
        }
        let claimed: i64 = claims.iter().map(|record| claim::total_of(record).minor).sum();
        for record in claims {
            let for_others = claimed - claim::total_of(&record).minor;
            let mention = PayslipMention {
                run,
                payslip: payslip.clone(),
                amount: line.amount,
                for_others,
                currency,
                stands: true,
            };
            let entry = named.entry(record.id.clone()).or_insert(Named { record, mentions: Vec::new() });
            entry.mentions.extend(is_released.then_some(mention));
        }
    }
    Ok(named)
}

fn claim_ids(description: &str) -> Vec<RequestId> {
    let words = format!(" {}", spelling::words(description)).replace(" c ", " c");
    let numbers: BTreeSet<i64> = words.split(' ').filter_map(|word| word.strip_prefix('c')?.parse().ok()).collect();
    numbers.range(store::FIRST_NUMBER..).map(|number| RequestId::new(format!("C-{number}"))).collect()
}
