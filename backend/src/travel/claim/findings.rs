//! Checks a claim's lines against the policy, and against the claimant's other claims.

use chrono::NaiveDate;
use portal_config::travel::Policy;
use portal_model::{ClaimLine, Currency, Flag, Money, PER_DIEM, RequestId};
use serde::Deserialize;

/// What the claimant's other records say about this claim.
pub struct Evidence {
    pub other_lines: Vec<OtherLine>,
    /// The line that each of its receipts is for, if any.
    pub receipt_lines: Vec<Option<usize>>,
    /// Their other live claims that hold one of the same receipt files.
    pub sharing_receipts: Vec<RequestId>,
}

/// A line of another of their live claims.
#[derive(Deserialize)]
pub struct OtherLine {
    request_id: RequestId,
    date: NaiveDate,
    last_date: NaiveDate,
    duplicate_key: String,
}

pub fn of(
    lines: &[ClaimLine],
    currency: Currency,
    policy: &Policy,
    evidence: &Evidence,
    today: NaiveDate,
) -> Vec<Flag> {
    let mut flags = Vec::new();
    let has_per_diem = |day: NaiveDate| {
        lines.iter().any(|line| line.duplicate_key == PER_DIEM && line.covers(day))
            || evidence
                .other_lines
                .iter()
                .any(|it| it.duplicate_key == PER_DIEM && (it.date..=it.last_date).contains(&day))
    };
    for (line, it) in (1..).zip(lines) {
        let category = &it.entry.category;
        let limit = policy.limits.get(category).and_then(|limits| limits.get(&currency));
        let passed = limit.filter(|limit| currency.minor(it.total).major() > **limit);
        if let Some(limit) = passed.and_then(|limit| Money::rounded(*limit, currency)) {
            flags.push(Flag::OverLimit { line, limit, category: category.clone() });
        }
        flags.extend(it.awaited_rate().map(|_| Flag::AwaitsRate { line }));
        if it.is_allowance() && it.entry.states_conversion() {
            flags.push(Flag::ConvertedAllowance { line });
        }
        if category == "meals" && it.total > 0 && has_per_diem(it.date) {
            flags.push(Flag::MealWithPerDiem { line });
        }
        match (today - it.last_date).num_days() {
            // A day's grace, for a claimant who has travelled east.
            ..-1 => flags.push(Flag::InFuture { line }),
            age if age > policy.late_after_days.into() => flags.push(Flag::Late { line, days: policy.late_after_days }),
            _ => {}
        }
        let is_repeat_of = |first, last, key: &str| key == it.duplicate_key && first <= it.last_date && it.date <= last;
        let elsewhere = evidence.other_lines.iter().find(|it| is_repeat_of(it.date, it.last_date, &it.duplicate_key));
        let above = lines[..line - 1].iter().position(|it| is_repeat_of(it.date, it.last_date, &it.duplicate_key));
        flags.extend(match elsewhere {
            Some(other) => Some(Flag::RepeatsClaim { line, claim: other.request_id.clone() }),
            None => above.map(|index| Flag::RepeatsLine { line, other: index + 1 }),
        });
    }
    flags.extend(over_lodging_cap(lines, currency));
    flags.extend(missing_receipts(lines, currency, policy, &evidence.receipt_lines));
    flags.extend(evidence.sharing_receipts.iter().map(|claim| Flag::SharedReceipt { claim: claim.clone() }));
    flags
}

fn missing_receipts(
    lines: &[ClaimLine],
    currency: Currency,
    policy: &Policy,
    receipt_lines: &[Option<usize>],
) -> Option<Flag> {
    let threshold = policy.receipt_above.get(&currency).copied().unwrap_or_default();
    let lacks_one = |(number, line): &(usize, &ClaimLine)| {
        !line.is_allowance()
            && currency.minor(line.total).major() > threshold
            && !receipt_lines.contains(&Some(*number))
    };
    let lines: Vec<_> = (1..).zip(lines).filter(lacks_one).map(|(number, _)| number).collect();
    let attached = receipt_lines.iter().filter(|line| line.is_none()).count();
    (!lines.is_empty()).then_some(Flag::NeedsReceipts { lines, attached })
}

/// A claim's per diem lines say where and when its nights were.
fn over_lodging_cap(lines: &[ClaimLine], currency: Currency) -> Option<Flag> {
    let capped = || lines.iter().filter(|line| line.lodging_cap.is_some_and(|cap| cap > 0));
    let is_capped = |line: &&ClaimLine| line.entry.category == "lodging" && capped().any(|stay| stay.covers(line.date));
    let cap: i64 = capped().filter_map(|line| line.lodging_cap).sum();
    let spent: i64 = lines.iter().filter(is_capped).map(|line| line.total).sum();
    (spent > cap).then(|| Flag::OverLodgingCap { spent: currency.minor(spent), cap: currency.minor(cap) })
}
