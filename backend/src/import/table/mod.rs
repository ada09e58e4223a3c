//! A sheet as a table: what each column and each row is.

mod assign;
mod entries;
mod header;
mod needs;
mod preview;
mod refused;
mod reshape;

pub use entries::Entry;
pub use header::{Grid, currency_suffix, header_key};
use portal_config::mapping::{DateOrder, DecimalMark, Mapping};
use portal_frontend::words as t;
use portal_model::Currency;

use super::{Kind, Report, erased::Erased, file::Row, kind::Fields, report::quoted};
use crate::spelling;

pub const IGNORE: &str = "ignore";
/// Enough to tell what a column holds.
const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Default)]
pub struct Column {
    /// `Column 7` where the file gives none.
    pub header: String,
    /// What questions and mappings call it: its header, with a count if an earlier column has that header too.
    pub name: String,
    /// The heading that it shares with its neighbours, in a header of two rows.
    pub group: String,
    pub is_named: bool,
    /// It holds government ids or bank numbers, which are never shown and cannot be kept.
    pub is_refused: bool,
    /// From a header such as `Amount (EUR)`.
    pub currency: Option<Currency>,
    /// A field, a kind of pay line, or `ignore`. With none, its cells are dropped.
    pub target: Option<&'static str>,
    /// Whether somebody chose the target, now or for an earlier file.
    pub is_answered: bool,
    /// The column whose total for the year it holds.
    pub year_to_date_of: Option<usize>,
}

/// How the source's earlier files were spelt. It counts only where the data says nothing, since a spreadsheet may
/// have respelt this one.
#[derive(Clone, Copy, Default)]
pub struct Usual {
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

pub struct Table {
    pub kind: Kind,
    pub grid: Grid,
    /// This import's answers, over the source's, over the vendor's preset.
    pub mapping: Mapping,
    pub usual: Usual,
    pub vendor: Option<&'static str>,
    pub erased: Erased,
    /// Whether its file's last line is ended, if it is text.
    pub ends_its_line: Option<bool>,
    /// A column that is the ID as well as whatever else it is, such as the email address.
    stand_in_id: Option<usize>,
    entries: Vec<Entry>,
    fields: Fields,
}

impl Table {
    pub fn new(kind: Kind, grid: Grid, ends_its_line: Option<bool>) -> Self {
        let (mapping, usual, vendor, erased, stand_in_id, entries) = Default::default();
        Self { kind, grid, mapping, usual, vendor, erased, ends_its_line, stand_in_id, entries, fields: kind.fields() }
    }

    /// Tells the data from what stands around it. It is run again whenever the columns that name people change.
    pub fn classify_rows(&mut self) {
        self.entries = entries::classify(self);
    }

    pub fn columns(&self) -> &[Column] {
        &self.grid.columns
    }

    pub fn field(&self, name: &str) -> Option<usize> {
        self.all(name).next().or(self.stand_in_id.filter(|_| name == "employee_id"))
    }

    /// For a field that several columns may hold.
    pub fn all(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.columns().len()).filter(move |at| self.columns()[*at].target == Some(name))
    }

    pub fn unassigned(&self) -> Vec<usize> {
        (0..self.columns().len())
            .filter(|at| self.columns()[*at].target.is_none() && Some(*at) != self.stand_in_id)
            .collect()
    }

    pub fn assign(&mut self, column: usize, target: Option<&'static str>) {
        self.grid.columns[column].target = target;
    }

    pub fn header(&self, column: Option<usize>) -> &str {
        column.map_or("", |column| &self.columns()[column].header)
    }

    /// The field that the presets know `label` as.
    pub fn field_named(&self, label: &str) -> Option<&'static str> {
        self.fields.get(&spelling::key(label)).map(|(field, _)| *field)
    }

    /// Whether rows that name nobody continue the person above.
    pub fn is_journal(&self) -> bool {
        self.mapping.continuation_rows == Some(true)
    }

    /// Every row of the sheet, with what it is.
    pub fn entries(&self) -> impl Iterator<Item = (Entry, Row<'_>)> + Clone {
        self.entries.iter().copied().zip(self.grid.sheet.rows())
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.entries().filter(|(entry, _)| *entry == Entry::Data).map(|(_, row)| row)
    }

    /// The row number and the text of each heading among the rows.
    pub fn sections(&self) -> impl Iterator<Item = (u32, &str)> {
        let headings = self.entries().filter(|(entry, _)| *entry == Entry::Section);
        headings.filter_map(|(_, row)| Some((row.number, row.filled().last()?.1)))
    }

    pub fn first_rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.rows().take(SAMPLE_ROWS)
    }

    /// The first of a column's values, without its blanks.
    pub fn values(&self, column: usize) -> Vec<&str> {
        self.rows()
            .map(|row| row.cell(column))
            .filter(|cell| !spelling::is_placeholder(cell))
            .take(SAMPLE_ROWS)
            .collect()
    }

    /// Cells past the header's end mean that a separator in some value has shifted the row.
    pub fn check_width(&self, row: Row, report: &mut Report) -> bool {
        let header = self.grid.sheet.row(self.grid.header_rows.start);
        let is_shifted = row.fields > header.fields && row.width() > self.columns().len().min(self.named_width());
        if is_shifted {
            report.problem(row.number, "", t::row_shifted());
        }
        !is_shifted
    }

    fn named_width(&self) -> usize {
        self.columns().iter().rposition(|column| column.is_named).map_or(0, |last| last + 1)
    }

    /// A formula without its result reads as an empty cell, which would silently be no money or no leaving date.
    pub fn refuse_empty_formulas(&self, report: &mut Report) {
        let matters = |column: &Column| column.target.map_or(self.kind == Kind::Pay, |target| target != IGNORE);
        let formulas = &self.grid.sheet.empty_formulas;
        let in_row = |row: Row| {
            let own = formulas[formulas.partition_point(|(number, _)| *number < row.number)..].iter();
            own.take_while(|(number, _)| *number == row.number)
                .find(|(_, at)| self.columns().get(*at).is_some_and(matters))
                .copied()
        };
        if let Some((row, column)) = self.rows().take_while(|_| !formulas.is_empty()).find_map(in_row) {
            report.stop(t::formulas_without_values(row, quoted(self.header(Some(column)))));
        }
    }
}
