use chrono::{Datelike, NaiveDate};

/// The day on which a country's personal tax year starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TaxCalendar {
    month: u32,
    day: u32,
}

impl TaxCalendar {
    /// Where the country is unknown, the currency that a person is paid in stands for it.
    pub fn of(country: Option<&str>, currency: &str) -> Self {
        // A national currency's code starts with its country's.
        let (month, day) = match country.or(currency.get(..2)).unwrap_or_default() {
            "GB" => (4, 6),
            "ZA" => (3, 1),
            "IN" | "NZ" | "HK" => (4, 1),
            "AU" | "PK" | "BD" => (7, 1),
            _ => (1, 1),
        };
        Self { month, day }
    }

    /// A tax year goes by the calendar year in which it starts.
    pub fn year_of(self, date: NaiveDate) -> i32 {
        date.year() - i32::from((date.month(), date.day()) < (self.month, self.day))
    }

    pub fn start(self, year: i32) -> NaiveDate {
        NaiveDate::from_ymd_opt(year, self.month, self.day).unwrap_or(NaiveDate::MAX)
    }

    pub fn is_split(self) -> bool {
        self.month != 1
    }

    pub fn label(self, year: i32) -> String {
        portal_frontend::spelling::tax_year(year, self.is_split())
    }
}
