//! Control totals, for the admin to compare with the provider's own report.

use std::collections::BTreeMap;

use portal_frontend::spelling;
use portal_frontend::{Phrase, words as t};
use portal_model::LineKind;

use crate::payroll::{self, runs::NewSlip};

type Wording = fn(Phrase) -> Phrase;

const TOTALS: [(Wording, &[LineKind]); 6] = [
    (t::sum_gross, &[LineKind::Earning, LineKind::NonCash]),
    (t::sum_non_cash, &[LineKind::NonCash]),
    (t::sum_taxes, &[LineKind::Tax]),
    (t::sum_deductions, &[LineKind::Deduction]),
    (t::sum_reimbursements, &[LineKind::Reimbursement]),
    (t::sum_employer, &[LineKind::Employer]),
];

/// Such as `gross $4,800.00, taxes $1,017.20`. Totals of zero are left out.
pub fn by_currency(slips: &[NewSlip]) -> impl Iterator<Item = Phrase> + use<> {
    let mut all = BTreeMap::new();
    for slip in slips {
        let (_, sums) = all.entry(slip.currency.code()).or_insert((slip.currency, [0_i64; TOTALS.len()]));
        for ((_, kinds), sum) in TOTALS.iter().zip(sums) {
            *sum = sum.saturating_add(kinds.iter().map(|kind| payroll::sum(&slip.lines, *kind)).sum::<i64>());
        }
    }
    all.into_values().filter(|(_, sums)| sums.iter().any(|sum| *sum != 0)).map(|(currency, sums)| {
        let named = TOTALS.iter().zip(sums).filter(|(_, sum)| *sum != 0);
        Phrase::joined(named.map(|((wording, _), sum)| wording(spelling::sum(currency.minor(sum)))), ", ")
    })
}
