use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

named_enum! {
    LedgerFormat {
        Csv = "csv",
        Datev = "datev",
        Xero = "xero",
        Quickbooks = "quickbooks",
        Payroll = "payroll",
        Receipts = "receipts",
    }
}

/// Where one employer's expenses are posted. Each account is a number or a name, as its ledger wants it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Accounts {
    pub by_category: BTreeMap<String, String>,
    /// What is owed to employees.
    pub payable: Option<String>,
    pub input_vat: Option<String>,
    /// By rate: DATEV's key, or Xero's name for it.
    pub tax_codes: BTreeMap<String, String>,
    /// Xero's name for no tax.
    pub no_tax: Option<String>,
    pub datev_adviser: Option<String>,
    pub datev_client: Option<String>,
    /// From 1. January by default.
    pub first_month: Option<u32>,
}
