//! Reads the worksheets of an XLSX workbook, a cell at a time.

use std::{borrow::Cow, io::Cursor};

use calamine::{DataRef, Reader, Style, Xlsx};
use portal_frontend::Phrase;

use super::{
    Sheet,
    workbook::{self, damaged, is_number, text_of},
};
use crate::import::limits::Room;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], wanted: Option<&str>, mut room: Room) -> Result<Vec<Sheet>, Phrase> {
    workbook::check_parts(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let names = workbook::chosen(workbook.sheets_metadata(), wanted)?;
    names.iter().map(|name| read_sheet(&mut workbook, name, &mut room)).collect()
}

fn read_sheet(workbook: &mut Workbook, name: &str, room: &mut Room) -> Result<Sheet, Phrase> {
    let mut sheet = Sheet::new(name, 0);
    let mut has_empty_cells = false;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let widths: Vec<_> = cells.styles().iter().map(padded_width).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let value = cell.get_value();
        let text = match (text_of(value), widths.get(style).copied().flatten()) {
            (digits, Some(width)) if is_number(value) && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Cow::Owned(format!("{digits:0>width$}"))
            }
            (text, _) => text,
        };
        has_empty_cells |= *value == DataRef::Empty;
        sheet.push(room, row.saturating_add(1), column as usize, &text, is_number(value))?;
    }
    drop(cells);
    if has_empty_cells {
        note_empty_formulas(workbook, &mut sheet)?;
    }
    Ok(sheet)
}

/// A format such as `00000` shows the ID 42 as `00042`.
fn padded_width(style: &Style) -> Option<usize> {
    let code = &style.number_format.as_ref()?.format_code;
    Some(code.len()).filter(|width| *width <= 20 && code.bytes().all(|byte| byte == b'0'))
}

/// The reader gives a cell with its style or with its formula, so this takes a second pass.
fn note_empty_formulas(workbook: &mut Workbook, sheet: &mut Sheet) -> Result<(), Phrase> {
    let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            sheet.note_empty_formula(cell.pos.0.saturating_add(1), cell.pos.1 as usize);
        }
    }
    Ok(())
}
