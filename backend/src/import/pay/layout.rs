//! Where a pay file has its lines and totals, and what each means.

use std::collections::HashMap;

use portal_config::mapping::PRESETS;
use portal_frontend::{Phrase, words as t};
use portal_model::LineKind;

use super::columns;
use crate::{
    import::{
        Report,
        report::{listed, quoted},
        table::{IGNORE, Table},
    },
    spelling,
};

/// What an amount is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Line(LineKind),
    Net,
    Gross,
    Paid,
    Ignored,
}

pub const LINE_KINDS: [&str; 6] = ["earning", "tax", "deduction", "reimbursement", "non-cash", "employer"];

pub fn line_kind(name: &str) -> Option<LineKind> {
    serde_json::from_value(name.into()).ok()
}

fn meaning(name: &str) -> Option<Meaning> {
    match name {
        "net" => Some(Meaning::Net),
        "gross" => Some(Meaning::Gross),
        "paid" => Some(Meaning::Paid),
        IGNORE => Some(Meaning::Ignored),
        _ => line_kind(name).map(Meaning::Line),
    }
}

/// A column that is one line or one total.
pub struct Wide {
    pub column: usize,
    pub meaning: Meaning,
    /// The column that has its total so far, as `Salary YTD` has for `Salary`.
    pub year_to_date: Option<usize>,
}

pub struct Layout {
    /// The amount of a row that is one line, with its kind and description beside it.
    pub amount: Option<usize>,
    pub wide: Vec<Wide>,
    /// Headers of money that nothing maps, as a list for a message.
    pub unmapped_money: Option<Phrase>,
    standard_kinds: HashMap<String, Meaning>,
    mapped_kinds: HashMap<String, Meaning>,
    default_kind: Option<Meaning>,
}

impl Layout {
    pub fn of(table: &mut Table, report: &mut Report) -> Self {
        let unmapped = columns::recognise(table);
        table.describe(report);
        let mut meaning_of = |name: &String| {
            let fault = || t::unknown_mapped_kind(quoted(name), LINE_KINDS.join(", "));
            meaning(name).or_else(|| (report.stop(fault()), None).1)
        };
        let standard = PRESETS
            .kinds
            .iter()
            .flat_map(|(kind, names)| names.iter().filter_map(|name| Some((spelling::key(name), meaning(kind)?))));
        let wide = (0..table.columns.len()).filter_map(|column| {
            let meaning = meaning(table.columns[column].target.as_ref()?).filter(|it| *it != Meaning::Ignored)?;
            Some(Wide { column, meaning, year_to_date: columns::year_to_date_of(table, column) })
        });
        let layout = Self {
            amount: table.field("amount"),
            wide: wide.collect(),
            unmapped_money: (!unmapped.is_empty())
                .then(|| listed(unmapped.iter().map(|at| quoted(&table.columns[*at].header)))),
            standard_kinds: standard.collect(),
            mapped_kinds: table
                .mapping
                .kinds
                .iter()
                .filter(|(_, kind)| !kind.is_empty())
                .filter_map(|(text, kind)| Some((spelling::key(text), meaning_of(kind)?)))
                .collect(),
            default_kind: table.mapping.default_kind.as_ref().and_then(meaning_of),
        };
        for (column, total) in layout.wide.iter().filter_map(|it| Some((it.column, it.year_to_date?))) {
            report.columns[total].1 = t::year_to_date_of(&table.columns[column].header);
        }
        table.require(&["employee_id", "email", "name", "last_name"], "Employee ID", report);
        if layout.amount.is_some() {
            table.require(&["kind", "description"], "Kind", report);
        } else if !layout.wide.iter().any(|it| matches!(it.meaning, Meaning::Line(_)))
            && table.field("gross").and(table.field("net")).is_none()
        {
            report.stop(t::no_amount_column());
        }
        if let Some(columns) = &layout.unmapped_money {
            report.notes.push(t::money_not_mapped(columns));
        }
        layout
    }

    pub fn money_columns(&self) -> impl Iterator<Item = usize> {
        self.wide.iter().map(|it| it.column).chain(self.amount)
    }

    /// The mapping's word on the description comes first, so that it can single out one line of a kind.
    pub fn meaning_of(&self, kind: &str, description: &str) -> Option<Meaning> {
        let kind_key = spelling::key(kind);
        let description_key = spelling::key(description);
        let mapped = self.mapped_kinds.get(&description_key).or(self.mapped_kinds.get(&kind_key));
        let standard = self.standard_kinds.get(if kind.is_empty() { &description_key } else { &kind_key });
        mapped.or(standard).copied().or(self.default_kind)
    }
}
