//! Where a pay file has its lines and totals, and what each means.

use std::collections::HashMap;

use portal_config::mapping::PRESETS;
use portal_frontend::{Phrase, words as t};
use portal_model::LineKind;

use super::long::Amounts;
use crate::{
    import::{
        report::quoted,
        table::{IGNORE, Table, header_key},
    },
    spelling,
};

/// The fields that are kept with a payslip as they are written.
pub const DETAILS: [&str; 3] = ["hours", "rate", "tax_code"];

/// What an amount is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Line(LineKind),
    Net,
    Gross,
    Paid,
    /// A total of the listed lines of one side, and of others that the file does not list.
    AllOf(Side),
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Earnings,
    /// With taxes.
    Deductions,
}

impl Side {
    pub fn holds(self, kind: LineKind) -> bool {
        kind == self.kind_of_rest() || (self == Self::Deductions && kind == LineKind::Tax)
    }

    pub fn kind_of_rest(self) -> LineKind {
        if self == Self::Earnings { LineKind::Earning } else { LineKind::Deduction }
    }
}

impl Meaning {
    pub fn of_columns() -> impl Iterator<Item = Self> {
        Self::of_lines().chain([Side::Earnings, Side::Deductions].map(Self::AllOf))
    }

    pub fn of_lines() -> impl Iterator<Item = Self> {
        LineKind::ALL.iter().map(|kind| Self::Line(*kind)).chain([Self::Net, Self::Gross, Self::Paid, Self::Ignored])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Line(kind) => kind.name(),
            Self::Net => "net",
            Self::Gross => "gross",
            Self::Paid => "paid",
            Self::AllOf(Side::Earnings) => "all_earnings",
            Self::AllOf(Side::Deductions) => "all_deductions",
            Self::Ignored => IGNORE,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::of_columns().find(|meaning| meaning.name() == name)
    }
}

/// What the rows of a long file mean, by their kind and description.
pub struct LineMeanings {
    standard: HashMap<String, Meaning>,
    answered: HashMap<String, Meaning>,
    default: Option<Meaning>,
}

impl LineMeanings {
    pub fn of(table: &Table) -> Result<Self, Phrase> {
        let meaning = |name: &String| {
            let choices = || Phrase::joined(Meaning::of_lines().map(Meaning::name), ", ");
            Meaning::of_lines()
                .find(|it| it.name() == name)
                .ok_or_else(|| t::unknown_mapped_kind(quoted(name), choices()))
        };
        let standard = PRESETS.kinds.iter().flat_map(|(kind, names)| {
            names.iter().filter_map(|name| Some((spelling::key(name), Meaning::named(kind)?)))
        });
        let answered = table.mapping.kinds.iter().map(|(text, kind)| Ok((spelling::key(text), meaning(kind)?)));
        Ok(Self {
            standard: standard.collect(),
            answered: answered.collect::<Result<_, Phrase>>()?,
            default: table.mapping.default_kind.as_ref().map(meaning).transpose()?,
        })
    }

    /// What questions and mappings call a line. One description may stand under two kinds.
    pub fn name(kind: &str, description: &str) -> String {
        if kind.is_empty() || description.is_empty() {
            [kind, description].concat()
        } else {
            format!("{kind}: {description}")
        }
    }

    /// An answer about the description comes before one about the kind, so that it can single out one line.
    pub fn answered(&self, kind: &str, description: &str) -> Option<Meaning> {
        [&Self::name(kind, description), description, kind]
            .into_iter()
            .find_map(|text| self.answered.get(&spelling::key(text)))
            .copied()
    }

    pub fn stated(&self, kind: &str, description: &str) -> Option<Meaning> {
        self.standard.get(&spelling::key(if kind.is_empty() { description } else { kind })).copied().or(self.default)
    }

    pub fn set(&mut self, name: &str, meaning: Meaning) {
        self.answered.insert(spelling::key(name), meaning);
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
    pub amounts: Option<Amounts>,
    pub wide: Vec<Wide>,
    pub details: Vec<usize>,
    pub lines: LineMeanings,
    /// Whether the provider's net is there to check the lines.
    pub has_net: bool,
}

impl Layout {
    pub fn of(table: &Table, lines: LineMeanings, has_net: bool) -> Self {
        let wide = table.columns().iter().enumerate().filter_map(|(column, it)| {
            let meaning = Meaning::named(it.target?).filter(|it| *it != Meaning::Ignored)?;
            Some(Wide {
                column,
                meaning,
                year_to_date: table.columns().iter().position(|it| it.year_to_date_of == Some(column)),
            })
        });
        let details = DETAILS.iter().flat_map(|field| table.all(field)).collect();
        Self { amounts: Amounts::of(table), wide: wide.collect(), details, lines, has_net }
    }

    pub fn has_pay(&self, table: &Table) -> bool {
        self.amounts.is_some()
            || self.wide.iter().any(|it| matches!(it.meaning, Meaning::Line(_) | Meaning::AllOf(_)))
            || table.field("gross").and(table.field("net")).is_some()
    }
}

/// Pairs `Salary YTD` with `Salary`.
pub fn pair_years_to_date(table: &mut Table) {
    for at in table.unassigned() {
        let own = header_key(table.header(Some(at)));
        let without = |word: &&str| own.strip_prefix(word).or(own.strip_suffix(word));
        let Some(key) = ["ytd", "yeartodate"].iter().find_map(without) else { continue };
        let field = table.field_named(key);
        let line = table
            .columns()
            .iter()
            .position(|it| header_key(&it.header) == key || (field.is_some() && it.target == field));
        table.grid.columns[at].year_to_date_of = line;
    }
}
