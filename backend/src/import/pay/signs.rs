//! Some providers write taxes and deductions as negative, all of them or some. Read as written, they would raise pay.

use std::collections::HashMap;

use portal_frontend::{pages::Question, words as t};
use portal_model::{About, LineKind};

use super::{
    layout::Meaning,
    read::{DraftSlip, Drafts},
    reconcile::MOST_ROUNDING,
};
use crate::{
    import::{
        Report,
        answers::{NO, YES},
        table::Table,
    },
    payroll::{Line, sum, take_home},
};

/// Which taxes and deductions have their sign turned.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    None,
    All,
    MostlyNegative,
}

fn is_withheld(line: &Line<&str>) -> bool {
    matches!(line.kind, LineKind::Tax | LineKind::Deduction)
}

pub fn settle(drafts: &mut Drafts, table: &Table, report: &mut Report) {
    let withheld = || drafts.slips.values().flat_map(|slip| &slip.lines).filter(|line| is_withheld(line));
    if withheld().all(|line| line.amount >= 0) {
        return;
    }
    let mut balances = HashMap::<_, i64>::new();
    withheld().for_each(|line| *balances.entry(line.description).or_default() += line.amount.signum());
    let turns = |turn, line: &Line<&str>| {
        is_withheld(line) && (turn == Turn::All || (turn == Turn::MostlyNegative && balances[line.description] < 0))
    };
    // Counted, so that one faulty payslip does not turn the reading of all the others.
    let adding_up = |turn| drafts.slips.values().filter(|slip| adds_up(slip, |line| turns(turn, line))).count();
    let [as_written, all, some] = [Turn::None, Turn::All, Turn::MostlyNegative].map(adding_up);
    let turn = match () {
        () if all > as_written && all >= some => Turn::All,
        () if some > as_written => Turn::MostlyNegative,
        () if as_written > all || balances.values().sum::<i64>() >= 0 => Turn::None,
        () if table.field("amount_taken_off").is_some() => Turn::All,
        () if table.mapping.negative_deductions.unwrap_or_else(|| reduce_pay(report)) => Turn::All,
        () => Turn::None,
    };
    // Some of those providers write the totals so far as positive all the same.
    let totals = withheld().filter(|line| turns(turn, line)).filter_map(|line| line.year_to_date);
    let total_sign = if totals.map(i64::signum).sum::<i64>() > 0 { 1 } else { -1 };
    for line in drafts.slips.values_mut().flat_map(|slip| &mut slip.lines).filter(|line| turns(turn, line)) {
        (line.amount, line.year_to_date) = (-line.amount, line.year_to_date.map(|total| total * total_sign));
    }
}

fn adds_up(slip: &DraftSlip, turns: impl Fn(&Line<&str>) -> bool) -> bool {
    let stated = |wanted| slip.totals.iter().filter(move |total| total.meaning == wanted).map(|total| total.amount);
    let bare_gross =
        stated(Meaning::Gross).next().filter(|_| slip.lines.iter().all(|line| line.kind != LineKind::Earning));
    let turned: i64 = slip.lines.iter().filter(|line| turns(line)).map(|line| 2 * line.amount).sum();
    let base = bare_gross.unwrap_or(0) + take_home(&slip.lines) + turned;
    let in_parts = stated(Meaning::Net).reduce(i64::saturating_add);
    let is_given = |net: i64| {
        [base, base + sum(&slip.lines, LineKind::Reimbursement)].iter().any(|it| (net - it).abs() <= MOST_ROUNDING)
    };
    stated(Meaning::Net).chain(stated(Meaning::Paid)).chain(in_parts).any(is_given)
}

fn reduce_pay(report: &mut Report) -> bool {
    let question =
        Question::new(About::Signs, t::ask_signs()).choices([(YES, t::they_reduce_pay()), (NO, t::they_are_refunds())]);
    report.ask(question.proposing(Some(YES))).as_deref() == Some(YES)
}
