//! Turns text into the stems that a search compares.

use std::{collections::HashSet, sync::LazyLock};

use frostem::{Algorithm, Stemmer};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    English,
    German,
}

const LONGEST_WORD: usize = 64;
const ENGLISH_STOP_WORDS: &str = "a about am an and any are as at be been being but by can could did do does doing for \
    from get got had has have he her him his how i if im in into is it its ive me much my of on or our she should so \
    some than that the their them then there these they this those to too was we were what whats when where which \
    who whom why will with would you your";
const GERMAN_STOP_WORDS: &str = "aber als am an auch auf aus bei bin bis da das dass dem den der des die diese dieser \
    du ein eine einem einen einer eines er es für gibt hab habe haben hat ich ihr ihre im in ist kann können mein meine \
    meinem meinen meiner mich mir mit muss nach noch oder sich sie sind so um und uns unsere vom von wann war warum was \
    wenn wer werden wie wir wird wo zu zum zur";

/// In lower case. An apostrophe joins, so that "what's" is one word.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let is_joining = |letter: char| matches!(letter, '\'' | '’' | '\u{ad}');
    let parts = text.split(move |letter: char| !letter.is_alphanumeric() && !is_joining(letter));
    parts
        .map(move |word| word.replace(is_joining, "").to_lowercase())
        .filter(|word| (1..=LONGEST_WORD).contains(&word.len()))
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::German];

    /// The one whose little words are commoner in `text`, if either's are.
    pub fn of<'a>(text: impl Iterator<Item = &'a str>) -> Option<Self> {
        let lead =
            |word: String| i32::from(Self::German.is_stop_word(&word)) - i32::from(Self::English.is_stop_word(&word));
        let lead: i32 = text.flat_map(words).take(2000).map(lead).sum();
        (lead != 0).then_some(if lead > 0 { Self::German } else { Self::English })
    }

    pub fn tag(self) -> &'static str {
        if self == Self::German { "de" } else { "en" }
    }

    pub fn is_stop_word(self, word: &str) -> bool {
        static SETS: LazyLock<[HashSet<&str>; 2]> =
            LazyLock::new(|| [ENGLISH_STOP_WORDS, GERMAN_STOP_WORDS].map(|words| words.split(' ').collect()));
        SETS[self as usize].contains(word)
    }

    /// `None` for a stop word.
    pub fn stem(self, word: &str) -> Option<String> {
        let algorithm = if self == Self::German { Algorithm::German } else { Algorithm::English };
        (!self.is_stop_word(word)).then(|| Stemmer::new(algorithm).stem(word).into_owned())
    }
}
