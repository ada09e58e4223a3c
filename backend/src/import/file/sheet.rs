//! The cells of a CSV file or a worksheet, cleaned of padding and packed tightly. Empty rows are left out.

use portal_frontend::{Phrase, words as t};

use crate::import::limits::{MOST_COLUMNS, Room, Size};

/// Enough to name the cause.
const MOST_EMPTY_FORMULAS: usize = 10_000;
/// Marks the end of a cell that a workbook holds as a number, whose decimal mark is therefore known.
const IS_NUMBER: u32 = 1 << 31;

pub struct Sheet {
    pub name: String,
    /// The row number and column of each formula that was saved without its result.
    pub empty_formulas: Vec<(u32, usize)>,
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
        let text = String::with_capacity(text_bytes);
        Self { name: name.into(), empty_formulas: Vec::new(), text, ends: vec![0], rows: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, at: usize) -> Row<'_> {
        let RowStart { number, first_cell, fields } = self.rows[at];
        let last = self.rows.get(at + 1).map_or(self.ends.len() - 1, |next| next.first_cell as usize);
        Row { number, fields, text: &self.text, ends: &self.ends[first_cell as usize..=last] }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|at| self.row(at))
    }

    pub fn note_empty_formula(&mut self, row: u32, column: usize) {
        if self.empty_formulas.len() < MOST_EMPTY_FORMULAS {
            self.empty_formulas.push((row, column));
        }
    }

    /// Says how many fields the line of text numbered `row` had.
    pub fn end_line(&mut self, row: u32, fields: usize) {
        if let Some(last) = self.rows.last_mut().filter(|last| last.number == row) {
            last.fields = fields as u32;
        }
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
