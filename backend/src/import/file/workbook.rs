//! What the readers of workbooks share.

use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, BufReader, Cursor, Read},
};

use calamine::{DataRef, SheetType, SheetVisible};
use portal_frontend::{Phrase, words as t};
use quick_xml::events::Event;

use crate::import::report::{listed, quoted};

pub const MOST_SHEETS: usize = 200;
const MOST_UNPACKED_BYTES: u64 = 600 << 20;
/// The reader loads the parts whose names hold these words whole, at several times their size.
const LOADED_PARTS: [&str; 5] = ["sharedstrings", "styles", "theme", "workbook", ".rels"];
const MOST_LOADED_BYTES: u64 = 40 << 20;
/// The reader holds each cell whole, in several copies, before the cell is counted.
const LONGEST_STRETCH_BYTES: u64 = 64 << 20;

pub fn damaged(error: impl Display) -> Phrase {
    t::unreadable_workbook(error.to_string())
}

/// The names of the visible worksheets, or of the one `wanted`.
pub fn chosen(all: &[calamine::Sheet], wanted: Option<&str>) -> Result<Vec<String>, Phrase> {
    if all.len() > MOST_SHEETS {
        return Err(t::too_many_sheets(MOST_SHEETS));
    }
    let worksheets: Vec<_> = all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
    let is_read = |sheet: &&&calamine::Sheet| {
        wanted.map_or(sheet.visible == SheetVisible::Visible, |name| sheet.name.eq_ignore_ascii_case(name))
    };
    let names: Vec<_> = worksheets.iter().filter(is_read).map(|sheet| sheet.name.clone()).collect();
    if names.is_empty() {
        return Err(t::no_such_sheet(listed(worksheets.iter().map(|sheet| quoted(&sheet.name)))));
    }
    Ok(names)
}

/// Refuses a workbook that is too large by its declared sizes, and then unpacks each part to hold it to its size.
pub fn check_parts(bytes: &[u8]) -> Result<(), Phrase> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut unpacked_bytes = 0_u64;
    let mut loaded_bytes = 0_u64;
    for at in 0..archive.len() {
        let part = archive.by_index_raw(at).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        unpacked_bytes = unpacked_bytes.saturating_add(part.size());
        if LOADED_PARTS.iter().any(|word| name.contains(word)) {
            loaded_bytes = loaded_bytes.saturating_add(part.size());
        }
    }
    if unpacked_bytes > MOST_UNPACKED_BYTES {
        return Err(t::workbook_too_large(MOST_UNPACKED_BYTES >> 20));
    }
    if loaded_bytes > MOST_LOADED_BYTES {
        return Err(t::workbook_texts_too_large(MOST_LOADED_BYTES >> 20));
    }
    (0..archive.len()).try_for_each(|at| {
        let part = archive.by_index(at).map_err(damaged)?;
        let declared_bytes = part.size();
        let mut part = part.take(declared_bytes + 1);
        if declared_bytes > LONGEST_STRETCH_BYTES {
            refuse_endless_cell(&mut part)?;
        }
        io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        if part.limit() == 0 { Err(damaged("a part outgrows its size")) } else { Ok(()) }
    })
}

/// A part that is not XML, such as a picture, has no cells, so it counts as one.
fn refuse_endless_cell(part: impl Read) -> Result<(), Phrase> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(part).take(LONGEST_STRETCH_BYTES));
    xml.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer) {
            Ok(Event::End(tag)) if ["c", "table-cell"].contains(&tag.local_name().as_ref()) => {
                xml.get_mut().set_limit(LONGEST_STRETCH_BYTES)
            }
            Ok(Event::Eof) | Err(_) if xml.get_ref().limit() == 0 => {
                return Err(t::workbook_cell_too_large(LONGEST_STRETCH_BYTES >> 20));
            }
            Ok(Event::Eof) => return Ok(()),
            Err(error) => return Err(damaged(error)),
            Ok(_) => {}
        }
        buffer.clear();
    }
}

pub fn text_of<'a>(value: &'a DataRef) -> Cow<'a, str> {
    match value {
        DataRef::SharedString(text) => Cow::Borrowed(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Int(number) => number.to_string().into(),
        // A spreadsheet shows fifteen digits, which hides the residue of its binary arithmetic.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string().into(),
        DataRef::Bool(truth) => truth.to_string().into(),
        DataRef::DateTime(moment) => {
            moment.as_datetime().map_or_else(|| moment.to_string(), |it| it.date().to_string()).into()
        }
        DataRef::Error(error) => error.to_string().into(),
        DataRef::Empty => "".into(),
    }
}

pub fn is_number(value: &DataRef) -> bool {
    matches!(value, DataRef::Int(_) | DataRef::Float(_))
}
