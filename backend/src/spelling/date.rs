//! Dates as exports write them. A date has no time zone, so any time of day beside it is ignored.

use chrono::{DateTime, Datelike, Days, NaiveDate};
use portal_config::mapping::DateOrder;

const MONTHS: [&str; 12] = [
    "january januar",
    "february februar",
    "march marz maerz mrz",
    "april",
    "may mai",
    "june juni",
    "july juli",
    "august",
    "september",
    "october oktober",
    "november",
    "december dezember",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// What a cell can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A placeholder for no date.
    Blank,
    Plain(NaiveDate),
    /// Day and month are both numbers, and only this order makes a date of them.
    Proves(DateOrder, NaiveDate),
    Either {
        day_first: NaiveDate,
        month_first: NaiveDate,
    },
}

impl Reading {
    pub fn proved_order(self) -> Option<DateOrder> {
        if let Self::Proves(order, _) = self { Some(order) } else { None }
    }

    /// `None` if it is no date in that order, or needs an order and has none.
    pub fn in_order(self, order: Option<DateOrder>) -> Option<NaiveDate> {
        match self {
            Self::Blank => None,
            Self::Plain(date) => Some(date),
            Self::Proves(own, date) => order.is_none_or(|order| order == own).then_some(date),
            Self::Either { day_first, month_first } => {
                order.map(|order| if order == DateOrder::Dmy { day_first } else { month_first })
            }
        }
    }
}

/// Pay, a document or an expense dated outside these was mistyped or misread, as when 27-01-29 is taken for 1929.
pub const YEARS: std::ops::Range<i32> = 1990..2200;

/// A two-digit year is the latest that is not more than a year after `today`'s.
pub fn read(text: &str, today: NaiveDate) -> Option<Reading> {
    if super::is_placeholder(text) {
        return Some(Reading::Blank);
    }
    let lower = deunicode::deunicode(text).to_ascii_lowercase();
    let parts = parts(without_time(&lower));
    let year = |part: &str| match (part.len(), part.parse::<i32>().ok()?) {
        (4, year) => Some(year).filter(|year| (1900..2200).contains(year)),
        (2, year) => Some(today.year() + 1 - (today.year() + 1 - year).rem_euclid(100)),
        _ => None,
    };
    let date = |y: &str, month: u32, day: &str| NaiveDate::from_ymd_opt(year(y)?, month, day.parse().ok()?);
    let numeric = |y: &str, month: &str, day: &str| date(y, month.parse().ok()?, day);
    let plain = match parts[..] {
        // A column that was too narrow when it was saved, and no placeholder.
        [] if lower.contains('#') => None,
        [] | ["1899", "12", "30" | "31"] | ["1900", "01", "01"] | ["01" | "1", "01" | "1", "1900"] => {
            return Some(Reading::Blank);
        }
        ["0000", "00", "00"] | ["9999", "12", "31"] | ["12", "31", "9999"] | ["31", "12", "9999"] => {
            return Some(Reading::Blank);
        }
        [digits] if digits.len() == 8 => numeric(&digits[..4], &digits[4..6], &digits[6..]),
        [days] | [days, _] if days.len() == 5 && !lower.contains(['-', '/', ' ']) => from_serial(days.parse().ok()?),
        [y, month, day] if y.len() == 4 && month_number(y).is_none() => {
            date(y, month.parse().ok().or(month_number(month))?, day)
        }
        [month, day, y] | [day, month, y] if month_number(month).is_some() => date(y, month_number(month)?, day),
        [one, other, y] => {
            return match (numeric(y, other, one), numeric(y, one, other)) {
                (Some(day_first), Some(month_first)) if day_first == month_first => Some(Reading::Plain(day_first)),
                (Some(day_first), Some(month_first)) => Some(Reading::Either { day_first, month_first }),
                (Some(day_first), None) => Some(Reading::Proves(DateOrder::Dmy, day_first)),
                (None, month_first) => month_first.map(|date| Reading::Proves(DateOrder::Mdy, date)),
            };
        }
        _ => None,
    };
    plain.map(Reading::Plain)
}

/// The first day of a month that is written without a day, as in `2026-10`, `10/2026`, `202610` or `Oct-26`.
pub fn month(text: &str) -> Option<NaiveDate> {
    let lower = deunicode::deunicode(text).to_ascii_lowercase();
    let first = |year: &str, month: &str| {
        let year = Some(year.parse().ok()?).filter(|year| YEARS.contains(year))?;
        NaiveDate::from_ymd_opt(year, month.parse().ok().or(month_number(month))?, 1)
    };
    match parts(&lower)[..] {
        [digits] if digits.len() == 6 => first(&digits[..4], &digits[4..]),
        [name, year] if year.len() == 2 && month_number(name).is_some() => first(&format!("20{year}"), name),
        [one, other] => first(one, other).or(first(other, one)),
        _ => None,
    }
}

/// The stretches of up to three words in `sentence` that `is_wanted`, without the punctuation around them.
pub fn found_in(sentence: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = sentence;
    while !rest.is_empty() {
        let ends: Vec<_> = rest.match_indices(' ').map(|(at, _)| at).chain([rest.len()]).take(3).collect();
        let stretch = |end: usize| rest[..end].trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_plain_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let end = ends.iter().copied().find(|end| !is_plain_number(stretch(*end)) && is_wanted(stretch(*end)));
        found.extend(end.map(stretch));
        rest = rest[end.unwrap_or(ends[0])..].trim_start();
    }
    found
}

/// Whether `text` is a date in some order of day and month. A placeholder is none.
pub fn is_date(text: &str) -> bool {
    !matches!(read(text, DateTime::UNIX_EPOCH.date_naive()), None | Some(Reading::Blank))
}

/// Spreadsheets count days from the end of 1899.
fn from_serial(days: u64) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days)).filter(|date| date.year() < 2100)
}

fn without_time(text: &str) -> &str {
    let Some(colon) = text.find(':') else { return text };
    text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix(['t', ' ']).unwrap_or(text)
}

/// Runs of digits or of letters, without weekdays and the `st` of `1st`.
fn parts(text: &str) -> Vec<&str> {
    let runs = text.as_bytes().chunk_by(|one, next| {
        (one.is_ascii_digit(), one.is_ascii_alphabetic()) == (next.is_ascii_digit(), next.is_ascii_alphabetic())
    });
    let is_filler = |part: &str| ["st", "nd", "rd", "th", "of"].contains(&part) || starts_a_word(WEEKDAYS, part);
    runs.filter(|run| run[0].is_ascii_alphanumeric())
        .filter_map(|run| str::from_utf8(run).ok())
        .filter(|part| !is_filler(part))
        .collect()
}

fn starts_a_word(words: &str, part: &str) -> bool {
    part.len() >= 3 && words.split(' ').any(|word| word.starts_with(part))
}

/// Whether a lower-case word is a month's name, or has a digit.
pub fn may_be_part(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit()) || month_number(word).is_some()
}

pub fn month_number(name: &str) -> Option<u32> {
    (1..).zip(MONTHS).find(|(_, names)| starts_a_word(names, name)).map(|(number, _)| number)
}
