//! The ways in which people and other programs write the same number, date, name or country.

mod countries;
pub mod date;
pub mod number;
pub mod search;

pub use countries::{country, country_name};
use sha2::{Digest, Sha256};

/// Lower-case ASCII words with single spaces, so that case, accents and punctuation do not matter.
pub fn words(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_ascii_lowercase().replace('\'', "");
    plain
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Like [`words`], and spacing does not matter either. `Employee #` is `Employee No`, and not `Employee`.
pub fn key(text: &str) -> String {
    words(&text.replace('#', "no")).replace(' ', "")
}

/// `NetPay` as `Net Pay`.
pub fn split_at_capitals(name: &str) -> String {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(letter);
    }
    spaced
}

/// Whether `phrase` stands in `text` as whole words, where single spaces part the words of both.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    format!(" {text} ").contains(&format!(" {phrase} "))
}

/// What exports write for no value. `NA` is not one, since it is Namibia's code.
pub fn is_placeholder(text: &str) -> bool {
    ["", "-", "--", "n/a", "null", "none"].iter().any(|it| text.eq_ignore_ascii_case(it))
}

/// One address, and nothing beside it.
pub fn is_email(text: &str) -> bool {
    let parts = text.split_once('@');
    parts.is_some_and(|(user, domain)| !user.is_empty() && !domain.is_empty() && !domain.contains('@'))
        && !text.contains(|letter: char| letter.is_whitespace() || ",;<".contains(letter))
}

pub fn is_name_suffix(part: &str) -> bool {
    ["jr", "sr", "ii", "iii", "iv", "phd", "md"].contains(&key(part).as_str())
}

/// `Aldane, Mina` as `Mina Aldane`.
pub fn given_name_first(name: &str) -> String {
    match name.split_once(',') {
        Some((family, given)) if !is_name_suffix(given) && !given.contains(',') => {
            format!("{} {}", given.trim(), family.trim()).trim().into()
        }
        _ => name.into(),
    }
}

/// A number that stands for `content`. Its 48 bits fit a JavaScript number.
pub fn revision_of(content: impl AsRef<[u8]>) -> i64 {
    Sha256::digest(content)[..6].iter().fold(0, |number, byte| number << 8 | i64::from(*byte))
}

/// SHA-256, in hexadecimal.
pub fn digest(content: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(content))
}

pub fn hex(bytes: &[u8]) -> String {
    let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

/// Of a name such as `Sick (hours)`.
pub fn unit_in(name: &str) -> Option<&'static str> {
    words(&split_at_capitals(name)).rsplit(' ').find_map(|word| match word {
        "hours" | "hour" | "hrs" | "stunden" | "stunde" | "std" | "heures" | "horas" => Some("hours"),
        "days" | "day" | "tage" | "tag" | "jours" | "dias" => Some("days"),
        _ => None,
    })
}

/// One spelling for each unit of leave.
pub fn unit(text: &str) -> String {
    unit_in(text).map_or_else(|| text.to_lowercase(), String::from)
}
