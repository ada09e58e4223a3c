//! Amounts, numbers and dates in the reader's language. As markup, a browser respells them for its exact locale.
//!
//! Their text holds nothing that anyone typed, so it needs no escaping.

use chrono::{Datelike, NaiveDate};
use mcp_app_words::{Phrase, Spelling};
use portal_model::{Amount, Currency, Money};
use rust_decimal::Decimal;

use crate::words as t;

/// A value behind any number of references, as a template's loops and patterns lend it.
pub trait Lent<T> {
    fn get(&self) -> T;
}

impl<T, L: Lent<T>> Lent<T> for &L {
    fn get(&self) -> T {
        (**self).get()
    }
}

macro_rules! lent {
    ($($type:ty),*) => {$(
        impl Lent<$type> for $type {
            fn get(&self) -> $type {
                *self
            }
        }
    )*};
}

lent!(Amount, Currency, Money, Decimal, NaiveDate);

/// As in `$3,094.00` or `CHF 80.00`.
pub fn money(amount: impl Lent<Amount>, currency: impl Lent<Currency>) -> Phrase {
    Phrase::spelt(SpeltMoney { amount: amount.get(), currency: currency.get(), shows_plus: false })
}

/// Like [`money`], with a plus before a rise.
pub fn change(amount: impl Lent<Amount>, currency: impl Lent<Currency>) -> Phrase {
    Phrase::spelt(SpeltMoney { amount: amount.get(), currency: currency.get(), shows_plus: true })
}

pub fn sum(sum: impl Lent<Money>) -> Phrase {
    money(sum.get().amount(), sum.get().currency)
}

/// With its own decimals, and no mark between thousands.
pub fn number(number: impl Lent<Decimal>) -> Phrase {
    Phrase::spelt(SpeltNumber(number.get()))
}

pub fn date(date: impl Lent<NaiveDate>) -> Phrase {
    Phrase::spelt(SpeltDate(date.get(), DateStyle::Date))
}

/// Without its year.
pub fn day(date: impl Lent<NaiveDate>) -> Phrase {
    Phrase::spelt(SpeltDate(date.get(), DateStyle::Day))
}

pub fn weekday(date: impl Lent<NaiveDate>) -> Phrase {
    Phrase::spelt(SpeltDate(date.get(), DateStyle::Weekday))
}

pub fn month(date: impl Lent<NaiveDate>) -> Phrase {
    Phrase::spelt(SpeltDate(date.get(), DateStyle::Month))
}

/// As in 2027, or 2026/27 for one that runs into the next calendar year.
pub fn tax_year(starts_in: i32, is_split: bool) -> String {
    if is_split { format!("{starts_in}/{:02}", (i64::from(starts_in) + 1) % 100) } else { starts_in.to_string() }
}

struct SpeltMoney {
    amount: Amount,
    currency: Currency,
    shows_plus: bool,
}

impl Spelling for SpeltMoney {
    fn text(&self, locale: &str) -> String {
        let digits = grouped(&self.amount.decimal().abs().to_string(), locale);
        let unsigned = match self.currency.code() {
            "USD" => t::amount_with_symbol("$", digits),
            "EUR" => t::amount_with_symbol("€", digits),
            "GBP" => t::amount_with_symbol("£", digits),
            "INR" => t::amount_with_symbol("₹", digits),
            code => t::amount_with_code(code, digits),
        };
        let sign = match () {
            () if self.amount.is_negative() => "-",
            () if self.shows_plus && !self.amount.is_zero() => "+",
            () => "",
        };
        [sign, &unsigned.text(locale)].concat()
    }

    fn html(&self, locale: &str) -> String {
        let Self { amount, currency, shows_plus } = self;
        let sign = if *shows_plus { r#" data-sign="yes""# } else { "" };
        format!(r#"<data value="{amount}" data-currency="{currency}"{sign}>{}</data>"#, self.text(locale))
    }
}

/// The marks between thousands and before decimals.
fn marks(locale: &str) -> (char, char) {
    let example = t::number_example().text(locale);
    let mut marks = example.chars().filter(|letter| !letter.is_ascii_digit());
    (marks.next().unwrap_or(','), marks.next().unwrap_or('.'))
}

fn grouped(digits: &str, locale: &str) -> String {
    let (group_mark, decimal_mark) = marks(locale);
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut text = String::with_capacity(2 * digits.len());
    for (at, digit) in digits.char_indices() {
        if at > 0 && at < whole && (whole - at).is_multiple_of(3) {
            text.push(group_mark);
        }
        text.push(if digit == '.' { decimal_mark } else { digit });
    }
    text
}

struct SpeltNumber(Decimal);

impl Spelling for SpeltNumber {
    fn text(&self, locale: &str) -> String {
        let (_, decimal_mark) = marks(locale);
        self.0.to_string().replace('.', &decimal_mark.to_string())
    }
}

#[derive(Clone, Copy)]
enum DateStyle {
    Date,
    Day,
    Weekday,
    Month,
}

struct SpeltDate(NaiveDate, DateStyle);

impl Spelling for SpeltDate {
    fn text(&self, locale: &str) -> String {
        let Self(date, style) = self;
        let nth = |names: Phrase, index: u32| names.text(locale).split(' ').nth(index as usize).map(String::from);
        let month = nth(t::month_names(), date.month0()).unwrap_or_default();
        let day = date.day().to_string();
        match style {
            DateStyle::Date => t::date_with_year(day, month, date.year().to_string()).text(locale),
            DateStyle::Day => t::date_without_year(day, month).text(locale),
            DateStyle::Weekday => {
                let weekday = nth(t::weekday_names(), date.weekday().num_days_from_monday()).unwrap_or_default();
                t::date_with_weekday(weekday, day, month).text(locale)
            }
            DateStyle::Month => month,
        }
    }

    fn html(&self, locale: &str) -> String {
        let style = match self.1 {
            DateStyle::Date => "date",
            DateStyle::Day => "day",
            DateStyle::Weekday => "weekday",
            DateStyle::Month => "month",
        };
        format!(r#"<time datetime="{}" data-style="{style}">{}</time>"#, self.0, self.text(locale))
    }
}
