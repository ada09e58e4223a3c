//! Control totals, for the admin to compare with the provider's own report.

use std::collections::BTreeMap;

use portal_frontend::spelling;
use portal_model::LineKind;

use crate::payroll::{self, runs::NewSlip};

const TOTALS: [(&str, &[LineKind]); 6] = [
    ("gross", &[LineKind::Earning, LineKind::NonCash]),
    ("of which non-cash", &[LineKind::NonCash]),
    ("taxes", &[LineKind::Tax]),
    ("deductions", &[LineKind::Deduction]),
    ("reimbursements", &[LineKind::Reimbursement]),
    ("employer contributions", &[LineKind::Employer]),
];

/// Such as `gross $4,800.00, taxes $1,017.20`. Totals of zero are left out.
pub fn by_currency(slips: &[NewSlip]) -> impl Iterator<Item = String> + use<> {
    let mut all = BTreeMap::new();
    for slip in slips {
        let (_, sums) = all.entry(slip.currency.code()).or_insert((slip.currency, [0_i64; TOTALS.len()]));
        for ((_, kinds), sum) in TOTALS.iter().zip(sums) {
            *sum = sum.saturating_add(kinds.iter().map(|kind| payroll::sum(&slip.lines, *kind)).sum::<i64>());
        }
    }
    let texts = all.into_values().map(|(currency, sums)| {
        let named = TOTALS.iter().zip(sums).filter(|(_, sum)| *sum != 0);
        named
            .map(|((name, _), sum)| format!("{name} {}", spelling::sum(currency.minor(sum))))
            .collect::<Vec<_>>()
            .join(", ")
    });
    texts.filter(|text| !text.is_empty())
}
