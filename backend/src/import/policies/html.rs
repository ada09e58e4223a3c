//! Reads a web page, or Markdown as the page that it stands for.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use portal_frontend::{Phrase, words as t};
use portal_model::{Link, is_safe_link};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::outline::{Outline, single_spaced};

const UNREAD: [&str; 8] = ["script", "style", "nav", "template", "noscript", "iframe", "svg", "select"];
const BLOCKS: [&str; 18] = [
    "p",
    "div",
    "li",
    "tr",
    "dt",
    "dd",
    "pre",
    "blockquote",
    "section",
    "article",
    "summary",
    "caption",
    "figcaption",
    "ul",
    "ol",
    "table",
    "header",
    "footer",
];
const NEVER_CLOSED: [&str; 8] = ["br", "hr", "img", "input", "link", "meta", "source", "wbr"];
/// Any other tag in the middle of a line of Markdown is meant as text, as in `<your name>`.
const INLINE_MARKUP: [&str; 12] = ["", "a", "b", "br", "em", "i", "img", "span", "strong", "sub", "sup", "u"];
const LONGEST_URL: usize = 300;
const LONGEST_LINK_TEXT: usize = 100;

fn tag_name(tag: &str) -> String {
    tag.trim_start_matches(['<', '/'])
        .chars()
        .take_while(char::is_ascii_alphanumeric)
        .collect::<String>()
        .to_lowercase()
}

pub fn read_markdown(text: &str) -> Result<Outline, Phrase> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_FOOTNOTES;
    let (mut page, mut title, mut is_in_metadata) = (String::new(), None, false);
    let events = Parser::new_ext(text, options).inspect(|event| match event {
        Event::Start(Tag::MetadataBlock(_)) => is_in_metadata = true,
        Event::End(TagEnd::MetadataBlock(_)) => is_in_metadata = false,
        Event::Text(text) if is_in_metadata => {
            let stated = text.lines().find_map(|line| line.strip_prefix("title:"));
            title = title.take().or(stated.map(|it| it.trim_matches([' ', '"', '\'']).to_owned()));
        }
        _ => {}
    });
    let events = events.map(|event| match event {
        Event::InlineHtml(tag) if !INLINE_MARKUP.contains(&tag_name(&tag).as_str()) => Event::Text(tag),
        event => event,
    });
    pulldown_cmark::html::push_html(&mut page, events);
    Ok(Outline { title, ..read(&page)? })
}

#[derive(Default)]
struct Reading {
    outline: Outline,
    text: String,
    links: Vec<Link>,
    level: Option<u8>,
    /// The open link's address, and where its text starts.
    link: Option<(String, usize)>,
    /// The name of the element that is being passed over, and how many of that name are open.
    unread: Option<(String, usize)>,
    is_in_row: bool,
}

pub fn read(page: &str) -> Result<Outline, Phrase> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reading = Reading::default();
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match token {
            Token::StartTag(tag) => reading.start(&String::from_utf8_lossy(&tag.name), &tag),
            Token::EndTag(tag) => reading.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) if reading.unread.is_none() => reading.text += &String::from_utf8_lossy(&text),
            _ => {}
        }
    }
    reading.end_block();
    reading.unread.map_or(Ok(reading.outline), |(name, _)| Err(t::element_never_closed(name)))
}

fn heading_level(name: &str) -> Option<u8> {
    name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

impl Reading {
    fn start(&mut self, name: &str, tag: &StartTag<()>) {
        if let Some((unread, depth)) = &mut self.unread {
            *depth += usize::from(unread == name && !tag.self_closing);
            return;
        }
        let attribute =
            |name: &str| tag.attributes.get(name.as_bytes()).map(|it| String::from_utf8_lossy(it).into_owned());
        let is_block = BLOCKS.contains(&name) || heading_level(name).is_some();
        let is_hidden = attribute("hidden").is_some()
            || attribute("style").is_some_and(|style| style.replace(' ', "").to_lowercase().contains("display:none"));
        match name {
            _ if UNREAD.contains(&name) || is_hidden => {
                self.unread = (!tag.self_closing && !NEVER_CLOSED.contains(&name)).then(|| (name.into(), 1));
            }
            "a" => self.link = attribute("href").map(|url| (url, self.text.len())),
            "td" | "th" if !self.text.trim().is_empty() => self.text += " | ",
            "tr" => {
                self.end_block();
                self.is_in_row = true;
            }
            _ if name == "br" || (is_block && self.is_in_row) => self.text += " ",
            "li" => {
                self.end_block();
                self.text = "• ".into();
            }
            _ if is_block && self.text.trim() != "•" => {
                self.end_block();
                self.level = heading_level(name);
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        if let Some((unread, depth)) = &mut self.unread {
            *depth -= usize::from(unread == name);
            self.unread.take_if(|(_, depth)| *depth == 0);
            return;
        }
        match name {
            "title" => self.outline.title = Some(std::mem::take(&mut self.text)),
            "a" => {
                let Some((url, start)) = self.link.take() else { return };
                let text = single_spaced(self.text.get(start..).unwrap_or_default());
                let is_kept =
                    is_safe_link(&url) && url.len() <= LONGEST_URL && (1..=LONGEST_LINK_TEXT).contains(&text.len());
                self.links.extend(is_kept.then_some(Link { text, url }));
            }
            "tr" | "table" => self.end_block(),
            _ if !self.is_in_row && (BLOCKS.contains(&name) || heading_level(name).is_some()) => self.end_block(),
            _ => {}
        }
    }

    fn end_block(&mut self) {
        self.outline.push(self.level.take(), &std::mem::take(&mut self.text), std::mem::take(&mut self.links));
        (self.link, self.is_in_row) = (None, false);
    }
}
