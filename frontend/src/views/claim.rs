//! The part of a request's view that only a claim has.

use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{Amount, BatchNumber, PayslipId, ReceiptId, RequestId, Working};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{entered::Entered, is_false, worded_or};
use crate::{TypedText, Worded, words as t};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub trip_id: Option<RequestId>,
    pub lines: Vec<ClaimLine>,
    pub receipts: Vec<Receipt>,
    /// The payslip that paid it, for its owner.
    pub payslip_id: Option<PayslipId>,
    /// The categories that a new line may have, while the claim can be edited.
    pub categories: Vec<String>,
    pub distance_unit: String,
    /// The unpaid batch that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<BatchNumber>,
    /// Those of the claimant's country that a line must name, such as that for a motorcycle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_mileage_schemes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ClaimLine {
    pub date: NaiveDate,
    pub category: String,
    pub description: TypedText,
    /// In the claim's currency.
    pub total: Amount,
    /// It counts as nothing until finance has entered its rate.
    #[serde(default, skip_serializing_if = "is_false")]
    pub awaits_rate: bool,
    /// Within `total`. Foreign VAT is not given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vat: Option<Amount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_center: Option<TypedText>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attendees: Option<TypedText>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reduced: Option<Reduced>,
    pub working: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub working_facts: Vec<Working>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub per_diem: Option<PerDiemName>,
    /// The line's other arguments to `save_claim`, while the claim can be edited.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub entered: serde_json::Map<String, serde_json::Value>,
}

/// An approver must see the place that was priced, whatever the claimant calls the line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PerDiemName {
    pub note: Option<TypedText>,
    /// `None` at the standard rate.
    pub place: Option<TypedText>,
}

impl Worded for PerDiemName {
    fn words(&self) -> Phrase {
        let note = self.note.as_ref().map_or_else(t::category_per_diem, Phrase::verbatim);
        Phrase::joined([note, self.place.as_ref().map_or_else(t::standard_rate, Phrase::verbatim)], ", ")
    }
}

impl ClaimLine {
    pub(super) fn name(&self) -> Phrase {
        worded_or(self.per_diem.as_ref().map(Worded::words), &self.description)
    }

    pub(super) fn worked_out(&self) -> Option<Phrase> {
        let fact = (!self.working_facts.is_empty()).then(|| self.working_facts.words());
        self.working.as_ref().map(|english| worded_or(fact, english))
    }

    pub(super) fn form(&self) -> Entered<'_> {
        Entered(Some(&self.entered))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Reduced {
    /// What the line came to before.
    pub claimed: Amount,
    pub reason: TypedText,
}

impl Claim {
    /// With `None`, those that are for no line.
    pub(super) fn receipts_for(&self, line: Option<usize>) -> Vec<&Receipt> {
        self.receipts.iter().filter(|receipt| receipt.line == line).collect()
    }

    pub(super) fn offers(&self, category: &str) -> bool {
        self.categories.iter().any(|offered| offered == category)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub id: ReceiptId,
    pub name: TypedText,
    /// The line that it is for, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Receipt {
    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.name.to_string().rsplit('.').next() == Some(extension)
    }
}
