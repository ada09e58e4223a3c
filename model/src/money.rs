use std::{borrow::Cow, fmt};

use rust_decimal::{Decimal, RoundingStrategy, prelude::ToPrimitive};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub const USD: Self = Self(iso_currency::Currency::USD);
    /// ISO 4217's code for "no currency", for a request that involves no money.
    pub const NONE: Self = Self(iso_currency::Currency::XXX);

    /// From a code in any case. Gold and the like have no minor unit, and nobody is paid in them.
    pub fn typed(code: &str) -> Option<Self> {
        iso_currency::Currency::from_code(&code.trim().to_uppercase()).filter(|it| it.exponent().is_some()).map(Self)
    }

    pub fn of_country(country: &str) -> Option<Self> {
        country.parse::<iso_currency::Country>().ok().map(|country| Self(country.into()))
    }

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn has_sign(self, sign: char) -> bool {
        self.0.symbol().symbol.contains(sign)
    }

    pub fn decimals(self) -> u32 {
        self.0.exponent().unwrap_or(0).into()
    }

    pub fn minor(self, minor: i64) -> Money {
        Money { minor, currency: self }
    }

    pub fn amount(self, minor: i64) -> Amount {
        self.minor(minor).amount()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code())
    }
}

impl PartialOrd for Currency {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Currency {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.code().cmp(other.code())
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = String::deserialize(deserializer)?;
        let unknown = || de::Error::custom(format!("{code:.8} is not a currency code in capitals, such as USD"));
        iso_currency::Currency::from_code(&code).map(Self).ok_or_else(unknown)
    }
}

/// An exact sum, in minor units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    pub minor: i64,
    pub currency: Currency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotMoney {
    TooManyDecimals,
    TooLarge,
}

impl Money {
    /// Bounds each line, and each total of a payslip or a claim. It is large enough for any currency's pay, and
    /// 900,000 such totals still add up within 64 bits.
    const LIMIT: u64 = 10_000_000_000_000;

    /// Refuses a fraction of a minor unit, which no payslip or receipt has.
    pub fn exact(major: Decimal, currency: Currency) -> Result<Self, NotMoney> {
        if major.scale() > currency.decimals() && major.normalize().scale() > currency.decimals() {
            return Err(NotMoney::TooManyDecimals);
        }
        Self::rounded(major, currency).ok_or(NotMoney::TooLarge)
    }

    /// Rounds half away from zero. `None` past the limit.
    pub fn rounded(major: Decimal, currency: Currency) -> Option<Self> {
        let mut major = major.round_dp_with_strategy(currency.decimals(), RoundingStrategy::MidpointAwayFromZero);
        major.rescale(currency.decimals());
        let minor = major.mantissa().to_i64().filter(|_| major.scale() == currency.decimals())?;
        Some(currency.minor(minor)).filter(|money| money.is_within_limit())
    }

    pub fn is_within_limit(self) -> bool {
        self.minor.unsigned_abs() < Self::LIMIT
    }

    pub fn major(self) -> Decimal {
        Decimal::new(self.minor, self.currency.decimals())
    }

    pub fn amount(self) -> Amount {
        Amount(self.major())
    }
}

/// Money on the wire: a decimal string in major units, with as many decimals as its currency has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Amount(Decimal);

impl Amount {
    pub fn decimal(self) -> Decimal {
        self.0
    }

    pub fn is_zero(self) -> bool {
        self.0.is_zero()
    }

    pub fn is_negative(self) -> bool {
        self.0 < Decimal::ZERO
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

macro_rules! described_as_strings {
    ($($type:ident),+) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string" })
            }
        }
    )+};
}

described_as_strings!(Amount, Currency);

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    #[test]
    fn money_survives_its_decimal_and_rounds_by_half_a_unit_at_most() {
        let currencies = ["JPY", "USD", "KWD"].map(|code| Currency::typed(code).unwrap()).to_vec();
        let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
        proptest!(config, |(currency in select(currencies), minor in -9_999_999_999..9_999_999_999i64)| {
            let money = currency.minor(minor);
            prop_assert_eq!(Money::exact(money.major(), currency), Ok(money));
            let finer = Decimal::new(minor, currency.decimals() + 1);
            let rounded = Money::rounded(finer, currency).unwrap();
            prop_assert!((rounded.minor * 10 - minor).abs() <= 5);
            prop_assert_eq!(Money::rounded(-finer, currency).unwrap().minor, -rounded.minor);
            prop_assert_eq!(Money::exact(finer, currency).is_ok(), minor % 10 == 0);
        });
    }
}
