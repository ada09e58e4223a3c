use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use portal_model::{Amount, Currency, DocumentId, PayslipId, RunKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, Payslip};
use crate::{Phrase, Worded, chart, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/payroll.html")]
pub struct Payroll {
    /// The latest payslip of `year`. Small lines may be merged here; `get_payslip` has every one.
    pub payslip: Option<Payslip>,
    /// The year in which the tax year shown starts.
    pub year: i32,
    /// Back to that of the first payslip.
    pub years: Vec<i32>,
    /// Tax years run into the next calendar year, so 2026 is 2026/27.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_split_years: bool,
    pub next_pay_day: Option<NaiveDate>,
    /// Net pay in the payslip's currency, for the twelve months up to it.
    pub months: Vec<MonthlyNet>,
    /// The payslips of `year`, newest first.
    pub history: Vec<PayslipSummary>,
    pub paging: Paging,
    pub tax_forms: Vec<TaxForm>,
    /// `get_documents` has them all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_more_tax_forms: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MonthlyNet {
    /// The first of the month.
    pub month: NaiveDate,
    /// Null for a month of which the portal has no payslip.
    pub net: Option<Amount>,
}

impl MonthlyNet {
    fn words(&self, currency: impl spelling::Lent<Currency>) -> Phrase {
        self.net.map_or_else(t::no_payslip, |net| spelling::money(net, currency))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PayslipSummary {
    pub id: PayslipId,
    pub pay_date: NaiveDate,
    pub net: Amount,
    #[serde(default)]
    pub gross: Option<Amount>,
    pub currency: Currency,
    /// `off_cycle` is an extra payment, such as a bonus.
    #[serde(default)]
    pub kind: Option<RunKind>,
}

impl PayslipSummary {
    fn is_extra(&self) -> bool {
        self.kind == Some(RunKind::OffCycle)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TaxForm {
    pub id: DocumentId,
    pub title: String,
    pub year: i32,
}

impl Payroll {
    fn columns(&self) -> Vec<chart::Span> {
        chart::columns(&self.months.iter().map(|month| month.net.unwrap_or_default()).collect::<Vec<_>>())
    }

    fn highest_month(&self) -> Amount {
        self.months.iter().filter_map(|month| month.net).max().unwrap_or_default()
    }

    fn year_name(&self, year: &i32) -> String {
        spelling::tax_year(*year, self.has_split_years)
    }
}

impl View for Payroll {
    const NAME: &str = "payroll";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/payroll.json"))
    }

    fn text(&self) -> String {
        let latest = self
            .payslip
            .as_ref()
            .map_or_else(|| format!("No payslip is released for {}.", self.year_name(&self.year)), View::text);
        let next = self.next_pay_day.map(|day| format!(" Next pay day: {}.", spelling::date(day)));
        latest + &next.unwrap_or_default()
    }
}
