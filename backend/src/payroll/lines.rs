//! The lines that a payslip shows. Where there are too many, one line stands for several, so that the sums still hold.

use std::cmp::Reverse;

use portal_frontend::{Worded, views::PayLine};
use portal_model::Currency;

use super::{line_notes::LineNotes, view::Detail, year_to_date::Component};

/// Of each kind. Some providers name each week's lines with its date, and those would run to hundreds.
const ENDED_LINES_SHOWN: usize = 4;
/// `get_payroll` stays small in the transcript however many lines a payslip has. Twenty usual ones fit.
const BYTES_IN_BRIEF: usize = 2100;
const BYTES_BESIDE_A_NAME: usize = 85;
/// Room for the lines that stand for the rest.
const BYTES_FOR_MERGED: usize = 800;

pub fn shown(components: Vec<Component>, notes: &LineNotes, detail: Detail, currency: Currency) -> Vec<PayLine> {
    let single = |it: &Component| PayLine {
        kind: it.kind,
        description: it.description.into(),
        amount: currency.amount(it.amount),
        year_to_date: currency.amount(it.total),
        is_merged: false,
        has_ended: false,
        explanation: notes.of(it.description).filter(|_| detail == Detail::Whole).and_then(|it| it.explanation.clone()),
    };
    let merged = |group: &[&Component]| {
        let line = PayLine {
            amount: currency.amount(group.iter().map(|it| it.amount).sum()),
            year_to_date: currency.amount(group.iter().map(|it| it.total).sum()),
            is_merged: true,
            has_ended: group.iter().all(|it| !it.is_on_payslip),
            explanation: None,
            ..single(group[0])
        };
        if let [only] = group { single(only) } else { PayLine { description: line.words().to_string(), ..line } }
    };
    let mut largest_first: Vec<_> = (0..components.len()).collect();
    largest_first.sort_by_key(|at| Reverse((components[*at].amount.abs(), components[*at].total.abs())));
    let bytes = |it: &Component| BYTES_BESIDE_A_NAME + it.description.len();
    let must_cut = detail == Detail::Brief && components.iter().map(bytes).sum::<usize>() > BYTES_IN_BRIEF;
    let mut room = if must_cut { BYTES_IN_BRIEF - BYTES_FOR_MERGED } else { usize::MAX };
    let mut ended = Vec::new();
    let mut is_kept = vec![false; components.len()];
    for at in largest_first {
        let it = &components[at];
        let is_wanted = it.is_on_payslip || ended.iter().filter(|kind| **kind == it.kind).count() < ENDED_LINES_SHOWN;
        if let Some(left) = room.checked_sub(bytes(it)).filter(|_| is_wanted) {
            (room, is_kept[at]) = (left, true);
            ended.extend((!it.is_on_payslip).then_some(it.kind));
        }
    }
    let those = |kept: bool| components.iter().zip(&is_kept).filter(move |(_, is)| **is == kept).map(|(it, _)| it);
    let rest: Vec<_> = those(false).collect();
    let mut lines: Vec<_> = those(true).map(single).chain(rest.chunk_by(|a, b| a.kind == b.kind).map(merged)).collect();
    lines.sort_by_key(|line| line.kind);
    lines
}
