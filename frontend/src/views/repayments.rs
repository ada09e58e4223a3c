use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Amount, BatchNumber, Currency, Tally};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Paging;
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/repayments.html")]
pub struct Repayments {
    /// Approved claims that are in no batch yet.
    pub ready: Vec<ClaimTotal>,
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
    pub paid_on: Option<NaiveDate>,
    pub totals: Vec<ClaimTotal>,
    /// The part of `totals` that payslips paid first, which the batch's file leaves out.
    pub paid_by_payslip: Vec<ClaimTotal>,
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
