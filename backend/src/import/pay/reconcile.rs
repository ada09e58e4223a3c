//! Checks each payslip against the provider's own totals, so that nobody sees a figure that the provider did not give.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use portal_frontend::{Phrase, pages::Question, spelling::sum as spelt, words as t};
use portal_model::{About, Currency, GROSS_ONLY_LINE, LineKind, ROUNDING_LINE};

use super::{
    layout::{Layout, Meaning},
    read::{DraftSlip, Drafts},
};
use crate::{
    import::{
        Report,
        answers::{NO, YES},
        payees::Payees,
        report::quoted,
        table::Table,
    },
    payroll::{Line, gross, runs::NewSlip, sum, take_home},
};

pub const MOST_LINES: usize = 200;
/// In minor units: how far lines that were each rounded may miss their total.
pub const MOST_ROUNDING: i64 = 2;

#[derive(Default)]
pub struct Checked<'a> {
    /// The sound payslips, in order of employee within each date.
    pub slips: BTreeMap<NaiveDate, Vec<NewSlip<'a>>>,
    /// Employees whom the file lists with nothing but zeros.
    pub unpaid: Vec<(NaiveDate, &'a str)>,
}

pub fn checked<'a>(
    drafts: Drafts<'a>,
    table: &Table,
    layout: &Layout,
    payees: &Payees<'a>,
    is_opening: bool,
    report: &mut Report,
) -> Checked<'a> {
    let mut checked = Checked::default();
    let mut unpaid = 0_usize;
    let needs_net = table.field("net").is_some();
    let mut unchecked = 0_usize;
    for ((date, payee, currency), mut draft) in drafts.slips {
        let is_empty = draft.lines.iter().all(|line| line.amount == 0 && (line.year_to_date.is_none() || !is_opening));
        match payees.get(payee) {
            _ if drafts.spoiled.contains(&(payee, Some(date))) || drafts.spoiled.contains(&(payee, None)) => {}
            payee if is_empty && draft.totals.iter().all(|total| total.amount == 0) => {
                unpaid += 1;
                checked.unpaid.extend(payee.as_ref().ok().map(|employee| (date, employee.id.as_str())));
            }
            Err((column, fault)) => report.problem(draft.first_row, table.header(*column), fault),
            Ok(employee) => match net_of(&mut draft, currency, needs_net, |miss| {
                allows_rounding(table, &employee.name, miss, report)
            }) {
                Ok(net) => {
                    let DraftSlip { period, lines, totals, to_date, details, .. } = *draft;
                    unchecked += usize::from(totals.iter().all(|total| total.meaning == Meaning::Gross));
                    let country = employee.country.as_deref();
                    let employee = employee.id.as_str();
                    let slip = NewSlip { employee, currency, period, net, lines, to_date, details, country };
                    checked.slips.entry(date).or_default().push(slip);
                }
                Err((row, fault)) => {
                    let column = table.header(table.field("net").or(layout.amounts.map(|it| it.column)));
                    report.problem(row, column, t::fault_of_payslip(employee.id.as_str(), date.to_string(), fault));
                }
            },
        }
    }
    report.notes.extend((unpaid > 0).then(|| t::passed_over_zeros(t::count_payslips(unpaid))));
    report.notes.extend((unchecked > 0).then(|| t::no_net_given(t::count_payslips(unchecked))));
    for slips in checked.slips.values_mut() {
        slips.sort_unstable_by_key(|slip| (slip.employee, slip.currency.code()));
    }
    checked
}

fn allows_rounding(table: &Table, name: &str, miss: Phrase, report: &mut Report) -> bool {
    let question = Question::new(About::Rounding, t::ask_rounding()).evidence([t::rounding_example(name, miss)]);
    let question =
        question.choices([(YES, t::show_as_rounding()), (NO, t::refuse_those_payslips())]).proposing(Some(YES));
    table.mapping.allow_rounding.unwrap_or_else(|| report.ask(question).as_deref() == Some(YES))
}

/// The provider's net, or the lines' if it gave none. On a fault, its row and what is wrong.
fn net_of(
    slip: &mut DraftSlip,
    currency: Currency,
    needs_net: bool,
    mut allows_rounding: impl FnMut(Phrase) -> bool,
) -> Result<i64, (u32, Phrase)> {
    if slip.lines.len() > MOST_LINES {
        return Err((slip.first_row, t::too_many_lines(MOST_LINES)));
    }
    let stated_gross = stated_total(slip, Meaning::Gross, t::a_gross)?;
    let paid = stated_total(slip, Meaning::Paid, t::an_amount_paid)?;
    let bare_gross = stated_gross.filter(|_| slip.lines.iter().all(|line| line.kind != LineKind::Earning));
    let bare_gross = bare_gross.map(|(_, amount)| amount - sum(&slip.lines, LineKind::NonCash));
    let base = take_home(&slip.lines) + bare_gross.unwrap_or(0);
    let reimbursed = sum(&slip.lines, LineKind::Reimbursement);
    let mut net = net_in_parts(slip, [base, base + reimbursed])
        .map_or_else(|| stated_total(slip, Meaning::Net, t::a_net), |net| Ok(Some(net)))?;
    if net.is_none() && paid.is_none() {
        let doubt = if needs_net { Some(t::net_is_empty()) } else { doubt_without_net(slip) };
        doubt.map_or(Ok(()), |doubt| Err((slip.first_row, doubt)))?;
    }
    if let Some(amount) = bare_gross {
        let year_to_date = slip.to_date.gross.filter(|_| sum(&slip.lines, LineKind::NonCash) == 0);
        slip.lines.insert(0, Line { kind: LineKind::Earning, description: GROSS_ONLY_LINE, amount, year_to_date });
    }
    if ![base, reimbursed, gross(&slip.lines)].into_iter().all(|minor| currency.minor(minor).is_within_limit()) {
        return Err((slip.first_row, t::lines_too_large()));
    }
    // German payslips strike a net first, and take savings plans and benefits in kind from that. What is paid counts.
    let after_net = 1..=sum(&slip.lines, LineKind::Deduction) + sum(&slip.lines, LineKind::NonCash);
    let is_interim = |net: i64| paid.is_some() && net != base + reimbursed && after_net.contains(&(net - base));
    if net.is_some_and(|(_, amount)| is_interim(amount)) {
        (net, slip.to_date.net) = (paid, None);
    }
    // Each amount that was rounded here may have moved by half a unit.
    let proved_rounding = i64::from(slip.rounded_amounts.div_ceil(2));
    let likely_rounding = MOST_ROUNDING.min(slip.lines.len() as i64 - 1);
    let mut check = |lines: &mut Vec<_>,
                     stated: Option<(u32, i64)>,
                     sums: [i64; 2],
                     differs: fn(Phrase, Phrase) -> Phrase,
                     rounding: Option<LineKind>| {
        let Some((row, amount)) = stated.filter(|(_, amount)| !sums.contains(amount)) else { return Ok(()) };
        let miss = sums.map(|sum| amount - sum).into_iter().min_by_key(|miss| miss.abs()).unwrap_or_default();
        let fault = differs(spelt(currency.minor(sums[0])), spelt(currency.minor(amount)));
        let mut is_rounding =
            || miss.abs() <= proved_rounding || (miss.abs() <= likely_rounding && allows_rounding(fault.clone()));
        let Some(kind) = rounding.filter(|_| is_rounding()) else { return Err((row, fault)) };
        lines.push(Line {
            kind,
            description: ROUNDING_LINE,
            amount: if kind == LineKind::Earning { miss } else { -miss },
            year_to_date: None,
        });
        Ok(())
    };
    let lines = &mut slip.lines;
    let nets = |lines: &[Line<&str>]| [take_home(lines), take_home(lines) + reimbursed];
    let sums = [gross(lines); 2];
    check(lines, stated_gross, sums, t::gross_differs, Some(LineKind::Earning))?;
    let sums = nets(lines);
    check(lines, net, sums, t::net_differs, Some(LineKind::Deduction))?;
    let sums = [nets(lines)[1]; 2];
    check(lines, paid, sums, t::paid_differs, net.is_none().then_some(LineKind::Deduction))?;
    Ok(net.map_or(take_home(lines), |(_, amount)| amount))
}

/// A net that is paid into several accounts has no line between its parts, as the nets of two payments would.
fn net_in_parts(slip: &DraftSlip, sums: [i64; 2]) -> Option<(u32, i64)> {
    let parts = || slip.totals.iter().filter(|total| total.meaning == Meaning::Net);
    let first = parts()
        .next()
        .filter(|first| parts().nth(1).is_some() && parts().all(|part| part.lines_above == first.lines_above))?;
    let net = parts().map(|part| part.amount).reduce(i64::saturating_add)?;
    sums.iter().any(|sum| sum.abs_diff(net) <= MOST_ROUNDING as u64).then_some((first.row, net))
}

/// A total's row and amount. A long file may repeat it beside each line.
fn stated_total(slip: &DraftSlip, wanted: Meaning, name: fn() -> Phrase) -> Result<Option<(u32, i64)>, (u32, Phrase)> {
    let mut found = slip.totals.iter().filter(|total| total.meaning == wanted).map(|total| (total.row, total.amount));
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
