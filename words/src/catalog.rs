use std::{borrow::Cow, sync::OnceLock};

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};

use crate::Phrase;

pub const ENGLISH: &str = "en";
/// English with accents on its letters. Whatever a page shows without them did not come from a message.
pub const PSEUDO_LOCALE: &str = "en-XA";

struct Language {
    bundle: FluentBundle<FluentResource>,
    /// What each message came to, for those whose text no number can change. In the order of the keys.
    templates: Vec<OnceLock<String>>,
}

/// One crate's messages in each of its languages. The build script writes it.
pub struct Catalog {
    sources: &'static [(&'static str, &'static str)],
    keys: &'static [&'static str],
    /// A language is parsed when it is first needed. The last place is the pseudo-locale's.
    bundles: OnceLock<Vec<OnceLock<Language>>>,
}

impl Catalog {
    pub const fn new(sources: &'static [(&'static str, &'static str)], keys: &'static [&'static str]) -> Self {
        Self { sources, keys, bundles: OnceLock::new() }
    }

    /// The message whose key is at `index` in [`Catalog::keys`].
    pub fn phrase(&'static self, index: usize, arguments: Vec<(&'static str, Phrase)>) -> Phrase {
        Phrase::message(self, index, arguments)
    }

    pub fn keys(&self) -> &'static [&'static str] {
        self.keys
    }

    pub fn languages(&self) -> impl Iterator<Item = &'static str> {
        self.sources.iter().map(|(language, _)| *language)
    }

    /// Whether there are words for a locale such as `de-AT`. Any other gets English.
    pub fn speaks(&self, locale: &str) -> bool {
        self.position_of(locale).is_some()
    }

    fn position_of(&self, locale: &str) -> Option<usize> {
        let language = locale.split(['-', '_']).next()?;
        self.languages().position(|known| known.eq_ignore_ascii_case(language))
    }

    fn language(&self, locale: &str) -> &Language {
        let position = self.position_of(locale).or(self.position_of(ENGLISH)).expect("the build script needs English");
        let is_pseudo = locale.eq_ignore_ascii_case(PSEUDO_LOCALE);
        let bundles = self.bundles.get_or_init(|| (0..=self.sources.len()).map(|_| OnceLock::new()).collect());
        bundles[if is_pseudo { self.sources.len() } else { position }].get_or_init(|| {
            let (language, source) = self.sources[position];
            let mut bundle = FluentBundle::new_concurrent(language.parse().into_iter().collect());
            // The invisible direction marks would show as boxes in a PDF, and get in the way of a search.
            bundle.set_use_isolating(false);
            bundle.set_transform(is_pseudo.then_some(accented));
            bundle.add_resource_overriding(FluentResource::try_new(source.into()).expect("the build script parsed it"));
            Language { bundle, templates: self.keys.iter().map(|_| OnceLock::new()).collect() }
        })
    }

    /// `arguments` must be the same each time for one message, unless `has_number` is set.
    pub(crate) fn format(
        &self,
        locale: &str,
        index: usize,
        has_number: bool,
        arguments: impl Fn() -> FluentArgs<'static>,
    ) -> Cow<'_, str> {
        let key = self.keys[index];
        let Language { bundle, templates } = self.language(locale);
        let format = || match bundle.get_message(key).and_then(|message| message.value()) {
            Some(pattern) => bundle.format_pattern(pattern, Some(&arguments()), &mut Vec::new()).into_owned(),
            None => key.into(),
        };
        if has_number { format().into() } else { templates[index].get_or_init(format).into() }
    }
}

fn accented(text: &str) -> Cow<'_, str> {
    const LETTERS: &str = "áƀçðéƒĝĥíĵķĺɱñóþǫŕšţúṽŵẋýž";
    let accent = |letter: char| match letter.to_ascii_lowercase() {
        lower @ 'a'..='z' => LETTERS.chars().nth(lower as usize - 'a' as usize).unwrap_or(letter),
        _ => letter,
    };
    text.chars().map(accent).collect()
}
