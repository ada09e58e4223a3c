//! A sample of a pay file as numbers: for each money column, and each line of a long file, its amount on some payslips.

use std::collections::HashMap;

use portal_model::{About, LineKind, Topic};
use rust_decimal::prelude::ToPrimitive;

use super::{
    layout::{DETAILS, LineMeanings, Meaning},
    long::Amounts,
    rows::{self, Dated},
    sums::{Sign, is_near},
    words::Words,
};
use crate::{
    import::{
        cells::{Numbers, cell},
        limits::MOST_PAY_NAMES,
        roster::PersonColumns,
        table::{IGNORE, Table},
    },
    spelling::number,
};

/// Payslips from all over the file, and then as many as it takes to see each term several times.
const SPREAD_PAYSLIPS: usize = 80;
const PAYSLIPS_FOR_EACH_TERM: usize = 6;
/// With more terms, no sum is looked for.
pub const MOST_TERMS: usize = 200;

pub struct Term {
    /// `None` for the rows of a long file.
    pub column: Option<usize>,
    pub name: String,
    pub words: Words,
    pub meaning: Option<Meaning>,
    /// Whether the file itself says what it is, in a Kind column.
    pub is_stated: bool,
    /// Whether the file writes some tax or deduction as negative, so that a positive one may be a refund.
    pub may_be_turned: bool,
    pub values: Vec<f64>,
}

impl Term {
    pub fn topic(&self) -> Topic {
        (if self.column.is_some() { About::Column } else { About::Line }).of(&self.name)
    }

    /// -1 if the file mostly writes it as negative.
    pub fn orientation(&self) -> Sign {
        let balance: f64 = self.values.iter().filter(|value| **value != 0.0).map(|value| value.signum()).sum();
        if balance < 0.0 { -1 } else { 1 }
    }

    /// The kind of line that it has been said to be, or else that its name suggests.
    pub fn likely_kind(&self) -> Option<LineKind> {
        match self.meaning {
            Some(Meaning::Line(kind)) => Some(kind),
            None if !self.words.rule_out_a_line() && !self.words.is_sum => self.words.kinds.first().copied(),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.iter().all(|value| *value == 0.0)
    }

    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.values.iter().zip(&other.values).all(|(own, other)| is_near(own.abs(), other.abs()))
    }
}

/// The columns that may hold money.
pub fn columns(table: &Table) -> Vec<Term> {
    let is_long = table.field("amount").is_some();
    let numeric = table.holding_any_numbers();
    let by_position =
        table.field("gross").zip(table.field("net")).filter(|_| table.mapping.kinds_by_position == Some(true));
    let term = |at: usize| {
        let column = &table.columns()[at];
        let mut words = Words::of(&column.header, &column.group);
        words.is_measure |= column.is_refused;
        // A position outranks a header: "Salary Advance" after the gross is a deduction.
        if let Some((gross, _)) = by_position.filter(|(_, net)| at < *net) {
            let named = words.kinds.first().copied().filter(|kind| [LineKind::Tax, LineKind::Employer].contains(kind));
            words.kinds = vec![if at < gross { LineKind::Earning } else { named.unwrap_or(LineKind::Deduction) }];
        }
        let is_bare = || {
            words.say_nothing() && table.values(at).iter().all(|value| value.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let meaning = match column.target {
            Some(target) if target == IGNORE || DETAILS.contains(&target) => {
                Some(numeric.contains(&at).then_some(Meaning::Ignored)?)
            }
            Some(target) => Some(Meaning::named(target)?),
            None if !numeric.contains(&at) || column.year_to_date_of.is_some() => return None,
            // A row number, or a code beside each line.
            None if (if column.is_named { is_long } else { at == 0 }) && is_bare() => return None,
            None => None,
        };
        Some(Term {
            column: Some(at),
            name: column.name.clone(),
            words,
            meaning,
            is_stated: false,
            may_be_turned: false,
            values: Vec::new(),
        })
    };
    (0..table.columns().len()).filter_map(term).collect()
}

/// Adds the lines of a long file to `terms`, and then fills in the values, unless the file says what all of them are.
pub fn sample<'a>(table: &'a Table, mut terms: Vec<Term>, meanings: &LineMeanings, numbers: &Numbers) -> Vec<Term> {
    let [kind, description] = ["kind", "description"].map(|field| table.field(field));
    let amounts = Amounts::of(table);
    let people = PersonColumns::of(table);
    let wide: Vec<_> = terms.iter().filter_map(|term| term.column).collect();
    // In a wide file each row adds up by itself, and adding rows together would add up their rounding too.
    let payslip_of =
        |it: Dated<'a>| (people.cells(it.head), it.when, if amounts.is_some() { 0 } else { it.head.number });
    let stride = table.grid.sheet.len().div_ceil(SPREAD_PAYSLIPS);
    let mut lines = HashMap::new();
    let mut times_seen = vec![0; terms.len()];
    let mut payslips = HashMap::new();
    for (at, it) in rows::dated(table).enumerate() {
        let texts = (cell(it.row, kind), cell(it.row, description));
        let line = amounts
            .map(|amounts| amounts.in_row(it.row).0)
            .filter(|column| !it.row.cell(*column).is_empty() && texts != ("", "") && lines.len() <= MOST_PAY_NAMES)
            .and_then(|column| {
                let term = *lines.entry(texts).or_insert_with(|| line_term(&mut terms, texts, meanings));
                term.map(|term| (term, column))
            });
        times_seen.resize(terms.len(), 0);
        let mut is_wanted = at % stride == 0;
        for (term, column) in wide.iter().copied().enumerate().chain(line) {
            if times_seen[term] < PAYSLIPS_FOR_EACH_TERM && number::is_nonzero(it.row.cell(column)) {
                times_seen[term] += 1;
                is_wanted = true;
            }
        }
        if is_wanted {
            let next = payslips.len();
            payslips.entry(payslip_of(it)).or_insert(next);
        }
    }
    if terms.iter().all(|term| term.is_stated || term.meaning == Some(Meaning::Ignored)) {
        return terms;
    }
    terms.iter_mut().for_each(|term| term.values = vec![0.0; payslips.len()]);
    for it in rows::dated(table) {
        let Some(&payslip) = payslips.get(&payslip_of(it)) else { continue };
        let value = |column| {
            numbers
                .read(it.row, column)
                .ok()
                .flatten()
                .or_else(|| number::loosely(it.row.cell(column)))
                .and_then(|it| it.to_f64())
        };
        for (term, column) in terms.iter_mut().zip(&wide) {
            let sum = &mut term.values[payslip];
            // A long file repeats a payslip's columns beside each of its lines.
            *sum = value(*column)
                .map_or(*sum, |value| if amounts.is_some() && value != 0.0 { value } else { *sum + value });
        }
        if let Some(Some(term)) = lines.get(&(cell(it.row, kind), cell(it.row, description))) {
            let amount = amounts
                .map(|amounts| amounts.in_row(it.row))
                .and_then(|(column, sign)| Some(value(column)? * sign as f64));
            terms[*term].values[payslip] += amount.unwrap_or(0.0);
        }
    }
    let is_turned =
        |term: &Term| matches!(term.likely_kind(), Some(LineKind::Tax | LineKind::Deduction)) && term.orientation() < 0;
    let may_be_turned = terms.iter().any(is_turned);
    terms.iter_mut().for_each(|term| term.may_be_turned = may_be_turned);
    reduce_totals_to_their_rest(&mut terms);
    terms
}

fn reduce_totals_to_their_rest(terms: &mut [Term]) {
    for at in 0..terms.len() {
        let Some(Meaning::AllOf(side)) = terms[at].meaning else { continue };
        let listed: Vec<_> =
            terms.iter().filter(|term| term.likely_kind().is_some_and(|kind| side.holds(kind))).collect();
        let rest = terms[at]
            .values
            .iter()
            .enumerate()
            .map(|(row, total)| total - listed.iter().map(|it| it.values[row]).sum::<f64>());
        terms[at].values = rest.collect();
    }
}

/// Lines whose kind the file states share one term for each kind. `None` once there are too many terms to ask about.
fn line_term(terms: &mut Vec<Term>, (kind, description): (&str, &str), meanings: &LineMeanings) -> Option<usize> {
    let answered = meanings.answered(kind, description);
    let stated = meanings.stated(kind, description).filter(|_| answered.is_none());
    let name = LineMeanings::name(kind, description);
    let is_same = |term: &Term| {
        term.column.is_none()
            && if term.is_stated { term.meaning == stated } else { term.name.eq_ignore_ascii_case(&name) }
    };
    terms.iter().position(is_same).or_else(|| {
        let words = Words::of(description, kind);
        (terms.len() <= 2 * MOST_TERMS).then(|| {
            terms.push(Term {
                column: None,
                name,
                words,
                meaning: answered.or(stated),
                is_stated: stated.is_some(),
                may_be_turned: false,
                values: Vec::new(),
            });
            terms.len() - 1
        })
    })
}
