//! How an amount was arrived at.

use chrono::NaiveTime;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{DistanceUnit, Meal, MealSource, Money};

/// One step in working out a claim's line. A conversion comes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Working {
    /// The distance that falls in each band, and that band's rate.
    Mileage {
        unit: DistanceUnit,
        stretches: Vec<(Decimal, Decimal)>,
    },
    /// The times of leaving and return where they were given, and runs of days with one allowance.
    PerDiem {
        times: Option<(NaiveTime, NaiveTime)>,
        days: Vec<(usize, Decimal)>,
    },
    AsCharged {
        foreign: Money,
    },
    TimesRate {
        foreign: Money,
        rate: Decimal,
    },
    DividedByRate {
        foreign: Money,
        rate: Decimal,
    },
}

/// How one day of a journey came to its meal allowance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum DayWorking {
    TooShort {
        hours: u8,
    },
    /// A journey past midnight with no overnight stay counts on one of its two dates.
    CountedWithOtherDay,
    Paid {
        part: DayPart,
        base: Decimal,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        meals: Vec<MealWorking>,
        /// Set where the deductions would have gone below it.
        #[serde(skip_serializing_if = "Option::is_none")]
        floor: Option<Decimal>,
    },
}

named_enum! {
    DayPart { DayTrip = "day_trip", First = "first", Full = "full", Last = "last" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MealWorking {
    pub meal: Meal,
    pub source: MealSource,
    /// `None` where the scheme does not deduct a meal from this source.
    pub deducted: Option<Decimal>,
}
