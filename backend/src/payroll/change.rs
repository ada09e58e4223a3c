//! Why net pay differs between two payslips: which lines moved, and by how much.

use std::cmp::Reverse;

use portal_model::LineKind;

use super::{Slip, take_home};

pub struct Difference<'a> {
    pub kind: LineKind,
    pub description: &'a str,
    pub before: i64,
    pub after: i64,
    pub effect: i64,
}

/// The differences, largest first. Their effects add up to the change in net pay.
pub fn differences<'a>(previous: &'a Slip, current: &'a Slip) -> Vec<Difference<'a>> {
    let mut differences: Vec<Difference> = Vec::new();
    for (slip, is_current) in [(current, true), (previous, false)] {
        let counts_reimbursements = slip.net != take_home(&slip.lines);
        for line in &slip.lines {
            let on_net = match line.kind {
                LineKind::Earning => line.amount,
                LineKind::Tax | LineKind::Deduction => -line.amount,
                LineKind::Reimbursement if counts_reimbursements => line.amount,
                LineKind::Reimbursement | LineKind::NonCash | LineKind::Employer => continue,
            };
            let at = differences.iter().position(|known| line.is(known.kind, known.description)).unwrap_or_else(|| {
                differences.push(Difference {
                    kind: line.kind,
                    description: &line.description,
                    before: 0,
                    after: 0,
                    effect: 0,
                });
                differences.len() - 1
            });
            let difference = &mut differences[at];
            *(if is_current { &mut difference.after } else { &mut difference.before }) += line.amount;
            difference.effect += if is_current { on_net } else { -on_net };
        }
    }
    differences.retain(|difference| difference.effect != 0);
    differences.sort_by_key(|difference| Reverse(difference.effect.abs()));
    differences
}

#[cfg(test)]
mod tests {
    use portal_model::RunKind;
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;
    use crate::payroll::{Line, Text, sum, year_to_date};

    fn slips() -> impl Strategy<Value = Slip<'static>> {
        use LineKind::*;
        let kinds = select(vec![Earning, NonCash, Tax, Deduction, Reimbursement, Employer]);
        let line = (kinds, "[abAB]", -500_000..500_000i64).prop_map(|(kind, description, amount)| Line {
            kind,
            description: Text(description.into()),
            amount,
            year_to_date: None,
        });
        (vec(line, 0..12), any::<bool>()).prop_map(|(lines, counts_reimbursements)| {
            let net = take_home(&lines) + if counts_reimbursements { sum(&lines, Reimbursement) } else { 0 };
            Slip { run_kind: RunKind::Regular, net, lines, to_date: Default::default(), follows_gap: false }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn effects_add_up_to_the_change_largest_first(previous in slips(), current in slips()) {
            let found = differences(&previous, &current);
            prop_assert_eq!(found.iter().map(|it| it.effect).sum::<i64>(), current.net - previous.net);
            prop_assert!(found.is_sorted_by_key(|it| Reverse(it.effect.abs())));
        }

        #[test]
        fn year_to_date_is_the_sum_of_its_payslips(year in vec(slips(), 1..8)) {
            let totals = year_to_date::totals(&year[year.len() - 1], &year);
            prop_assert_eq!(totals.net, year.iter().map(|slip| slip.net).sum::<i64>());
            let taxes: i64 = year.iter().map(|slip| sum(&slip.lines, LineKind::Tax)).sum();
            prop_assert_eq!(totals.of_kind(LineKind::Tax), taxes);
        }
    }
}
