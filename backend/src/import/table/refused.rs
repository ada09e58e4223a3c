//! Tells government ids and bank numbers, by their header or by their shape.

use portal_config::mapping::PRESETS;

use crate::spelling;

pub fn is_refused<'a>(header: &str, values: impl Iterator<Item = &'a str>) -> bool {
    let words = spelling::words(&header.replace('#', " no"));
    let key = spelling::key(&words);
    let is_named_so = |word: &String| spelling::has_phrase(&words, word) || key == word.replace(' ', "");
    // In a pay file, the same header stands over a tax.
    let is_bare_ssn =
        |value: &str| key == "socialsecurity" && value.len() == 9 && value.bytes().all(|byte| byte.is_ascii_digit());
    PRESETS.refused_words.iter().any(is_named_so)
        || values.filter(|value| value.len() <= 42).any(|value| has_such_a_shape(value) || is_bare_ssn(value))
}

/// A US social security number, a UK national insurance number, or an IBAN.
fn has_such_a_shape(value: &str) -> bool {
    let class = |letter: char| match letter {
        '0'..='9' => '9',
        'A'..='Z' => 'A',
        other => other,
    };
    let shape: String = value.chars().filter(|letter| *letter != ' ').map(class).collect();
    let is_iban = shape.starts_with("AA99") && shape.len() >= 15 && shape.chars().all(|it| it == '9' || it == 'A');
    is_iban || ["999-99-9999", "AA999999A"].contains(&shape.as_str())
}
