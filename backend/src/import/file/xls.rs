//! Reads the worksheets of a workbook in Excel's format of 1997.

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, Xls};
use portal_frontend::{Phrase, words as t};

use super::{
    Sheet,
    workbook::{self, damaged, is_number, text_of},
};
use crate::import::limits::Room;

/// The reader holds every sheet as a full grid, at 32 bytes for each cell, before any cell is counted.
const MOST_CELLS: usize = 4_000_000;
const START_OF_SHEET: u16 = 0x0809;
/// A run of numbers, which ends with its last column.
const NUMBER_RUN: u16 = 0x00bd;
/// Each starts with its row and column: a formula, a run, a text in three forms, a number in two, and a truth value.
const CELL_RECORDS: [u16; 8] = [0x0006, NUMBER_RUN, 0x00d6, 0x00fd, 0x0204, 0x0203, 0x027e, 0x0205];

pub fn read(bytes: &[u8], wanted: Option<&str>, mut room: Room) -> Result<Vec<Sheet>, Phrase> {
    if cells_in_grids(&records(bytes).ok_or_else(t::locked_workbook)?) > MOST_CELLS {
        return Err(t::too_large_file(t::limit_cells(MOST_CELLS)));
    }
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(|_| t::locked_workbook())?;
    let mut sheets = Vec::new();
    for name in workbook::chosen(workbook.sheets_metadata(), wanted)? {
        let mut sheet = Sheet::new(&name, 0);
        let grid = workbook.worksheet_range(&name).map_err(damaged)?;
        let (top, left) = grid.start().unwrap_or_default();
        for (row, column, value) in grid.used_cells() {
            let value = borrowed(value);
            sheet.push(&mut room, top + row as u32 + 1, left as usize + column, &text_of(&value), is_number(&value))?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

/// `None` for a file of another kind in the same container, such as an XLSX workbook with a password.
fn records(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut container = cfb::CompoundFile::open(Cursor::new(bytes)).ok()?;
    let stream = container.open_stream("Workbook").or_else(|_| container.open_stream("Book")).ok()?;
    let mut records = Vec::new();
    stream.take(bytes.len() as u64).read_to_end(&mut records).ok()?;
    Some(records)
}

/// The rows times the columns of each sheet, added up.
fn cells_in_grids(mut records: &[u8]) -> usize {
    let word = |bytes: &[u8], at: usize| bytes.get(at..at + 2).map_or(0, |it| u16::from_le_bytes([it[0], it[1]]));
    let mut earlier_sheets = 0;
    let (mut rows, mut columns) = (0, 0);
    while let Some((record, rest)) = records.split_at_checked(4 + usize::from(word(records, 2))) {
        match word(record, 0) {
            START_OF_SHEET => (earlier_sheets, rows, columns) = (earlier_sheets + rows * columns, 0, 0),
            kind if CELL_RECORDS.contains(&kind) => {
                let last_column = word(record, if kind == NUMBER_RUN { record.len() - 2 } else { 6 });
                rows = rows.max(usize::from(word(record, 4)) + 1);
                columns = columns.max(usize::from(last_column) + 1);
            }
            _ => {}
        }
        records = rest;
    }
    earlier_sheets + rows * columns
}
