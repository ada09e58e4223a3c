//! How an amount was arrived at.

use chrono::{NaiveDate, NaiveTime};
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
    /// By the European Central Bank's rates of `day`: the amount, times `to`, divided by `from`.
    AtReferenceRate {
        foreign: Money,
        day: NaiveDate,
        from: Decimal,
        to: Decimal,
    },
    /// The rates of a journey abroad or with several stops, in the order in which they applied.
    RatesOf {
        places: Vec<RatePlace>,
    },
    AwaitsRate(MissingRate),
}

/// Whose rate a day took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum RatePlace {
    Domestic,
    Listed {
        name: String,
    },
    /// The place has no rate of its own.
    General {
        country: CountryName,
    },
    /// Nor has its country. With no `rate_of`, it takes the table's rate for all others.
    StandIn {
        rate_of: Option<CountryName>,
    },
    InFlight {
        rate_of: CountryName,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountryName {
    pub english: String,
    pub german: Option<String>,
}

/// A rate that somebody needs, and that finance is asked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MissingRate {
    /// Mileage or per diem.
    pub category: String,
    /// Or, for mileage in a country that has none, that country.
    pub scheme: String,
    /// Of a per diem abroad.
    pub country: Option<String>,
    /// Only a table of places can give it.
    pub needs_table: bool,
    pub day: NaiveDate,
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
    /// The whole hours away on that day, under a scheme that pays by them.
    ByHours {
        hours: u8,
        is_past_evening: bool,
    },
    /// Such a scheme pays only for a meal that was bought.
    AllMealsProvided,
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
