use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Amount, BatchNumber, Currency, LedgerFormat, Tally};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Paging;
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/repayments.html")]
pub struct Repayments {
    /// Approved claims that are in no batch yet.
    pub ready: Vec<ClaimTotal>,
    /// The same claims, as the batches that they would make.
    #[serde(default)]
    pub next_batches: Vec<NextBatch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_off: Option<NaiveDate>,
    /// Stands for exactly those claims, so that `create_batch` can refuse if they have changed.
    #[serde(default)]
    pub revision: Option<i64>,
    /// Newest first.
    pub batches: Vec<Batch>,
    pub paging: Paging,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ClaimTotal {
    pub claims: usize,
    pub total: Amount,
    pub currency: Currency,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    pub number: BatchNumber,
    pub created_on: NaiveDate,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub employer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_off: Option<NaiveDate>,
    pub paid_on: Option<NaiveDate>,
    pub totals: Vec<ClaimTotal>,
    /// The part of `totals` that payslips paid first, which the batch's file leaves out.
    pub paid_by_payslip: Vec<ClaimTotal>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NextBatch {
    /// Empty for people who have none.
    pub employer: String,
    #[serde(flatten)]
    pub total: ClaimTotal,
}

impl Repayments {
    fn cut_off_as_typed(&self) -> String {
        self.cut_off.map(|day| day.to_string()).unwrap_or_default()
    }

    /// The arguments of `find_expenses` that list a batch to come.
    fn search_for(&self, batch: &NextBatch) -> [(&'static str, serde_json::Value); 4] {
        [
            ("status", "approved".into()),
            ("employer", batch.employer.as_str().into()),
            ("currency", batch.total.currency.code().into()),
            ("cut_off", serde_json::json!(self.cut_off)),
        ]
    }
}

impl From<&Tally> for ClaimTotal {
    fn from(tally: &Tally) -> Self {
        Self { claims: tally.count, total: tally.total.amount(), currency: tally.total.currency }
    }
}

impl Worded for ClaimTotal {
    fn words(&self) -> Phrase {
        t::total_in_claims(spelling::money(self.total, self.currency), t::count_claims(self.claims))
    }
}

impl Worded for [ClaimTotal] {
    fn words(&self) -> Phrase {
        Phrase::joined(self.iter().map(Worded::words), ", ")
    }
}

impl View for Repayments {
    const NAME: &str = "repayments";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/repayments.json"))
    }

    fn text(&self) -> String {
        let ready: Vec<_> = self.ready.iter().map(|total| total.words().to_string()).collect();
        let unpaid = self.batches.iter().filter(|batch| batch.paid_on.is_none()).count();
        let ready = if ready.is_empty() { "nothing".into() } else { ready.join(", ") };
        format!("Approved and ready to export: {ready}. Batches on this page not yet marked paid: {unpaid}.")
    }
}
