use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use portal_model::{Amount, Currency, DocumentId, PayslipId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, Payslip};
use crate::{Worded, chart, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/payroll.html")]
pub struct Payroll {
    /// The latest payslip of `year`. Small lines may be merged here; `get_payslip` has every one.
    pub payslip: Option<Payslip>,
    /// The year in which the tax year shown starts.
    pub year: i32,
    /// The latest years, back to that of the first payslip.
    pub years: Vec<i32>,
    pub next_pay_day: Option<NaiveDate>,
    /// Net pay in the payslip's currency, for the twelve months up to it.
    pub months: Vec<MonthlyNet>,
    /// The payslips of `year`, newest first.
    pub history: Vec<PayslipSummary>,
    pub paging: Paging,
    pub tax_forms: Vec<TaxForm>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MonthlyNet {
    /// The first of the month.
    pub month: NaiveDate,
    pub net: Amount,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PayslipSummary {
    pub id: PayslipId,
    pub pay_date: NaiveDate,
    pub net: Amount,
    pub currency: Currency,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TaxForm {
    pub id: DocumentId,
    pub title: String,
    pub year: i32,
}

impl Payroll {
    fn columns(&self) -> Vec<chart::Span> {
        chart::columns(&self.months.iter().map(|month| month.net).collect::<Vec<_>>())
    }

    fn highest_month(&self) -> Amount {
        self.months.iter().map(|month| month.net).max().unwrap_or_default()
    }
}

impl View for Payroll {
    const NAME: &str = "payroll";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/payroll.json"))
    }

    fn text(&self) -> String {
        let latest =
            self.payslip.as_ref().map_or_else(|| format!("No payslip is released for {}.", self.year), View::text);
        let next = self.next_pay_day.map(|day| format!(" Next pay day: {}.", spelling::date(day)));
        latest + &next.unwrap_or_default()
    }
}
