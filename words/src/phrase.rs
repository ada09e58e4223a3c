use std::{any::Any, fmt, sync::Arc};

use askama::{
    FastWritable, Values,
    filters::{self, HtmlSafe},
};
use fluent_bundle::FluentArgs;

use crate::{Catalog, ENGLISH};

/// Fluent gets a private-use character in place of each argument, and so never sees what a user typed.
const FIRST_PLACEHOLDER: u32 = 0xE000;
const LOCALE_VALUE: &str = "locale";

/// Something to say, in no language yet. A template words it for its reader, and `Display` words it in English.
#[derive(Clone)]
pub struct Phrase(Content);

#[derive(Clone)]
enum Content {
    Message { catalog: &'static Catalog, index: usize, arguments: Vec<(&'static str, Phrase)> },
    Text(String),
    Number(i64),
    Sequence(Vec<Phrase>),
    Spelt(Arc<dyn Spelling>),
}

/// A value that each locale spells in its own way, such as an amount or a date.
pub trait Spelling: Send + Sync + 'static {
    fn text(&self, locale: &str) -> String;

    /// Markup, with its text escaped.
    fn html(&self, locale: &str) -> String {
        escape(&self.text(locale))
    }
}

pub fn escape(text: &str) -> String {
    let Ok(escaped) = filters::escape(text, filters::Html);
    escaped.to_string()
}

/// What to give askama's `render_with_values`, so that a template words its phrases for `locale`.
pub fn template_values(locale: &str) -> (&'static str, Box<dyn Any>) {
    (LOCALE_VALUE, Box::new(locale.to_owned()))
}

fn locale_in(values: &dyn Values) -> &str {
    askama::get_value::<String>(values, LOCALE_VALUE).map_or(ENGLISH, String::as_str)
}

impl Phrase {
    pub(crate) fn message(catalog: &'static Catalog, index: usize, arguments: Vec<(&'static str, Phrase)>) -> Self {
        Self(Content::Message { catalog, index, arguments })
    }

    /// Text that is the same in every language, such as a name.
    pub fn verbatim(text: impl ToString) -> Self {
        Self(Content::Text(text.to_string()))
    }

    pub fn spelt(value: impl Spelling) -> Self {
        Self(Content::Spelt(Arc::new(value)))
    }

    pub fn joined(parts: impl IntoIterator<Item: Argument>, separator: &str) -> Self {
        let separated = parts.into_iter().flat_map(|part| [Self::verbatim(separator), part.to_phrase()]);
        Self(Content::Sequence(separated.skip(1).collect()))
    }

    pub fn text(&self, locale: &str) -> String {
        self.worded(locale, false)
    }

    /// For a template, where the phrase holds a value with markup of its own. Never inside an attribute.
    pub fn html(&self) -> Html {
        Html(self.clone())
    }

    /// The text in each language of its catalog, for a reader whose locale only their browser knows.
    pub fn translations(&self) -> Vec<(&'static str, String)> {
        match &self.0 {
            Content::Message { catalog, .. } => catalog.languages().map(|it| (it, self.text(it))).collect(),
            _ => vec![(ENGLISH, self.text(ENGLISH))],
        }
    }

    fn worded(&self, locale: &str, is_html: bool) -> String {
        let mut worded = String::with_capacity(64);
        self.write(&mut worded, locale, is_html).expect("a string takes any text");
        worded
    }

    fn write(&self, out: &mut dyn fmt::Write, locale: &str, is_html: bool) -> fmt::Result {
        let literal = |out: &mut dyn fmt::Write, text: &str| match is_html {
            true => filters::Escaper::write_escaped_str(&filters::Html, out, text),
            false => out.write_str(text),
        };
        match &self.0 {
            Content::Text(text) => literal(out, text),
            Content::Number(number) => write!(out, "{number}"),
            Content::Sequence(parts) => parts.iter().try_for_each(|part| part.write(out, locale, is_html)),
            Content::Spelt(value) if is_html => out.write_str(&value.html(locale)),
            Content::Spelt(value) => out.write_str(&value.text(locale)),
            Content::Message { catalog, index, arguments } => {
                let has_number = arguments.iter().any(|(_, argument)| matches!(argument.0, Content::Number(_)));
                let template = catalog.format(locale, *index, has_number, || placeholders(arguments));
                let argument_for =
                    |letter: char| arguments.get(u32::from(letter).checked_sub(FIRST_PLACEHOLDER)? as usize);
                let mut written = 0;
                for (at, letter) in template.char_indices().take_while(|_| !arguments.is_empty()) {
                    if let Some((_, argument)) = argument_for(letter) {
                        literal(out, &template[written..at])?;
                        argument.write(out, locale, is_html)?;
                        written = at + letter.len_utf8();
                    }
                }
                literal(out, &template[written..])
            }
        }
    }
}

/// A number goes in as it is, because a message may choose its plural by it.
fn placeholders(arguments: &[(&'static str, Phrase)]) -> FluentArgs<'static> {
    let mut values = FluentArgs::new();
    for ((name, argument), placeholder) in arguments.iter().zip((FIRST_PLACEHOLDER..).filter_map(char::from_u32)) {
        match argument.0 {
            Content::Number(number) => values.set(*name, number),
            _ => values.set(*name, placeholder.to_string()),
        }
    }
    values
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(formatter, ENGLISH, false)
    }
}

impl fmt::Debug for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text(ENGLISH).fmt(formatter)
    }
}

impl FastWritable for Phrase {
    fn write_into(&self, out: &mut dyn fmt::Write, values: &dyn Values) -> askama::Result<()> {
        Ok(self.write(out, locale_in(values), false)?)
    }
}

/// A phrase as markup. Its text and its arguments are escaped.
pub struct Html(Phrase);

impl HtmlSafe for Html {}

impl fmt::Display for Html {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(formatter, ENGLISH, true)
    }
}

impl FastWritable for Html {
    fn write_into(&self, out: &mut dyn fmt::Write, values: &dyn Values) -> askama::Result<()> {
        Ok(self.0.write(out, locale_in(values), true)?)
    }
}

/// What a message's variable can be given.
pub trait Argument {
    fn to_phrase(&self) -> Phrase;
}

impl<T: Argument + ?Sized> Argument for &T {
    fn to_phrase(&self) -> Phrase {
        (**self).to_phrase()
    }
}

impl Argument for Phrase {
    fn to_phrase(&self) -> Phrase {
        self.clone()
    }
}

impl Argument for str {
    fn to_phrase(&self) -> Phrase {
        Phrase::verbatim(self)
    }
}

impl Argument for String {
    fn to_phrase(&self) -> Phrase {
        Phrase::verbatim(self)
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            fn to_phrase(&self) -> Phrase {
                i64::try_from(i128::from(*self)).map_or_else(|_| Phrase::verbatim(self), |it| Phrase(Content::Number(it)))
            }
        }
    )*};
}

whole_numbers!(u8, u16, u32, u64, i32, i64);

impl Argument for usize {
    fn to_phrase(&self) -> Phrase {
        (*self as u64).to_phrase()
    }
}

#[cfg(test)]
mod tests {
    use askama::Template;

    use super::*;
    use crate::PSEUDO_LOCALE;

    static CATALOG: Catalog = Catalog::new(
        &[
            ("de", "has = { $who } hat { $count ->\n [one] einen Beleg\n *[other] { $count } Belege\n}"),
            ("en", "has = { $who } has { $count ->\n [one] a receipt\n *[other] { $count } receipts\n}"),
        ],
        &["has"],
    );

    fn has(who: &str, count: u32) -> Phrase {
        CATALOG.phrase(0, vec![("who", who.to_phrase()), ("count", count.to_phrase())])
    }

    #[test]
    fn a_phrase_follows_the_locale_and_falls_back_to_english() {
        let worded = ["de-AT", "DE", "fr", "", PSEUDO_LOCALE].map(|locale| has("Ann", 1).text(locale));
        let german = "Ann hat einen Beleg";
        assert_eq!(worded, [german, german, "Ann has a receipt", "Ann has a receipt", "Ann ĥáš á ŕéçéíþţ"]);
    }

    #[test]
    fn what_a_user_typed_stays_text_in_a_template() {
        #[derive(Template)]
        #[template(source = "{{ phrase }}|{{ phrase.html() }}", ext = "html")]
        struct Page {
            phrase: Phrase,
        }
        let page = Page { phrase: has("<b>\u{e001}{ $count }", 2) };
        let expected = "&#60;b&#62;\u{e001}{ $count } hat 2 Belege";
        assert_eq!(page.render_with_values(&template_values("de")).unwrap(), format!("{expected}|{expected}"));
    }
}
