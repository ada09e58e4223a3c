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
    Message { catalog: &'static Catalog, key: &'static str, arguments: Vec<(&'static str, Phrase)> },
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
    pub(crate) fn message(
        catalog: &'static Catalog,
        key: &'static str,
        arguments: Vec<(&'static str, Phrase)>,
    ) -> Self {
        Self(Content::Message { catalog, key, arguments })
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
        let literal = |text: &str| if is_html { escape(text) } else { text.to_owned() };
        match &self.0 {
            Content::Text(text) => literal(text),
            Content::Number(number) => number.to_string(),
            Content::Sequence(parts) => parts.iter().map(|part| part.worded(locale, is_html)).collect(),
            Content::Spelt(value) if is_html => value.html(locale),
            Content::Spelt(value) => value.text(locale),
            Content::Message { catalog, key, arguments } => {
                let has_number = arguments.iter().any(|(_, argument)| matches!(argument.0, Content::Number(_)));
                let template = catalog.format(locale, key, has_number, || placeholders(arguments));
                let template = if is_html { escape(&template).into() } else { template };
                if arguments.is_empty() {
                    return template.into_owned();
                }
                let mut worded = String::with_capacity(template.len());
                for letter in template.chars() {
                    let index = u32::from(letter).checked_sub(FIRST_PLACEHOLDER);
                    match index.and_then(|index| arguments.get(index as usize)) {
                        Some((_, argument)) => worded += &argument.worded(locale, is_html),
                        None => worded.push(letter),
                    }
                }
                worded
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
        formatter.write_str(&self.text(ENGLISH))
    }
}

impl fmt::Debug for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text(ENGLISH).fmt(formatter)
    }
}

impl FastWritable for Phrase {
    fn write_into(&self, out: &mut dyn fmt::Write, values: &dyn Values) -> askama::Result<()> {
        Ok(out.write_str(&self.text(locale_in(values)))?)
    }
}

/// A phrase as markup. Its text and its arguments are escaped.
pub struct Html(Phrase);

impl HtmlSafe for Html {}

impl fmt::Display for Html {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.worded(ENGLISH, true))
    }
}

impl FastWritable for Html {
    fn write_into(&self, out: &mut dyn fmt::Write, values: &dyn Values) -> askama::Result<()> {
        Ok(out.write_str(&self.0.worded(locale_in(values), true))?)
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
        CATALOG.phrase("has", vec![("who", who.to_phrase()), ("count", count.to_phrase())])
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
