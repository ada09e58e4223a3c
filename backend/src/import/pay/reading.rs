//! Says what each column and line of a pay file is.
//!
//! A reading is proved when the term's name says the same as a sum that gives the net. Any other is a question, and
//! the sum gives its proposal.

use portal_frontend::{
    Phrase,
    pages::{Question, meaning_words},
    words as t,
};
use portal_model::LineKind;

use super::{
    arithmetic::{Arithmetic, Sum, signs_of},
    layout::{LineMeanings, Meaning, Side},
    sums::{Sign, is_near},
    terms::Term,
};
use crate::{
    import::{
        Report,
        report::{listed, quoted},
        table::Table,
    },
    spelling,
};

const EARNING: Meaning = Meaning::Line(LineKind::Earning);
const NON_CASH: Meaning = Meaning::Line(LineKind::NonCash);

#[derive(Clone)]
struct Reading {
    meaning: Meaning,
    /// The evidence for a reading that has to be asked about.
    doubt: Option<Phrase>,
}

fn proved(meaning: Meaning) -> Reading {
    Reading { meaning, doubt: None }
}

fn proposed(meaning: Meaning, evidence: Phrase) -> Reading {
    Reading { meaning, doubt: Some(evidence) }
}

/// Settles each term in `table` or in `lines`. Gives whether the file has a net.
pub fn settle(table: &mut Table, terms: &[Term], lines: &mut LineMeanings, report: &mut Report) -> bool {
    let is_net = |meaning: Meaning| [Meaning::Net, Meaning::Paid].contains(&meaning);
    if terms.iter().all(|term| term.values.is_empty()) {
        return terms.iter().filter_map(|term| term.meaning).any(is_net);
    }
    let mut arithmetic = Arithmetic::new(terms);
    let has_named_net = !arithmetic.those(|term| term.meaning.map_or(term.words.is_net, is_net)).is_empty();
    let readings = match arithmetic.of_net() {
        Some(sum) => by_sum(&mut arithmetic, &sum),
        None if has_named_net => by_words_beside_a_net(terms),
        None => without_a_net(&mut arithmetic, table.field("amount").is_some()),
    };
    let mut has_net = false;
    for (term, reading) in terms.iter().zip(readings) {
        let meaning = ask(table, term, reading, report);
        has_net |= is_net(meaning);
        match term.column {
            _ if term.meaning == Some(meaning) => {}
            Some(column) => table.assign(column, Some(meaning.name())),
            None => lines.set(&term.name, meaning),
        }
    }
    has_net
}

fn ask(table: &Table, term: &Term, Reading { meaning, doubt }: Reading, report: &mut Report) -> Meaning {
    let name = quoted(&term.name);
    let is_answered_now = match term.column {
        Some(column) => table.answer_in(&report.learnt, &table.columns()[column]).is_some(),
        None => report.learnt.kinds.keys().any(|line| spelling::key(&term.name).ends_with(&spelling::key(line))),
    };
    if let (Some(answer), Some(evidence), true) = (term.meaning, &doubt, is_answered_now) {
        report.stop(t::answer_does_not_add_up(name.clone(), meaning_words(answer.name()), evidence));
    }
    if term.is_stated || (term.column.is_some() && doubt.is_none()) {
        return meaning;
    }
    let question =
        Question::new(term.topic(), if term.column.is_some() { t::ask_column(name) } else { t::ask_line(name) })
            .choices(
                Meaning::of_columns()
                    .filter(|it| term.column.is_some() || !matches!(it, Meaning::AllOf(_)))
                    .map(|meaning| (meaning.name(), meaning_words(meaning.name()))),
            )
            .proposing(Some(meaning.name()));
    let question = Question { is_required: doubt.is_some(), ..question }.evidence(doubt);
    report.ask(question).as_deref().and_then(Meaning::named).unwrap_or(meaning)
}

fn by_sum(arithmetic: &mut Arithmetic, sum: &Sum) -> Vec<Reading> {
    let terms = arithmetic.terms;
    let mut readings: Vec<_> = (0..terms.len())
        .map(|at| {
            let term = &terms[at];
            match (term.meaning, sum.signs[at]) {
                (Some(meaning), sign) if term.is_empty() || signs_of(meaning, term).contains(&sign) => proved(meaning),
                (None, _) if sum.net.contains(&at) && term.words.is_net => proved(Meaning::Net),
                (None, _) if sum.net.contains(&at) => proposed(Meaning::Net, t::others_add_up_to_it()),
                (None, _) if term.is_empty() => proved(by_words(term)),
                (_, 0) => outside_the_net(arithmetic, sum, at),
                (_, sign) => inside_the_net(term, sign, sum.part_of[at].map(|whole| &terms[whole])),
            }
        })
        .collect();
    check_gross(arithmetic, sum, &mut readings);
    for side in [Side::Earnings, Side::Deductions] {
        find_lines_inside_total(arithmetic, sum, side, &mut readings);
    }
    readings
}

fn inside_the_net(term: &Term, sign: Sign, whole: Option<&Term>) -> Reading {
    let is_line = |kind: &LineKind| *kind != LineKind::NonCash && signs_of(Meaning::Line(*kind), term).contains(&sign);
    let adds = sign * term.orientation() > 0;
    match term.words.kinds.first() {
        Some(kind) if is_line(kind) && term.meaning.is_none() && !term.words.rule_out_a_line() => {
            proved(Meaning::Line(*kind))
        }
        _ => {
            let mut named = term.words.kinds.iter().chain(whole.iter().flat_map(|whole| &whole.words.kinds)).copied();
            let kind =
                named.find(is_line).unwrap_or(if adds && sign > 0 { LineKind::Earning } else { LineKind::Deduction });
            proposed(Meaning::Line(kind), if adds { t::adds_to_net() } else { t::taken_from_net() })
        }
    }
}

fn outside_the_net(arithmetic: &mut Arithmetic, sum: &Sum, at: usize) -> Reading {
    let terms = arithmetic.terms;
    let Term { words, meaning, .. } = &terms[at];
    let named = words.kinds.first().copied().filter(|kind| signs_of(Meaning::Line(*kind), &terms[at]).contains(&0));
    if meaning.is_none() && words.rule_out_a_line() {
        return proved(Meaning::Ignored);
    }
    if let Some(kind) = named.filter(|_| meaning.is_none() && !words.is_sum) {
        return proved(Meaning::Line(kind));
    }
    // An employer's share is often equal to the employee's, without being a sum of it.
    let may_be_part = |part: usize, term: &Term| match named {
        Some(kind) => {
            !term.words.is_sum
                && term.meaning.map_or(term.words.kinds.first() == Some(&kind), |it| it == Meaning::Line(kind))
        }
        None => {
            sum.signs[part] != 0 || sum.net.contains(&part) || term.words.kinds.first() == Some(&LineKind::Employer)
        }
    };
    let parts = arithmetic.parts_of(at, may_be_part).unwrap_or_default();
    let names: Vec<_> =
        terms.iter().zip(parts).filter(|(_, sign)| *sign != 0).map(|(term, _)| quoted(&term.name)).collect();
    match (&names[..], named) {
        ([_, ..], _) if words.is_sum && meaning.is_none() => proved(Meaning::Ignored),
        ([], Some(LineKind::Employer)) if meaning.is_none() => proved(Meaning::Line(LineKind::Employer)),
        ([], _) => proposed(named.map_or(Meaning::Ignored, Meaning::Line), t::no_part_of_net()),
        ([twin], _) => proposed(Meaning::Ignored, t::equals_column(twin)),
        (parts, _) => proposed(Meaning::Ignored, t::is_made_of(listed(parts.iter()))),
    }
}

/// The net does not show whether a column called gross holds all earnings, and only those.
fn check_gross(arithmetic: &Arithmetic, sum: &Sum, readings: &mut [Reading]) {
    let terms = arithmetic.terms;
    let Some(&gross) = arithmetic.those(|term| term.meaning == Some(Meaning::Gross) && term.column.is_some()).first()
    else {
        return;
    };
    let read_as = |wanted: &[Meaning]| {
        Vec::from_iter((0..terms.len()).filter(|at| !terms[*at].is_empty() && wanted.contains(&readings[*at].meaning)))
    };
    if sum.signs[gross] != 0 {
        if !read_as(&[EARNING]).is_empty() {
            readings[gross] = proposed(EARNING, t::gross_beside_earnings());
        }
        return;
    }
    let earned = arithmetic.total_of(&read_as(&[EARNING, NON_CASH]));
    let net = arithmetic.total_of(&sum.net);
    let gives_net = |row: &usize| {
        is_near(terms.iter().zip(&sum.signs).map(|(term, sign)| term.values[*row] * f64::from(*sign)).sum(), net[*row])
    };
    let is_gross_with = |more: &dyn Fn(usize) -> f64| {
        (0..net.len()).filter(gives_net).all(|row| is_near(earned[row] + more(row), terms[gross].values[row]))
    };
    if is_gross_with(&|_| 0.0) {
        return;
    }
    // Unpaid leave is a negative earning, and stands before the gross.
    let is_negative_earning =
        |at: &usize| *at < gross && sum.signs[*at] > 0 && terms[*at].orientation() < 0 && readings[*at].doubt.is_some();
    let negative: Vec<_> =
        read_as(&[Meaning::Line(LineKind::Deduction)]).into_iter().filter(is_negative_earning).collect();
    let unpaid = arithmetic.total_of(&negative);
    if is_gross_with(&|row| unpaid[row]) {
        return negative.into_iter().for_each(|at| readings[at] = proposed(EARNING, t::lowers_the_gross()));
    }
    let fills_the_gap = |at: &usize| readings[*at].doubt.is_some() && is_gross_with(&|row| terms[*at].values[row]);
    match read_as(&[Meaning::Ignored]).into_iter().find(fills_the_gap) {
        Some(at) => readings[at] = proposed(NON_CASH, t::in_gross_and_not_in_net()),
        None => readings[gross] = proposed(Meaning::Ignored, t::gross_is_not_the_earnings()),
    }
}

/// A file may list a tax beside a total of deductions that holds it, and more that it does not list.
fn find_lines_inside_total(arithmetic: &Arithmetic, sum: &Sum, side: Side, readings: &mut [Reading]) {
    let terms = arithmetic.terms;
    let is_total = |term: &Term| match term.meaning {
        Some(meaning) => meaning == Meaning::Gross && side == Side::Earnings,
        None => term.words.is_sum && term.words.kinds.first().is_some_and(|kind| side.holds(*kind)),
    };
    let listed =
        arithmetic.those(|term| term.column.is_some() && term.likely_kind().is_some_and(|kind| side.holds(kind)));
    let is_of_side = |at: &usize| {
        sum.signs[*at] != 0
            && (is_total(&terms[*at]) || matches!(readings[*at].meaning, Meaning::Line(kind) if side.holds(kind)))
    };
    let [total] = (0..terms.len()).filter(is_of_side).collect::<Vec<_>>()[..] else { return };
    let fits =
        |(parts, whole): (&f64, &f64)| is_near(*parts, *whole) || (parts.abs() < whole.abs() && parts * whole >= 0.0);
    if listed.is_empty()
        || !is_total(&terms[total])
        || !arithmetic.total_of(&listed).iter().zip(&terms[total].values).all(fits)
    {
        return;
    }
    readings[total] = proposed(Meaning::AllOf(side), t::is_total_with_unlisted());
    for at in listed {
        let meaning = terms[at].likely_kind().map_or(Meaning::Ignored, Meaning::Line);
        readings[at] = if terms[at].meaning.is_some() {
            proved(meaning)
        } else {
            proposed(meaning, t::is_inside_total(quoted(&terms[total].name)))
        };
    }
}

fn by_words(term: &Term) -> Meaning {
    match term.words.kinds.first() {
        _ if term.words.rule_out_a_line() || term.words.is_sum => Meaning::Ignored,
        Some(kind) => Meaning::Line(*kind),
        None if term.orientation() < 0 => Meaning::Line(LineKind::Deduction),
        None => Meaning::Ignored,
    }
}

/// No sum gives the net, so each payslip is about to be checked against it and refused by itself.
fn by_words_beside_a_net(terms: &[Term]) -> Vec<Reading> {
    let has_net = terms.iter().any(|term| term.meaning == Some(Meaning::Net));
    let net = terms.iter().rposition(|term| term.meaning.is_none() && term.words.is_net).filter(|_| !has_net);
    let reading = |(at, term): (usize, &Term)| match term.meaning {
        Some(meaning) => proved(meaning),
        None if net == Some(at) => proposed(Meaning::Net, t::no_sum_gives_net()),
        None if term.is_empty()
            || term.words.rule_out_a_line()
            || !(term.words.is_sum || term.words.kinds.is_empty()) =>
        {
            proved(by_words(term))
        }
        None => proposed(by_words(term), t::no_sum_gives_net()),
    };
    terms.iter().enumerate().map(reading).collect()
}

fn without_a_net(arithmetic: &mut Arithmetic, is_long: bool) -> Vec<Reading> {
    let terms = arithmetic.terms;
    let in_gross = arithmetic.of_gross().map(|sum| sum.signs);
    let has_gross = terms.iter().any(|term| term.meaning == Some(Meaning::Gross));
    // Where what is taken off is negative, the rest adds.
    let is_signed = terms.iter().any(|term| term.orientation() < 0);
    // A subtotal stands for its kind where the file has no finer detail.
    let stands_alone = |kind: LineKind| {
        let is_detail = |other: LineKind| other == kind || (kind, other) == (LineKind::Deduction, LineKind::Tax);
        let has_detail = terms
            .iter()
            .any(|term| matches!(term.meaning.unwrap_or(by_words(term)), Meaning::Line(other) if is_detail(other)));
        let is_given_otherwise = has_detail || (has_gross && kind == LineKind::Earning);
        !is_given_otherwise
    };
    let reading = |(at, term): (usize, &Term)| match (term.meaning, term.words.kinds.first()) {
        (Some(meaning), _) => proved(meaning),
        _ if term.is_empty() || (is_long && term.column.is_some() && term.words.is_measure) => proved(Meaning::Ignored),
        _ if in_gross.as_ref().is_some_and(|signs| signs[at] > 0) => proposed(EARNING, t::is_part_of_gross()),
        (_, Some(kind)) if term.words.is_sum && !term.words.rule_out_a_line() && stands_alone(*kind) => {
            proposed(Meaning::Line(*kind), t::no_net_to_check())
        }
        _ if is_signed && term.words.say_nothing() && term.orientation() > 0 && is_long == term.column.is_none() => {
            proposed(EARNING, t::no_net_to_check())
        }
        _ => proposed(by_words(term), t::no_net_to_check()),
    };
    terms.iter().enumerate().map(reading).collect()
}
