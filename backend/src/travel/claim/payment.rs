//! How an approved claim comes to be paid: by a batch, or by a payslip that names it. Either pays it once.

use std::cmp::Ordering;

use chrono::NaiveDate;
use portal_model::{BatchNumber, Flag, Happening, PayslipMention, RunId, Status};

use super::{Claim, total_of};
use crate::requests::Record;

/// False if it was not waiting for a batch.
pub fn export(claim: &mut Record, batch: BatchNumber, today: NaiveDate) -> bool {
    let is_due = claim.status == Status::Approved;
    if is_due {
        claim.move_to(Status::Exported, today);
        claim.note(today, Happening::Batched { batch });
    }
    is_due
}

/// Puts it back among the approved claims.
pub fn take_out(claim: &mut Record, batch: BatchNumber, approved_on: NaiveDate, today: NaiveDate) {
    claim.move_to(Status::Approved, approved_on);
    claim.note(today, Happening::TakenOutOfBatch { batch });
}

/// False if it was not waiting to be paid.
pub fn pay(claim: &mut Record, today: NaiveDate) -> bool {
    let is_due = matches!(claim.status, Status::Approved | Status::Exported);
    if is_due {
        claim.move_to(Status::Paid, today);
        claim.note(today, Happening::Paid);
    }
    is_due
}

/// The part of a payslip's line that is for this claim.
fn share(mention: &PayslipMention) -> i64 {
    mention.amount - mention.amount.signum() * mention.for_others
}

impl Claim {
    fn standing_mentions(&self) -> impl DoubleEndedIterator<Item = &PayslipMention> {
        self.mentions.iter().filter(|mention| mention.stands)
    }

    /// The last line that pays the claim, unless negative lines have taken it all back.
    pub fn paying_line(&self) -> Option<&PayslipMention> {
        let is_reversed = self.standing_mentions().any(|mention| mention.amount < 0)
            && self.standing_mentions().map(share).sum::<i64>() <= 0;
        self.standing_mentions().rfind(|mention| mention.amount > 0 && !is_reversed)
    }

    /// `lines` are all that `run` now has for this claim. A claim that is still being decided keeps the link, and goes
    /// straight to paid once it is approved.
    pub fn link(&mut self, status: Status, run: RunId, lines: Vec<PayslipMention>) {
        self.mentions.retain(|mention| mention.run != run || lines.is_empty());
        self.mentions.iter_mut().filter(|mention| mention.run == run).for_each(|mention| mention.stands = false);
        self.mentions.extend(lines);
        if let Some(mention) = self.paying_line() {
            self.payslip_id = Some(mention.payslip.clone());
            self.is_out_of_batch |= status == Status::Exported;
        } else if status != Status::Paid {
            self.payslip_id = None;
        }
    }

    /// Where the claim and the payslips that name it disagree.
    pub fn payslip_flags(&self, record: &Record) -> Vec<Flag> {
        if self.paying_line().is_none() {
            return Vec::from_iter((!self.mentions.is_empty()).then_some(Flag::PayslipTakenBack));
        }
        let of_status = match record.status {
            Status::Paid => None,
            Status::Rejected | Status::Withdrawn => Some(Flag::PayslipPaysUnapproved),
            _ => Some(Flag::PayslipPaysEarly),
        };
        let claimed = total_of(record);
        let of_amount = match self.standing_mentions().map(share).sum::<i64>().cmp(&claimed.minor) {
            _ if self.standing_mentions().any(|it| it.currency != claimed.currency) => {
                Some(Flag::PayslipInOtherCurrency)
            }
            Ordering::Less => Some(Flag::PayslipPaysLess),
            Ordering::Greater => Some(Flag::PayslipPaysMore),
            Ordering::Equal => None,
        };
        of_status.into_iter().chain(of_amount).collect()
    }
}

#[cfg(test)]
mod tests {
    use portal_model::{Decision, EmployeeId, Role, Step};
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{requests::Viewer, travel::Claims};

    const PEOPLE: usize = 4;

    fn person(number: usize) -> EmployeeId {
        EmployeeId::new(number.to_string())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        /// Person 0 claims. Roles, delegation and the reporting line change at random between actions.
        #[test]
        fn no_self_approval_and_no_double_payment(
            actions in vec((0..14u8, 0..PEOPLE, any::<u8>(), vec(0..PEOPLE, 0..3)), 1..80),
        ) {
            let today = NaiveDate::default();
            let mut claim = Record::new(&Claims, 1, &person(0), String::new());
            let mut exports = 0;
            let mut payments = 0;
            for (action, number, powers, candidates) in actions {
                let roles = [Role::Finance, Role::Admin].into_iter().zip([1, 2]).filter(|(_, bit)| powers & bit != 0);
                let viewer = Viewer {
                    id: person(number),
                    roles: roles.map(|(role, _)| role).collect(),
                    stands_in_for: (0..PEOPLE).filter(|other| powers & (4 << other) != 0).map(person).collect(),
                };
                let before = claim.clone();
                let mut decide = |decision, revision| {
                    let is_decided = claim.decide(&Claims, &viewer, revision, decision, Some("why".into()), today).is_ok();
                    assert!(!is_decided || number != 0, "the claimant decided");
                    is_decided
                };
                let took_effect = match action {
                    0..=5 => decide(Decision::Approve, before.revision),
                    6 => decide(Decision::Return, before.revision),
                    7 if powers > 230 => decide(Decision::Reject, before.revision),
                    7 if powers < 25 => claim.withdraw(&Claims, today).is_ok(),
                    7 | 8 => decide(Decision::Approve, before.revision - 1),
                    9 | 10 => claim.submit(&[Step::Manager, Step::Finance], today).is_ok(),
                    11 | 12 => export(&mut claim, BatchNumber(1), today),
                    _ => pay(&mut claim, today),
                };
                prop_assert!(took_effect || claim == before);
                prop_assert!(!(took_effect && action == 8), "a stale decision counted");
                claim.revision += i64::from(took_effect);
                exports += u32::from(took_effect && claim.status == Status::Exported);
                payments += u32::from(took_effect && claim.status == Status::Paid);
                let candidates: Vec<_> = candidates.into_iter().map(person).collect();
                claim.waiting_on = claim.current_step().map(|step| claim.holder_among(step, &candidates));

                prop_assert!(exports <= 1 && payments <= 1);
                if matches!(claim.status, Status::Approved | Status::Exported | Status::Paid) {
                    prop_assert!(claim.approvers.len() == 2 && claim.approvers[0] != claim.approvers[1]);
                }
            }
        }
    }
}
