use serde::{Deserialize, Serialize};

use crate::{BatchNumber, EmployeeId, Flag, Money, RequestId};

/// Stands as the description of the one earning on a payslip whose file gives nothing but a gross.
pub const GROSS_ONLY_LINE: &str = "Gross pay";
/// The description of the line that takes up the cents by which rounded lines miss the provider's totals.
pub const ROUNDING_LINE: &str = "Rounding";
/// The description of what a provider's total holds beyond the lines that its file lists.
pub const UNLISTED_LINE: &str = "Not itemised";

named_enum! {
    LineKind {
        Earning = "earning",
        NonCash = "non-cash",
        Tax = "tax",
        Deduction = "deduction",
        Reimbursement = "reimbursement",
        Employer = "employer",
    }
}

named_enum! {
    RunKind {
        Regular = "regular",
        OffCycle = "off_cycle",
        /// Year-to-date figures from before the first imported payslip. It counts in totals and is shown as no payslip.
        Opening = "opening",
    }
}

named_enum! {
    RunStatus { Draft = "draft", Released = "released", Superseded = "superseded", Withdrawn = "withdrawn" }
}

/// How many payslips or claims there are in one currency, and what they come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub count: usize,
    pub total: Money,
}

/// What payroll should look at in the claims that a run names, once it is released or withdrawn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RunNote {
    NotTheirClaim { employee: EmployeeId, claim: RequestId },
    Flagged { claim: RequestId, flag: Flag },
    AlsoInBatch { batch: BatchNumber, claims: usize },
}

named_enum! {
    DocumentKind { Letter = "letter", Other = "document", TaxForm = "tax_form", Payslip = "payslip" }
}
