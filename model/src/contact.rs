//! Whom to ask about what the portal cannot do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

named_enum! {
    Matter {
        PayrollQuery = "payroll_query",
        BankDetails = "bank_details",
        TaxWithholding = "tax_withholding",
        Benefits = "benefits",
        BookingLeave = "booking_leave",
        ConfidentialSupport = "confidential_support",
        ItSupport = "it_support",
        AnythingElse = "anything_else",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Contact {
    pub topic: Matter,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}
