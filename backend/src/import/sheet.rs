//! The cells of a CSV file or a worksheet, cleaned of padding and packed tightly. Empty rows are left out.

use std::{borrow::Cow, io::Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use portal_frontend::{Phrase, words as t};

use super::{
    limits::{MOST_COLUMNS, MOST_FILE_BYTES, Room, Size},
    workbook,
};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The CSV reader keeps a whole row, at eight bytes for each field, before any of its cells is counted.
const LONGEST_ROW_BYTES: u64 = 1 << 20;
const SAMPLE_BYTES: usize = 128 << 10;
/// Marks the end of a cell that a workbook holds as a number, whose decimal mark is therefore known.
const IS_NUMBER: u32 = 1 << 31;

pub struct Sheet {
    pub name: String,
    text: String,
    /// Where each cell ends in `text`, after a leading zero.
    ends: Vec<u32>,
    rows: Vec<RowStart>,
}

struct RowStart {
    number: u32,
    first_cell: u32,
    fields: u32,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: u32,
    /// How many fields a line of text has, empty ones included. A worksheet's rows have no end.
    pub fields: u32,
    text: &'a str,
    ends: &'a [u32],
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.ends.len() - 1
    }

    /// Empty past the row's end.
    pub fn cell(self, column: usize) -> &'a str {
        match self.ends.get(column..column + 2) {
            Some([start, end]) => &self.text[(start & !IS_NUMBER) as usize..(end & !IS_NUMBER) as usize],
            _ => "",
        }
    }

    pub fn is_number(self, column: usize) -> bool {
        self.ends.get(column + 1).is_some_and(|end| end & IS_NUMBER != 0)
    }

    pub fn filled(self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.width()).map(move |column| (column, self.cell(column))).filter(|(_, cell)| !cell.is_empty())
    }
}

impl Sheet {
    pub fn new(name: &str, text_bytes: usize) -> Self {
        Self { name: name.into(), text: String::with_capacity(text_bytes), ends: vec![0], rows: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, at: usize) -> Row<'_> {
        let RowStart { number, first_cell, fields } = self.rows[at];
        let last = self.rows.get(at + 1).map_or(self.ends.len() - 1, |next| next.first_cell as usize);
        Row { number, fields, text: &self.text, ends: &self.ends[first_cell as usize..=last] }
    }

    /// Cells arrive in reading order.
    pub fn push(&mut self, room: &mut Room, row: u32, column: usize, raw: &str, is_number: bool) -> Result<(), Phrase> {
        room.take(Size { rows: 0, cells: 0, text_bytes: raw.len() })?;
        // `="00123"` is how exports stop a spreadsheet from dropping zeros.
        let cell = raw.trim().strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(raw);
        let is_gap =
            |letter: char| letter.is_whitespace() || letter.is_control() || ['\u{200b}', '\u{feff}'].contains(&letter);
        let mut words = cell.split(is_gap).filter(|word| !word.is_empty());
        let Some(first_word) = words.next() else { return Ok(()) };
        if column >= MOST_COLUMNS {
            return Err(t::too_wide(row, MOST_COLUMNS));
        }
        let starts_row = self.rows.last().is_none_or(|last| last.number != row);
        if starts_row {
            self.rows.push(RowStart { number: row, first_cell: self.ends.len() as u32 - 1, fields: u32::MAX });
        }
        let first = self.rows[self.rows.len() - 1].first_cell as usize;
        if first + column + 1 < self.ends.len() {
            return Err(t::cells_out_of_order(row));
        }
        let cells = first + column + 2 - self.ends.len();
        room.take(Size { rows: starts_row.into(), cells, text_bytes: 0 })?;
        self.ends.resize(first + column + 1, self.text.len() as u32);
        self.text.push_str(first_word);
        words.for_each(|word| self.text.extend([" ", word]));
        self.ends.push(self.text.len() as u32 | if is_number { IS_NUMBER } else { 0 });
        Ok(())
    }
}

/// Each visible sheet, or the one `wanted`. `score` says how well a separator's reading of a text file fits.
pub fn read<S: Ord>(
    bytes: Vec<u8>,
    wanted: Option<&str>,
    limit: Size,
    score: impl Fn(&Sheet) -> S,
) -> Result<Vec<Sheet>, Phrase> {
    let room = Room::new(limit);
    match bytes[..] {
        [b'P', b'K', 3, 4, ..] => workbook::read(&bytes, wanted, room),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(t::old_workbook()),
        [b'%', b'P', b'D', b'F', ..] => Err(t::is_a_pdf()),
        _ => {
            let text = decode(&bytes);
            if text.len() > MOST_FILE_BYTES {
                return Err(t::too_large_file(t::limit_text(MOST_FILE_BYTES >> 20)));
            }
            let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
            if sample.matches('\0').count() * 10 > sample.len() {
                return Err(t::unknown_encoding());
            }
            let fit = |separator: &u8| read_text(sample, *separator, room, false).ok().map(|sheet| score(&sheet));
            let separator = SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(b',');
            Ok(vec![read_text(&text, separator, room, true)?])
        }
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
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
        if let Some(row) = sheet.rows.last_mut().filter(|row| row.number == number) {
            row.fields = record.len() as u32;
        }
    }
}
