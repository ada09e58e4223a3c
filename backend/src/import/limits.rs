//! What one file may hold. Together these keep an import within 600 MB of memory.

use portal_frontend::{Phrase, words as t};

use super::Kind;

pub const MOST_FILE_BYTES: usize = 128 << 20;
pub const MOST_COLUMNS: usize = 1000;
pub const MOST_PAYSLIPS: usize = 550_000;
/// A provider's totals count as lines.
pub const MOST_PAY_LINES: usize = 2_000_000;
/// The different spellings of who is paid, and of a line's kind and description. Each is looked up once and kept.
pub const MOST_PAY_NAMES: usize = 200_000;
pub const MOST_PAY_DATES: usize = 5000;

/// Counts all sheets of a workbook together, and the empty cells to the left of a filled one.
#[derive(Clone, Copy)]
pub struct Size {
    pub rows: usize,
    pub cells: usize,
    pub text_bytes: usize,
}

impl Size {
    /// A row of pay becomes one small line, while any other row becomes a whole record.
    pub fn limit_for(kind: Kind) -> Self {
        match kind {
            Kind::Pay => Self { rows: 1_500_000, cells: 16_000_000, text_bytes: 100 << 20 },
            Kind::Leave | Kind::Absences => Self { rows: 300_000, cells: 8_000_000, text_bytes: 48 << 20 },
            _ => Self { rows: 100_000, cells: 8_000_000, text_bytes: 48 << 20 },
        }
    }
}

/// What is left of the limit while a file is read.
#[derive(Clone, Copy)]
pub struct Room {
    limit: Size,
    used: Size,
}

impl Room {
    pub fn new(limit: Size) -> Self {
        Self { limit, used: Size { rows: 0, cells: 0, text_bytes: 0 } }
    }

    pub fn take(&mut self, more: Size) -> Result<(), Phrase> {
        let Self { limit, used } = self;
        used.rows += more.rows;
        used.cells += more.cells;
        used.text_bytes += more.text_bytes;
        match () {
            () if used.rows > limit.rows => Err(t::too_large_file(t::limit_rows(limit.rows))),
            () if used.cells > limit.cells => Err(t::too_large_file(t::limit_cells(limit.cells))),
            () if used.text_bytes > limit.text_bytes => Err(t::too_large_file(t::limit_text(limit.text_bytes >> 20))),
            () => Ok(()),
        }
    }
}
