//! Answers "why is my pay different?". Regular pay is compared with regular pay, and an extra payment with nothing.

use mcp_app_kit::Error;
use portal_frontend::{
    spelling::date,
    views::{LineChange, PayChange, Reimbursed},
    words as t,
};
use portal_model::{EmployeeId, LineKind, RunKind};

use super::{
    Slip, StoredPayslip, ToDate, change, store, sum, take_home,
    view::{History, summary},
};
use crate::db::Reader;

const EXTRA_PAYMENTS_SHOWN: usize = 6;

pub fn regular_before<'a>(history: &'a History, current: &StoredPayslip) -> Option<&'a StoredPayslip> {
    history.latest(|it| {
        it.run_kind == RunKind::Regular && it.currency == current.currency && it.pay_date < current.pay_date
    })
}

/// The latest regular payslip, unless there is nothing to compare it with and an extra payment has followed it.
pub fn latest_to_explain(history: &History) -> Option<&StoredPayslip> {
    let regular = history.latest(|it| it.run_kind == RunKind::Regular);
    let extra =
        || history.latest(|it| it.run_kind == RunKind::OffCycle && regular.is_none_or(|r| r.pay_date <= it.pay_date));
    regular.filter(|it| regular_before(history, it).is_some()).or_else(extra).or(regular)
}

pub async fn of(
    db: &Reader,
    owner: &EmployeeId,
    history: &History,
    current: &StoredPayslip,
) -> anyhow::Result<PayChange> {
    let is_first = || Error::nothing_yet(t::first_payslip(date(current.pay_date), current.currency.code()));
    let previous = match current.run_kind {
        RunKind::Regular => Some(regular_before(history, current).ok_or_else(is_first)?),
        _ => None,
    };
    let nothing =
        Slip { run_kind: current.run_kind, net: 0, lines: Vec::new(), to_date: ToDate::default(), follows_gap: false };
    let mut slips = [previous.map_or(Ok(nothing), StoredPayslip::slip)?, current.slip()?];
    history.notes.rename_in(&mut slips);
    let amount = |minor| current.currency.amount(minor);
    let line_change = |it: change::Difference| LineChange {
        kind: it.kind,
        description: it.description.into(),
        before: amount(it.before),
        after: amount(it.after),
        effect: amount(it.effect),
        explanation: history.notes.of(it.description).and_then(|note| note.explanation.clone()),
    };
    let [before, after] =
        slips.each_ref().map(|it| take_home(&it.lines) + sum(&it.lines, LineKind::Reimbursement) - it.net);
    let mut corrected = Vec::new();
    for payslip in previous.into_iter().chain([current]) {
        corrected.extend(store::is_corrected(db, owner, payslip).await?.then_some(payslip.pay_date));
    }
    let extra: Vec<_> = previous.map(|previous| extra_payments(history, previous, current)).unwrap_or_default();
    Ok(PayChange {
        id: Some(current.id.clone()),
        net_change: amount(slips[1].net - slips[0].net),
        currency: current.currency,
        current: summary(current)?,
        previous: previous.map(summary).transpose()?,
        changes: change::differences(&slips[0], &slips[1]).into_iter().map(line_change).collect(),
        more_extra_payments: extra.len().checked_sub(EXTRA_PAYMENTS_SHOWN).filter(|more| *more > 0),
        extra_payments: extra.into_iter().take(EXTRA_PAYMENTS_SHOWN).map(summary).collect::<anyhow::Result<_>>()?,
        reimbursed_on_top: ([before, after] != [0, 0])
            .then(|| Reimbursed { before: amount(before), after: amount(after) }),
        corrected,
        ask: None,
    })
}

/// From the earlier pay day up to the later one, and on to today if that is the latest.
fn extra_payments<'a>(
    history: &'a History,
    previous: &StoredPayslip,
    current: &StoredPayslip,
) -> Vec<&'a StoredPayslip> {
    let is_latest = history.latest(|it| it.run_kind == RunKind::Regular && it.pay_date > current.pay_date).is_none();
    let is_between =
        |it: &&StoredPayslip| it.pay_date >= previous.pay_date && (is_latest || it.pay_date <= current.pay_date);
    history.newest_first().filter(|it| it.run_kind == RunKind::OffCycle).filter(is_between).collect()
}
