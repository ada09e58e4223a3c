//! Reads text with separators, in whatever encoding.

use std::{borrow::Cow, io::Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use portal_frontend::{Phrase, words as t};

use super::Sheet;
use crate::import::limits::{MOST_FILE_BYTES, Room};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The CSV reader keeps a whole row, at eight bytes for each field, before any of its cells is counted.
const LONGEST_ROW_BYTES: u64 = 1 << 20;
const SAMPLE_BYTES: usize = 128 << 10;

/// `score` says how well a separator's reading fits.
pub fn read<S: Ord>(bytes: &[u8], room: Room, score: impl Fn(&Sheet) -> S) -> Result<Sheet, Phrase> {
    let text = decode(bytes);
    if text.len() > MOST_FILE_BYTES {
        return Err(t::too_large_file(t::limit_text(MOST_FILE_BYTES >> 20)));
    }
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    if sample.matches('\0').count() * 10 > sample.len() {
        return Err(t::unknown_encoding());
    }
    if sample.trim_start().starts_with('<') && sample.to_ascii_lowercase().contains("<table") {
        return Err(t::is_a_web_page());
    }
    let fit = |separator: &u8| read_text(sample, *separator, room, false).ok().map(|sheet| score(&sheet));
    read_text(&text, SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(b','), room, true)
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, so it sees only a sample: from the first byte that is not UTF-8, if there is one.
    let start = Encoding::utf8_valid_up_to(bytes);
    let start =
        if start == bytes.len() { start } else { bytes[..start].iter().rposition(|byte| *byte == b'\n').unwrap_or(0) };
    detector.feed(&bytes[start..bytes.len().min(start + SAMPLE_BYTES)], true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

fn read_text(text: &str, separator: u8, mut room: Room, is_whole: bool) -> Result<Sheet, Phrase> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().take(LONGEST_ROW_BYTES));
    let mut sheet = Sheet::new("", text.len());
    let mut record = csv::StringRecord::new();
    let mut number = 0;
    loop {
        let has_row = reader.read_record(&mut record);
        if reader.get_ref().limit() == 0 {
            return Err(t::row_too_long(number + 1));
        }
        reader.get_mut().set_limit(LONGEST_ROW_BYTES);
        if !has_row.map_err(Phrase::verbatim)? {
            return Ok(sheet);
        }
        let (line, start) = record.position().map_or((0, 0), |position| (position.line(), position.byte()));
        let raw = &text[start as usize..reader.position().byte() as usize];
        // The position is from before any empty lines that were passed over.
        let content = raw.trim_start_matches(['\r', '\n']);
        number = (line as u32 + raw[..raw.len() - content.len()].matches('\n').count() as u32).max(number + 1);
        let swallows_rows = || record.iter().any(|cell| cell.contains('\n')) && content.matches('"').count() % 2 == 1;
        if is_whole && content.contains('"') && swallows_rows() {
            return Err(t::quote_not_closed(number));
        }
        record.iter().enumerate().try_for_each(|(column, cell)| sheet.push(&mut room, number, column, cell, false))?;
        sheet.end_line(number, record.len());
    }
}
