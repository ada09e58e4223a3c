//! Says which of a person's payslips a file is.

use chrono::{Datelike, Days, NaiveDate};
use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::{About, DocumentKind};

use super::{clues::Clues, naming::Named, parts::Part};
use crate::{import::Report, payroll::runs::Candidate};

/// A page with a later date than this after a pay date is more likely the next payslip, whose period began that day.
const LONGEST_AFTER_PAY_DATE: Days = Days::new(6);

fn is_in_month(payslip: &Candidate, months: &[NaiveDate]) -> bool {
    months.iter().any(|month| Some(*month) == payslip.pay_date.with_day(1))
}

fn is_among(payslip: &Candidate, dates: &[[NaiveDate; 2]]) -> bool {
    dates.iter().flatten().any(|date| *date == payslip.pay_date)
}

fn is_last(text: &Clues, payslip: &Candidate) -> bool {
    text.dates.iter().all(|[date, _]| *date <= payslip.pay_date + LONGEST_AFTER_PAY_DATE)
}

pub fn shows_net(part: &Part, payslip: &Candidate) -> bool {
    part.texts().any(|text| has_net(text, payslip))
}

fn has_net(text: &Clues, payslip: &Candidate) -> bool {
    payslip.net != 0 && text.digits.contains(&payslip.net.unsigned_abs())
}

/// Its name outranks its text.
pub fn meant<'p>(all: &'p [Candidate], given: Option<NaiveDate>, name: &Clues, text: &Clues) -> Vec<&'p Candidate> {
    let by_text = |it: &Candidate| match text.dates.is_empty() {
        false if is_among(it, &text.dates) => has_net(text, it) || is_last(text, it),
        false => is_in_month(it, &text.months) && has_net(text, it),
        true => {
            is_in_month(it, &text.months)
                && (has_net(text, it) || text.months.iter().all(|month| *month <= it.pay_date))
        }
    };
    let fits = |it: &&Candidate| match (&name.dates[..], given, &name.months[..]) {
        ([], None, []) => by_text(it),
        ([], None, months) => {
            is_in_month(it, months) && (text.dates.is_empty() || by_text(it) || has_net(text, it) || is_last(text, it))
        }
        ([], Some(date), _) => it.pay_date == date,
        (dates, ..) => is_among(it, dates),
    };
    let mut found: Vec<_> =
        all.iter().filter(fits).filter(|it| name.run.is_none_or(|run| run == it.run_id.0)).collect();
    let tests: [&dyn Fn(&Candidate) -> bool; 2] = [&|it| has_net(text, it), &|it| is_among(it, &text.dates)];
    for is_likelier in tests {
        if found.iter().any(|it| is_likelier(it)) {
            found.retain(|it| is_likelier(it));
        }
    }
    found
}

pub fn only<'p>(
    payslips: &[&'p Candidate],
    named: &Named,
    part: &Part,
    given: Option<NaiveDate>,
    report: &mut Report,
) -> Result<Option<&'p Candidate>, Phrase> {
    let owner = part.owner.person.id.as_str();
    let is_undated = [&named.clues, &part.text].iter().all(|it| it.dates.is_empty() && it.months.is_empty());
    if is_undated {
        report.ask(Question::new(About::PayDate, t::ask_documents_date()).or_date(t::option_pay_date()));
    }
    match payslips {
        [only] => Ok(Some(only)),
        [] if is_undated && given.is_none() => Ok(None),
        [] => Err(t::has_no_such_payslip(owner)),
        [first, ..] => Err(t::has_several_payslips(owner, first.run_id.0.to_string())),
    }
}

/// Refuses a part whose text does not bear out that it is `payslip`, which is one of its owner's `all`.
pub fn check(part: &Part, payslip: &Candidate, all: &[Candidate]) -> Result<(), Phrase> {
    let is_proved = part.owner.is_proved() && (part.is_whole_file() || part.others.is_empty());
    let is_readable = !part.is_whole_file() || part.texts().any(|text| !text.digits.is_empty());
    if !is_proved && is_readable && !shows_net(part, payslip) {
        return Err(t::lacks_the_net(part.owner.described()));
    }
    let is_of_another = |text: &Clues| {
        let is_later = text.says(DocumentKind::Payslip).is_some() && !has_net(text, payslip) && !is_last(text, payslip);
        let fits = |other: &Candidate| {
            let is_dated_so =
                is_among(other, &text.dates) && (other.pay_date > payslip.pay_date || !is_among(payslip, &text.dates));
            has_net(text, other) && (is_dated_so || !shows_net(part, payslip))
        };
        is_later || all.iter().filter(|it| it.id != payslip.id).any(fits)
    };
    if part.texts().any(is_of_another) { Err(t::holds_another_payslip()) } else { Ok(()) }
}
