//! Reads a Word document's body as it is shown, without hidden text.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
};

use portal_frontend::{Phrase, words as t};
use quick_xml::{
    XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};
use zip::ZipArchive;

use super::outline::Outline;

const MOST_XML_BYTES: u64 = 64 << 20;
/// Whoever may read a policy can download its file, and would find these in it.
const LEFT_FROM_REVIEW: [&str; 2] = ["delText", "commentReference"];
/// Word's outline level for body text.
const NO_HEADING: u8 = 9;

fn damaged<E>(_: E) -> Phrase {
    t::word_file_damaged()
}

fn each_event(bytes: &[u8], part: &str, mut take: impl FnMut(Event) -> Result<(), Phrase>) -> Result<(), Phrase> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut text = String::new();
    archive.by_name(part).map_err(damaged)?.take(MOST_XML_BYTES).read_to_string(&mut text).map_err(damaged)?;
    if text.len() as u64 == MOST_XML_BYTES {
        return Err(t::document_too_large(MOST_XML_BYTES as usize >> 20));
    }
    let mut xml = quick_xml::Reader::from_str(&text);
    xml.config_mut().expand_empty_elements = true;
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Eof => return Ok(()),
            event => take(event)?,
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// A title has the level 1, so headings start at 2.
fn outline_level(tag: &BytesStart) -> Option<u8> {
    attribute(tag, "w:val")?.parse().ok().filter(|level| *level < NO_HEADING).map(|level: u8| level + 2)
}

/// By a style's id, which may be translated, while its name is not.
fn heading_levels(bytes: &[u8]) -> Result<HashMap<String, u8>, Phrase> {
    let (mut levels, mut id) = (HashMap::new(), String::new());
    each_event(bytes, "word/styles.xml", |event| {
        let Event::Start(tag) = event else { return Ok(()) };
        let level = match tag.local_name().as_ref() {
            "style" => {
                id = attribute(&tag, "w:styleId").unwrap_or_default();
                None
            }
            "name" => match attribute(&tag, "w:val").unwrap_or_default().to_lowercase().as_str() {
                "title" => Some(1),
                name => name.strip_prefix("heading ").and_then(|it| it.parse::<u8>().ok()?.checked_add(1)),
            },
            "outlineLvl" => outline_level(&tag),
            _ => None,
        };
        levels.extend(level.map(|level| (id.clone(), level)));
        Ok(())
    })?;
    Ok(levels)
}

#[derive(Default)]
struct Reading {
    levels: HashMap<String, u8>,
    outline: Outline,
    text: String,
    level: Option<u8>,
    is_in_text: bool,
    is_hidden: bool,
    open_rows: usize,
    /// Of elements that repeat or once held what stands elsewhere.
    open_copies: usize,
}

pub fn read(bytes: &[u8]) -> Result<Outline, Phrase> {
    // A document need not have styles.
    let mut reading = Reading { levels: heading_levels(bytes).unwrap_or_default(), ..Reading::default() };
    each_event(bytes, "word/document.xml", |event| {
        match event {
            Event::Start(tag) if LEFT_FROM_REVIEW.contains(&tag.local_name().as_ref()) => {
                return Err(t::word_file_in_review());
            }
            Event::Start(tag) => reading.start(&tag),
            Event::End(tag) => reading.end(tag.local_name().as_ref()),
            Event::Text(text) if reading.is_in_text => reading.text += &text.xml10_content(),
            Event::GeneralRef(name) if reading.is_in_text => {
                reading.text += &unescape(&format!("&{};", name.xml10_content())).map_err(damaged)?;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(reading.outline)
}

impl Reading {
    fn start(&mut self, tag: &BytesStart) {
        match tag.local_name().as_ref() {
            "Fallback" | "moveFrom" | "pPrChange" | "rPrChange" => self.open_copies += 1,
            _ if self.open_copies > 0 => {}
            "r" => self.is_hidden = false,
            "vanish" => self.is_hidden = !matches!(attribute(tag, "w:val").as_deref(), Some("0" | "false")),
            "t" => self.is_in_text = !self.is_hidden,
            "tab" | "br" | "cr" => self.text += " ",
            "noBreakHyphen" => self.text += "-",
            "pStyle" => self.level = attribute(tag, "w:val").and_then(|id| self.levels.get(&id).copied()),
            "outlineLvl" => self.level = outline_level(tag),
            "numPr" if self.level.is_none() => self.text += "• ",
            "tr" => self.open_rows += 1,
            "tc" if !self.text.trim().is_empty() => self.text += " | ",
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "Fallback" | "moveFrom" | "pPrChange" | "rPrChange" => self.open_copies -= 1,
            _ if self.open_copies > 0 => {}
            "t" => self.is_in_text = false,
            "p" if self.open_rows > 0 => self.text += " ",
            "p" => self.outline.push(self.level.take(), &std::mem::take(&mut self.text), Vec::new()),
            "tr" => {
                (self.open_rows, self.level) = (self.open_rows - 1, None);
                self.outline.push(None, &std::mem::take(&mut self.text), Vec::new());
            }
            _ => {}
        }
    }
}
