//! Amounts as exports write them: `$1,234.56`, `1.234,56 €`, `($991.10)`, `991.10-`, `1'234.56`, `1,23,456.00`.

use portal_config::mapping::DecimalMark;
use portal_model::Currency;
use rust_decimal::Decimal;

const SPACERS: [char; 6] = [' ', '\'', '’', '\u{a0}', '\u{202f}', '\u{2009}'];
const MINUSES: [char; 4] = ['-', '−', '–', '—'];
const CURRENCY_SIGNS: [char; 10] = ['$', '€', '£', '¥', '₹', '₩', '₪', '₱', '₺', '₦'];
const MOST_DIGITS: usize = 24;

/// What stands before the digits, the digits with their marks, and what stands after.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let first = text.find(|letter: char| letter.is_ascii_digit())?;
    // The point of `.50` is a decimal mark, and that of `Rs.50` is not.
    let has_mark = text[..first].strip_suffix(['.', ',']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
    let start = first - usize::from(has_mark);
    let end = text.rfind(|letter: char| letter.is_ascii_digit())? + 1;
    Some((&text[..start], &text[start..end], &text[end..]))
}

/// The decimal mark that this cell proves its column to have, if it proves one.
pub fn evidence(text: &str) -> Option<DecimalMark> {
    let (_, digits, _) = split(text)?;
    let last = digits.rfind(['.', ','])?;
    let (this, other) = match digits.as_bytes()[last] {
        b'.' => (DecimalMark::Point, DecimalMark::Comma),
        _ => (DecimalMark::Comma, DecimalMark::Point),
    };
    let before = &digits[..last];
    let after = &digits[last + 1..];
    let could_group = after.len() == 3 && (1..=3).contains(&before.len()) && !before.starts_with('0');
    if before.contains(&digits[last..=last]) { Some(other) } else { (!could_group).then_some(this) }
}

/// `1,234` and `1.234` can be read both ways.
pub fn is_ambiguous(text: &str) -> bool {
    split(text).is_some_and(|(_, digits, _)| digits.contains(['.', ','])) && evidence(text).is_none()
}

/// Without reading it, and so also true of some words.
pub fn is_nonzero(text: &str) -> bool {
    text.bytes().any(|byte| (b'1'..=b'9').contains(&byte))
}

/// With whichever decimal mark the cell shows, or else a point. Good enough to tell numbers from words.
pub fn loosely(text: &str) -> Option<Decimal> {
    parse(text, evidence(text).unwrap_or(DecimalMark::Point)).or_else(|| scientific(text))
}

pub fn parse(text: &str, mark: DecimalMark) -> Option<Decimal> {
    let Some((before, digits, after)) = split(text) else {
        // Accounting formats show zero as a dash.
        return (text.contains(MINUSES) && is_decoration(text)).then_some(Decimal::ZERO);
    };
    let mut is_negative = false;
    if !before.is_empty() || !after.is_empty() {
        let minuses = before.matches(MINUSES).count() + after.matches(MINUSES).count();
        let is_bracketed = before.contains('(');
        if !is_decoration(before) || !is_decoration(after) || is_bracketed != after.contains(')') || minuses > 1 {
            return None;
        }
        is_negative = is_bracketed || minuses == 1;
    }
    let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let mut groups = whole.rsplit(|letter| letter == grouping || SPACERS.contains(&letter)).enumerate().peekable();
    while let Some((at, group)) = groups.next() {
        // The last group has three digits, and India's earlier ones have two.
        let fits = match (at, groups.peek()) {
            (0, None) => true,
            (0, Some(_)) => group.len() == 3,
            (_, Some(_)) => (2..=3).contains(&group.len()),
            (_, None) => (1..=3).contains(&group.len()),
        };
        if !fits || !group.bytes().all(|digit| digit.is_ascii_digit()) {
            return None;
        }
    }
    if !fraction.bytes().all(|digit| digit.is_ascii_digit()) || digits.len() > MOST_DIGITS {
        return None;
    }
    let mantissa = digits.bytes().filter(u8::is_ascii_digit).fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
    Decimal::try_from_i128_with_scale(if is_negative { -mantissa } else { mantissa }, fraction.len() as u32).ok()
}

/// The digits before the `E` of `1.25E+03`, and the exponent.
fn split_exponent(text: &str) -> Option<(Decimal, i32)> {
    let (digits, exponent) = text.split_once(['E', 'e'])?;
    Some((Decimal::from_str_exact(&digits.replace(',', ".")).ok()?, exponent.parse::<i8>().ok()?.into()))
}

pub fn is_scientific(text: &str) -> bool {
    split_exponent(text).is_some()
}

/// `1.2345E+03`, if its digits reach the units. `1.23E+11` is what a spreadsheet has left of a longer number.
pub fn scientific(text: &str) -> Option<Decimal> {
    let (digits, exponent) = split_exponent(text)?;
    Decimal::try_from_i128_with_scale(digits.mantissa(), (digits.scale() as i32 - exponent).try_into().ok()?).ok()
}

fn is_decoration(text: &str) -> bool {
    let is_mark = |letter: char| {
        "()+".contains(letter) || [&SPACERS[..], &MINUSES, &CURRENCY_SIGNS].iter().any(|marks| marks.contains(&letter))
    };
    let letters = text.trim_matches(is_mark);
    letters.is_empty()
        || Currency::typed(letters).is_some()
        || ["US", "kr", "kr.", "zł", "Fr.", "Rs", "Rs."].contains(&letters)
}

/// The currency that a sign or code beside the digits can only mean.
pub fn currency_shown(text: &str) -> Option<Currency> {
    let (before, _, after) = split(text)?;
    [before, after].into_iter().find_map(|beside| {
        currency_named(beside.trim_matches(|letter: char| !letter.is_alphabetic() && !CURRENCY_SIGNS.contains(&letter)))
    })
}

/// From a code in capitals, or from a sign that one currency alone has.
pub fn currency_named(mark: &str) -> Option<Currency> {
    let code = match mark {
        "€" => "EUR",
        "£" => "GBP",
        "₹" => "INR",
        code => code,
    };
    Currency::typed(code).filter(|_| code == code.to_uppercase())
}

/// A currency sign or code beside the digits that cannot be `currency`'s.
pub fn contradicting_sign(text: &str, currency: Currency) -> Option<String> {
    let (before, _, after) = split(text)?;
    [before, after].into_iter().filter(|beside| !beside.is_empty()).find_map(|beside| {
        let code = Currency::typed(beside.trim_matches(|letter: char| !letter.is_alphabetic()));
        let sign = beside.chars().find(|letter| CURRENCY_SIGNS.contains(letter));
        let wrong_sign = sign.filter(|sign| !currency.has_sign(*sign)).map(String::from);
        code.filter(|code| *code != currency).map(|code| code.code().to_owned()).or(wrong_sign)
    })
}
