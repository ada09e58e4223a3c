//! Payslips as the provider calculated them. The portal adds them up and compares them, and calculates no pay.

mod change;
mod explanation;
pub mod line_notes;
mod lines;
pub mod placement;
pub mod release;
pub mod rhythm;
pub mod runs;
pub mod sheet;
pub mod store;
mod tools;
pub mod view;
mod year_to_date;

use std::{borrow::Cow, ops::Deref};

use chrono::NaiveDate;
use portal_model::{Currency, LineKind, PayslipId, RunId, RunKind};
use serde::{Deserialize, Serialize};
pub use tools::tools;

/// Stored as a JSON array, in this order. `D` lets descriptions be borrowed from a file or a row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Line<D = String> {
    pub kind: LineKind,
    pub description: D,
    /// In minor units. Taxes and deductions are positive when they reduce pay.
    pub amount: i64,
    /// The provider's own figure, where its export has one.
    #[serde(default)]
    pub year_to_date: Option<i64>,
}

impl<D: Serialize> Serialize for Line<D> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.year_to_date {
            Some(total) => (self.kind, &self.description, self.amount, total).serialize(serializer),
            None => (self.kind, &self.description, self.amount).serialize(serializer),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct StoredPayslip {
    pub id: PayslipId,
    pub pay_date: NaiveDate,
    pub period_start: Option<NaiveDate>,
    pub period_end: Option<NaiveDate>,
    pub currency: Currency,
    pub net: i64,
    pub run_kind: RunKind,
    run_id: RunId,
    /// JSON, read only for the payslips that a view needs.
    lines: String,
    /// JSON too.
    details: Option<String>,
    gross_to_date: Option<i64>,
    net_to_date: Option<i64>,
    country: Option<String>,
    employer: Option<String>,
}

/// The provider's own totals for the year so far, where its export has them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ToDate {
    pub gross: Option<i64>,
    pub net: Option<i64>,
}

/// What sums and comparisons need of a payslip.
#[derive(Clone, Debug)]
pub struct Slip<'a> {
    pub run_kind: RunKind,
    pub net: i64,
    pub lines: Vec<Line<Text<'a>>>,
    pub to_date: ToDate,
    /// A payslip may be missing before it.
    pub follows_gap: bool,
}

/// Borrowed from JSON, unless it has escapes there.
#[derive(Clone, Debug, Deserialize)]
pub struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Slip<'_> {
    fn states_totals(&self) -> bool {
        self.to_date != ToDate::default() || self.lines.iter().any(|line| line.year_to_date.is_some())
    }
}

impl StoredPayslip {
    fn slip(&self) -> anyhow::Result<Slip<'_>> {
        let to_date = ToDate { gross: self.gross_to_date, net: self.net_to_date };
        Ok(Slip {
            run_kind: self.run_kind,
            net: self.net,
            lines: serde_json::from_str(&self.lines)?,
            to_date,
            follows_gap: false,
        })
    }
}

pub fn sum<D>(lines: &[Line<D>], kind: LineKind) -> i64 {
    lines.iter().filter(|line| line.kind == kind).map(|line| line.amount).sum()
}

pub fn gross<D>(lines: &[Line<D>]) -> i64 {
    sum(lines, LineKind::Earning) + sum(lines, LineKind::NonCash)
}

/// Net pay before reimbursements, which some providers count in their net and others pay on top of it.
pub fn take_home<D>(lines: &[Line<D>]) -> i64 {
    sum(lines, LineKind::Earning) - sum(lines, LineKind::Tax) - sum(lines, LineKind::Deduction)
}

impl<D: Deref<Target = str>> Line<D> {
    /// Whether this is the same component as another payslip's line.
    fn is(&self, kind: LineKind, description: &str) -> bool {
        self.kind == kind && (*self.description == *description || self.description.eq_ignore_ascii_case(description))
    }
}
