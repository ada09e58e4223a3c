//! Reads the sheets of an OpenDocument spreadsheet, a cell at a time.
//!
//! The workbook library is not used here. It unfolds repeated cells before they can be counted, so a file of a few
//! hundred bytes could take gigabytes.

use std::io::{BufReader, Cursor};

use calamine::{DataRef, SheetType, SheetVisible};
use portal_frontend::{Phrase, words as t};
use quick_xml::{
    XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{
    Sheet,
    workbook::{self, MOST_SHEETS, damaged, text_of},
};
use crate::import::limits::{MOST_COLUMNS, Room};

#[derive(Default)]
struct Cell {
    column: usize,
    repeats: usize,
    number: Option<f64>,
    date: Option<String>,
    shown: String,
    lacks_result: bool,
}

#[derive(Default)]
struct Reading {
    sheets: Vec<Sheet>,
    rows_before: u32,
    row_repeats: u32,
    filled: Vec<Cell>,
    cell: Cell,
    is_in_text: bool,
    is_in_comment: bool,
}

pub fn read(bytes: &[u8], wanted: Option<&str>, mut room: Room) -> Result<Vec<Sheet>, Phrase> {
    workbook::check_parts(bytes)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").map_err(damaged)?));
    xml.config_mut().expand_empty_elements = true;
    let mut reading = Reading::default();
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => reading.start(&tag)?,
            Event::End(tag) => reading.end(tag.local_name().as_ref(), &mut room)?,
            Event::Text(text) => reading.add_text(&text.xml10_content()),
            Event::GeneralRef(name) => {
                reading.add_text(&unescape(&format!("&{};", name.xml10_content())).map_err(damaged)?)
            }
            Event::Eof => break,
            _ => {}
        }
        buffer.clear();
    }
    let listed = |sheet: &Sheet| calamine::Sheet {
        name: sheet.name.clone(),
        typ: SheetType::WorkSheet,
        visible: SheetVisible::Visible,
    };
    let names = workbook::chosen(&reading.sheets.iter().map(listed).collect::<Vec<_>>(), wanted)?;
    Ok(reading.sheets.into_iter().filter(|sheet| names.contains(&sheet.name)).collect())
}

impl Reading {
    fn start(&mut self, tag: &BytesStart) -> Result<(), Phrase> {
        let attribute = |name| {
            Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
        };
        let repeats = |name| attribute(name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1);
        match tag.local_name().as_ref() {
            "table" if self.sheets.len() == MOST_SHEETS => return Err(t::too_many_sheets(MOST_SHEETS)),
            "table" => {
                self.sheets.push(Sheet::new(&attribute("table:name").unwrap_or_default(), 0));
                self.rows_before = 0;
            }
            "table-row" => (self.row_repeats, self.cell) = (repeats("table:number-rows-repeated"), Cell::default()),
            "table-cell" | "covered-table-cell" => {
                self.cell.repeats = repeats("table:number-columns-repeated") as usize;
                self.cell.number = attribute("office:value").and_then(|number| number.parse().ok());
                self.cell.date = attribute("office:date-value");
                self.cell.lacks_result =
                    attribute("table:formula").is_some() && attribute("office:value-type").is_none();
            }
            "annotation" => self.is_in_comment = true,
            "p" | "s" | "tab" | "line-break" => {
                self.is_in_text = true;
                self.add_text(" ");
            }
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        if self.is_in_text && !self.is_in_comment {
            self.cell.shown.push_str(text);
        }
    }

    fn end(&mut self, name: &str, room: &mut Room) -> Result<(), Phrase> {
        match name {
            "annotation" => self.is_in_comment = false,
            "p" => self.is_in_text = false,
            "table-cell" | "covered-table-cell" => {
                let next = Cell { column: self.cell.column.saturating_add(self.cell.repeats), ..Cell::default() };
                let cell = std::mem::replace(&mut self.cell, next);
                if cell.number.is_some() || cell.date.is_some() || !cell.shown.trim().is_empty() {
                    self.filled.push(cell);
                } else if let Some(sheet) =
                    self.sheets.last_mut().filter(|_| cell.lacks_result && cell.shown.is_empty())
                {
                    sheet.note_empty_formula(self.rows_before.saturating_add(1), cell.column);
                }
                if self.filled.len() > MOST_COLUMNS {
                    return Err(t::too_wide(self.rows_before.saturating_add(1), MOST_COLUMNS));
                }
            }
            "table-row" => self.end_row(room)?,
            _ => {}
        }
        Ok(())
    }

    fn end_row(&mut self, room: &mut Room) -> Result<(), Phrase> {
        let first = self.rows_before.saturating_add(1);
        self.rows_before = self.rows_before.saturating_add(self.row_repeats);
        let cells = std::mem::take(&mut self.filled);
        let Some(sheet) = self.sheets.last_mut().filter(|_| !cells.is_empty()) else { return Ok(()) };
        for row in first..=self.rows_before {
            for cell in &cells {
                let text = cell.text();
                for column in (cell.column..).take(cell.repeats) {
                    sheet.push(room, row, column, &text, cell.number.is_some())?;
                }
            }
        }
        Ok(())
    }
}

impl Cell {
    fn text(&self) -> String {
        let shown = self.shown.trim();
        let is_padded = shown.len() > 1 && shown.starts_with('0') && shown.bytes().all(|byte| byte.is_ascii_digit());
        match (self.number, &self.date) {
            (Some(number), _) if !is_padded => text_of(&DataRef::Float(number)).into_owned(),
            (_, Some(date)) => date.clone(),
            _ => shown.into(),
        }
    }
}
