//! The ways in which people and other programs write the same number, date, name or country.

pub mod date;
pub mod number;
pub mod search;

use std::{collections::HashMap, sync::LazyLock};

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

/// The two-letter code of a country written as a code or a name.
pub fn country(text: &str) -> Option<&'static str> {
    static CODES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let everyday = [
            ("GB", "UK,United Kingdom,Great Britain,England,Scotland,Wales,Northern Ireland"),
            ("US", "United States"),
            ("DE", "Deutschland"),
            ("AT", "Österreich"),
            ("CH", "Schweiz"),
            ("CZ", "Czechia,Czech Republic"),
            ("KR", "South Korea"),
            ("TW", "Taiwan"),
            ("VN", "Vietnam"),
            ("TR", "Türkiye"),
            ("NL", "The Netherlands"),
            ("AE", "UAE"),
            ("BO", "Bolivia"),
            ("CI", "Ivory Coast"),
            ("IR", "Iran"),
            ("MD", "Moldova"),
            ("MK", "North Macedonia"),
            ("RU", "Russia"),
            ("TZ", "Tanzania"),
            ("VE", "Venezuela"),
        ];
        let everyday =
            everyday.into_iter().flat_map(|(code, names)| names.split(',').map(move |name| (key(name), code)));
        let official = iso_country::data::all()
            .into_iter()
            .flat_map(|it| [it.alpha2, it.alpha3, it.name].map(|name| (key(name), it.alpha2)));
        official.chain(everyday).collect()
    });
    CODES.get(&key(text)).copied()
}

/// SHA-256, in hexadecimal.
pub fn digest(content: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(content))
}

pub fn hex(bytes: &[u8]) -> String {
    let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}
