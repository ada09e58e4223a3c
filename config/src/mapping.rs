//! How a file's columns are read: the built-in presets, and the mapping file that overrides them.

use std::{
    collections::{BTreeMap, HashSet},
    str::FromStr,
    sync::LazyLock,
};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    Point,
    Comma,
}

impl FromStr for DateOrder {
    type Err = toml::de::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        toml::Value::from(name).try_into()
    }
}

impl FromStr for DecimalMark {
    type Err = toml::de::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        toml::Value::from(name).try_into()
    }
}

/// The answers about one layout: a mapping file, or what a source remembers. `docs/imports.md` explains each field.
///
/// The database stores this type, so a field may be added and never changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mapping {
    pub sheet: Option<String>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    pub currency: Option<String>,
    pub employer: Option<String>,
    pub pay_days: Option<String>,
    pub unit: Option<String>,
    pub continuation_rows: Option<bool>,
    pub skip_summaries: Option<bool>,
    pub kinds_by_position: Option<bool>,
    pub negative_deductions: Option<bool>,
    pub allow_rounding: Option<bool>,
    pub paid_at_period_end: Option<bool>,
    pub own_numbers: Option<bool>,
    /// Whether its balances are what is left after future bookings.
    pub deducts_bookings: Option<bool>,
    pub default_kind: Option<String>,
    /// The column that identifies people when no other does.
    pub fallback_id: Option<String>,
    /// Header to field.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: Names,
    /// A value of the kind or description column, to a kind.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub kinds: Names,
    /// A type of absence, to the type of balance that it draws on, or to `no`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub balances: Names,
    /// A status word, to `active` or `left`, or for an absence to `approved`, `requested` or `cancelled`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub statuses: Names,
    /// A name in the file, to an employee ID.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub people: Names,
    /// One of the source's own employee numbers, to an employee ID.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub numbers: Names,
    /// An employee ID, to a past leaving date that ended an earlier employment.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub earlier_last_days: Names,
}

pub type Names = BTreeMap<String, String>;

impl Mapping {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        Ok(toml::from_str(text)?)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a mapping holds only strings and booleans")
    }

    /// These answers, and those of `base` where these say nothing. An empty answer says nothing.
    pub fn over(self, base: Self) -> Self {
        Self {
            sheet: self.sheet.or(base.sheet),
            date_order: self.date_order.or(base.date_order),
            decimal_mark: self.decimal_mark.or(base.decimal_mark),
            currency: self.currency.or(base.currency),
            employer: self.employer.or(base.employer),
            pay_days: self.pay_days.or(base.pay_days),
            unit: self.unit.or(base.unit),
            continuation_rows: self.continuation_rows.or(base.continuation_rows),
            skip_summaries: self.skip_summaries.or(base.skip_summaries),
            kinds_by_position: self.kinds_by_position.or(base.kinds_by_position),
            negative_deductions: self.negative_deductions.or(base.negative_deductions),
            allow_rounding: self.allow_rounding.or(base.allow_rounding),
            paid_at_period_end: self.paid_at_period_end.or(base.paid_at_period_end),
            own_numbers: self.own_numbers.or(base.own_numbers),
            deducts_bookings: self.deducts_bookings.or(base.deducts_bookings),
            balances: names_over(self.balances, base.balances),
            default_kind: self.default_kind.or(base.default_kind),
            fallback_id: self.fallback_id.or(base.fallback_id),
            columns: names_over(self.columns, base.columns),
            kinds: names_over(self.kinds, base.kinds),
            statuses: names_over(self.statuses, base.statuses),
            people: names_over(self.people, base.people),
            numbers: names_over(self.numbers, base.numbers),
            earlier_last_days: names_over(self.earlier_last_days, base.earlier_last_days),
        }
    }
}

fn names_over(mut own: Names, mut base: Names) -> Names {
    own.retain(|_, answer| !answer.is_empty());
    let answered: HashSet<_> = own.keys().map(|name| name.to_lowercase()).collect();
    base.retain(|name, _| !answered.contains(&name.to_lowercase()));
    own.append(&mut base);
    own
}

/// Field to the headers that mean it, best first.
pub type Vocabulary = BTreeMap<String, Vec<String>>;

/// `presets.toml` explains each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Presets {
    pub totals: Vec<String>,
    pub tax_form_words: Vec<String>,
    pub payslip_words: Vec<String>,
    pub paper_words: Vec<String>,
    pub person: Vocabulary,
    pub people: Vocabulary,
    pub leave: Vocabulary,
    pub absences: Vocabulary,
    pub absence_statuses: Vocabulary,
    pub rates: Vocabulary,
    pub pay: Vocabulary,
    pub kinds: Vocabulary,
    pub sums: Vec<String>,
    pub line_words: Vec<LineWords>,
    pub statuses: Statuses,
    pub refused_words: Vec<String>,
    pub vendors: Vec<Vendor>,
}

#[derive(Deserialize)]
pub struct LineWords {
    pub kind: String,
    pub words: Vec<String>,
}

#[derive(Deserialize)]
pub struct Statuses {
    pub active: Vec<String>,
    pub left: Vec<String>,
    pub neutral: Vec<String>,
    pub yes: Vec<String>,
    pub no: Vec<String>,
    pub staying_stems: Vec<String>,
    pub active_stems: Vec<String>,
    pub left_stems: Vec<String>,
    pub header_stems: Vec<String>,
    pub other_matters: Vec<String>,
}

#[derive(Deserialize)]
pub struct Vendor {
    pub name: String,
    pub signature: Vec<String>,
    pub mapping: Mapping,
}

pub static PRESETS: LazyLock<Presets> =
    LazyLock::new(|| toml::from_str(include_str!("../presets.toml")).expect("the built-in presets are valid"));
