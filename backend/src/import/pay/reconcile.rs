//! Checks each payslip against the provider's own totals, so that nobody sees a figure that the provider did not give.

use chrono::NaiveDate;
use portal_frontend::spelling::sum as spelt;
use portal_frontend::{Phrase, words as t};
use portal_model::Currency;
use portal_model::{GROSS_ONLY_LINE, LineKind};

use super::{
    layout::{Layout, Meaning},
    payees::Payees,
    read::{DraftSlip, Drafts},
};
use crate::{
    import::{Report, report::quoted, table::Table},
    payroll::{Line, gross, runs::NewSlip, sum, take_home},
};

pub const MOST_LINES: usize = 200;

#[derive(Default)]
pub struct Checked<'a> {
    /// The sound payslips, in order of employee within each date.
    pub slips: Vec<(NaiveDate, NewSlip<'a>)>,
    /// Employees whom the file lists with nothing but zeros.
    pub unpaid: Vec<(NaiveDate, &'a str)>,
}

pub fn checked<'a>(
    mut drafts: Drafts<'a>,
    table: &Table,
    layout: &Layout,
    payees: &Payees<'a>,
    is_opening: bool,
    report: &mut Report,
) -> Checked<'a> {
    settle_signs(&mut drafts, table, report);
    let mut checked = Checked::default();
    let mut unpaid = 0_usize;
    let needs_net = table.field("net").is_some();
    let mut unchecked = 0_usize;
    for ((date, payee, currency), mut draft) in drafts.slips {
        let is_empty = draft.lines.iter().all(|line| line.amount == 0 && (line.year_to_date.is_none() || !is_opening));
        match payees.get(payee) {
            _ if drafts.spoiled.contains(&(payee, Some(date))) || drafts.spoiled.contains(&(payee, None)) => {}
            payee if is_empty && draft.totals.iter().all(|(.., amount)| *amount == 0) => {
                unpaid += 1;
                checked.unpaid.extend(payee.as_ref().ok().map(|employee| (date, employee.id.as_str())));
            }
            Err((column, fault)) => report.problem(draft.first_row, table.header(*column), fault),
            Ok(employee) => match net_of(&mut draft, currency, needs_net) {
                Ok(net) => {
                    let DraftSlip { period, lines, totals, to_date, .. } = draft;
                    unchecked += usize::from(totals.iter().all(|(meaning, ..)| *meaning == Meaning::Gross));
                    let country = employee.country.as_deref();
                    let employee = employee.id.as_str();
                    checked.slips.push((date, NewSlip { employee, currency, period, net, lines, to_date, country }));
                }
                Err((row, fault)) => {
                    let hint = layout.unmapped_money.as_ref().map(t::nothing_maps);
                    let fault = Phrase::joined([fault].into_iter().chain(hint), " ");
                    let column = table.header(table.field("net").or(layout.amount));
                    report.problem(row, column, t::fault_of_payslip(employee.id.as_str(), date.to_string(), fault));
                }
            },
        }
    }
    report.notes.extend((unpaid > 0).then(|| t::passed_over_zeros(t::count_payslips(unpaid))));
    report.notes.extend((unchecked > 0).then(|| t::no_net_given(t::count_payslips(unchecked))));
    checked.slips.sort_unstable_by_key(|(date, slip)| (*date, slip.employee, slip.currency.code()));
    checked
}

/// Some providers write taxes and deductions as negative. Read the usual way, they would raise pay.
fn settle_signs(drafts: &mut Drafts, table: &Table, report: &mut Report) {
    let is_withheld = |line: &Line<&str>| matches!(line.kind, LineKind::Tax | LineKind::Deduction);
    let withheld = drafts.slips.values().flat_map(|slip| &slip.lines).filter(|line| is_withheld(line));
    let are_mostly_negative = withheld.map(|line| line.amount.signum()).sum::<i64>() < 0;
    let nets = || {
        drafts
            .slips
            .values()
            .filter_map(|slip| Some((slip, slip.totals.iter().find(|(meaning, ..)| *meaning == Meaning::Net)?.2)))
    };
    let adds_up =
        |base: i64, slip: &DraftSlip, net| net == base || net == base + sum(&slip.lines, LineKind::Reimbursement);
    let flipped = |slip: &DraftSlip| 2 * sum(&slip.lines, LineKind::Earning) - take_home(&slip.lines);
    let count_adding_up =
        |base: &dyn Fn(&DraftSlip) -> i64| nets().filter(|(slip, net)| adds_up(base(slip), slip, *net)).count();
    let flips = table.mapping.negative_deductions.unwrap_or_else(|| {
        if !are_mostly_negative {
            return false;
        }
        // Counted, so that one faulty payslip does not turn the reading of all the others.
        let as_written = count_adding_up(&|slip| take_home(&slip.lines));
        let if_flipped = count_adding_up(&flipped);
        if as_written == if_flipped {
            report.stop(t::deductions_negative());
        }
        if_flipped > as_written
    });
    let withheld = drafts.slips.values().flat_map(|slip| &slip.lines).filter(|line| flips && is_withheld(line));
    // Some of those providers write the totals so far as positive all the same.
    let total_sign =
        if withheld.filter_map(|line| line.year_to_date).map(i64::signum).sum::<i64>() > 0 { 1 } else { -1 };
    for line in
        drafts.slips.values_mut().filter(|_| flips).flat_map(|slip| &mut slip.lines).filter(|line| is_withheld(line))
    {
        (line.amount, line.year_to_date) = (-line.amount, line.year_to_date.map(|total| total * total_sign));
    }
}

/// The provider's net, or the lines' if it gave none. On a fault, its row and what is wrong.
fn net_of(slip: &mut DraftSlip, currency: Currency, needs_net: bool) -> Result<i64, (u32, Phrase)> {
    if slip.lines.len() > MOST_LINES {
        return Err((slip.first_row, t::too_many_lines(MOST_LINES)));
    }
    let stated = |wanted: Meaning, name: fn() -> Phrase| stated_total(slip, wanted, name);
    let mut net = stated(Meaning::Net, t::a_net)?;
    let stated_gross = stated(Meaning::Gross, t::a_gross)?;
    let paid = stated(Meaning::Paid, t::an_amount_paid)?;
    if net.is_none() && paid.is_none() {
        let doubt = if needs_net { Some(t::net_is_empty()) } else { doubt_without_net(slip) };
        doubt.map_or(Ok(()), |doubt| Err((slip.first_row, doubt)))?;
    }
    if let Some((_, amount)) = stated_gross.filter(|_| slip.lines.iter().all(|line| line.kind != LineKind::Earning)) {
        let non_cash = sum(&slip.lines, LineKind::NonCash);
        let amount = amount - non_cash;
        let year_to_date = slip.to_date.gross.filter(|_| non_cash == 0);
        slip.lines.insert(0, Line { kind: LineKind::Earning, description: GROSS_ONLY_LINE, amount, year_to_date });
    }
    let base = take_home(&slip.lines);
    let reimbursed = sum(&slip.lines, LineKind::Reimbursement);
    if ![base, reimbursed, gross(&slip.lines)].into_iter().all(|minor| currency.minor(minor).is_within_limit()) {
        return Err((slip.first_row, t::lines_too_large()));
    }
    // German payslips strike a net first, and take savings plans and benefits in kind from that. What is paid counts.
    let after_net = 1..=sum(&slip.lines, LineKind::Deduction) + sum(&slip.lines, LineKind::NonCash);
    let is_interim = |net: i64| paid.is_some() && net != base + reimbursed && after_net.contains(&(net - base));
    if net.is_some_and(|(_, amount)| is_interim(amount)) {
        (net, slip.to_date.net) = (paid, None);
    }
    let checks = [
        (stated_gross, t::gross_differs as fn(Phrase, Phrase) -> Phrase, [gross(&slip.lines); 2]),
        (net, t::net_differs, [base, base + reimbursed]),
        (paid, t::paid_differs, [base + reimbursed; 2]),
    ];
    for (stated, differs, sums) in checks {
        if let Some((row, amount)) = stated.filter(|(_, amount)| !sums.contains(amount)) {
            return Err((row, differs(spelt(currency.minor(sums[0])), spelt(currency.minor(amount)))));
        }
    }
    Ok(net.map_or(base, |(_, amount)| amount))
}

/// A total's row and amount. A long file may repeat it beside each line.
fn stated_total(slip: &DraftSlip, wanted: Meaning, name: fn() -> Phrase) -> Result<Option<(u32, i64)>, (u32, Phrase)> {
    let mut found =
        slip.totals.iter().filter(|(meaning, ..)| *meaning == wanted).map(|(_, row, amount)| (*row, *amount));
    let Some((first_row, first)) = found.next() else { return Ok(None) };
    // Only earnings can show whether an equal total is the same one again, or a second payment's.
    let may_repeat = slip.lines.iter().any(|line| line.kind == LineKind::Earning);
    match found.find(|(_, amount)| !may_repeat || *amount != first) {
        None => Ok(Some((first_row, first))),
        Some((row, _)) => Err((row, t::total_given_twice(first_row, name()))),
    }
}

/// Signs that the lines are not the payslip, which a net would have shown or ruled out.
fn doubt_without_net(slip: &DraftSlip) -> Option<Phrase> {
    let lines = &slip.lines;
    let is_repeated = |line: &Line<&str>| lines.iter().filter(|other| *other == line).nth(1).is_some();
    let is_subtotal = |line: &&Line<&str>| {
        let starts_with =
            |word: &str| line.description.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
        let withheld = || sum(lines, LineKind::Tax) + sum(lines, LineKind::Deduction);
        let doubles_a_sum = || [sum(lines, line.kind), withheld(), take_home(lines)].contains(&(2 * line.amount));
        ["total", "subtotal", "gross", "net"].into_iter().any(starts_with) && line.amount != 0 && doubles_a_sum()
    };
    let doubt = match (slip.stray_row, lines.iter().find(is_subtotal)) {
        (Some(row), _) => t::stray_row(row),
        (_, Some(line)) => t::looks_like_sum(quoted(line.description)),
        _ if lines.is_empty() => t::only_a_gross(),
        _ if lines.iter().all(is_repeated) => t::lines_doubled(),
        _ => return None,
    };
    Some(t::add_a_net_row(&doubt))
}
