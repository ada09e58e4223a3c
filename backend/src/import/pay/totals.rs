//! Control totals, for the admin to compare with the provider's own report.

use std::collections::BTreeMap;

use portal_frontend::{Phrase, pages::ControlTotals, words as t};
use portal_model::LineKind;

use crate::payroll::{self, runs::NewRun};

type Label = fn() -> Phrase;

const TOTALS: [(Label, &[LineKind]); 6] = [
    (t::sum_gross, &[LineKind::Earning, LineKind::NonCash]),
    (t::sum_non_cash, &[LineKind::NonCash]),
    (t::sum_taxes, &[LineKind::Tax]),
    (t::sum_deductions, &[LineKind::Deduction]),
    (t::sum_reimbursements, &[LineKind::Reimbursement]),
    (t::sum_employer, &[LineKind::Employer]),
];

/// Totals of zero are left out.
pub fn by_currency(run: &NewRun) -> Vec<ControlTotals> {
    let mut all = BTreeMap::new();
    for slip in &run.slips {
        let (_, count, net, sums) =
            all.entry(slip.currency.code()).or_insert((slip.currency, 0, 0_i64, [0_i64; TOTALS.len()]));
        (*count, *net) = (*count + 1, net.saturating_add(slip.net));
        for ((_, kinds), sum) in TOTALS.iter().zip(sums) {
            *sum = sum.saturating_add(kinds.iter().map(|kind| payroll::sum(&slip.lines, *kind)).sum::<i64>());
        }
    }
    let totals = all.into_values().map(|(currency, payslips, net, sums)| {
        let named = TOTALS
            .iter()
            .zip(sums)
            .filter(|(_, sum)| *sum != 0)
            .map(|((label, _), sum)| (label(), currency.minor(sum)));
        ControlTotals { pay_date: run.pay_date, payslips, net: currency.minor(net), sums: named.collect() }
    });
    totals.collect()
}
