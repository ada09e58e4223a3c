use serde::{Deserialize, Serialize};

use crate::{Money, RequestId};

/// What a claimant and an approver should look at twice. A flag stops nothing, and holds no text that a person typed.
///
/// Lines are counted from 1. Approvers read flags, so none gives an amount from a payslip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Flag {
    OverLimit {
        line: usize,
        limit: Money,
        category: String,
    },
    /// An allowance in another currency, converted at the claimant's own figure.
    ConvertedAllowance {
        line: usize,
    },
    MealWithPerDiem {
        line: usize,
    },
    InFuture {
        line: usize,
    },
    Late {
        line: usize,
        days: u16,
    },
    RepeatsClaim {
        line: usize,
        claim: RequestId,
    },
    RepeatsLine {
        line: usize,
        other: usize,
    },
    OverLodgingCap {
        spent: Money,
        cap: Money,
    },
    /// `attached` counts the receipts that belong to no line.
    NeedsReceipts {
        lines: Vec<usize>,
        attached: usize,
    },
    SharedReceipt {
        claim: RequestId,
    },
    TripNotApproved {
        trip: RequestId,
    },
    AwaitsRate {
        line: usize,
    },
    /// Priced by a scheme that the claimant named, and that is another country's.
    OtherCountrysScheme {
        line: usize,
    },
    /// Its rate of exchange is this many percent above or below the European Central Bank's.
    OffReferenceRate {
        line: usize,
        percent: i64,
    },
    RatesDisagree {
        line: usize,
        other: usize,
    },
    PayslipTakenBack,
    PayslipPaysUnapproved,
    PayslipPaysEarly,
    PayslipInOtherCurrency,
    PayslipPaysLess,
    PayslipPaysMore,
}
