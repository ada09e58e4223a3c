//! Finds the sheet that holds the table, its header, and its columns.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ops::Range,
};

use portal_config::mapping::Mapping;
use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::{About, Currency};

use super::{Column, refused::is_refused, reshape};
use crate::{
    import::{
        File, Kind, Report,
        file::{Row, Sheet},
        limits::Size,
        sources::Source,
    },
    paging::clip,
    spelling::{self, date, number},
};

pub(super) const SEARCH_ROWS: usize = 50;
/// A header is repeated in each problem of its column, and on each payslip, so a longer one is cut.
const LONGEST_HEADER_BYTES: usize = 200;

/// A sheet whose header is known, but not yet what its columns mean.
pub struct Grid {
    pub file_name: String,
    pub sheet: Sheet,
    /// One row, or two where one heading stands over several columns.
    pub header_rows: Range<usize>,
    pub columns: Vec<Column>,
}

/// The headers that presets, mappings and sources know.
pub(super) struct Known(HashSet<String>);

impl Known {
    fn new<'a>(kind: Option<Kind>, mappings: impl Iterator<Item = &'a Mapping>) -> Self {
        let kinds = Kind::OF_TABLES.into_iter().filter(|it| kind.is_none_or(|kind| kind == *it));
        let mapped = mappings.flat_map(|mapping| mapping.columns.keys()).map(|header| header_key(header));
        Self(kinds.flat_map(|kind| kind.fields().into_keys()).chain(mapped).collect())
    }

    pub fn has(&self, cell: &str) -> bool {
        self.0.contains(&header_key(cell))
    }

    /// The header is the first row with the most known names. One such name proves nothing, and then the row with
    /// the most words is taken. Gives the number of known names, that of words, and the row's position.
    fn header_of(&self, sheet: &Sheet) -> Option<(usize, usize, usize)> {
        let score = |(at, row): (usize, Row)| {
            let known = row.filled().filter(|(_, cell)| self.has(cell)).count();
            (if known > 1 { known } else { 0 }, row.filled().filter(|(_, cell)| is_label(cell)).count(), at)
        };
        let scores = sheet.rows().enumerate().take(SEARCH_ROWS).rev().map(score);
        scores.max_by_key(|(known, words, _)| (*known, if *known == 0 { *words } else { 0 }))
    }
}

pub(super) fn is_label(cell: &str) -> bool {
    number::loosely(cell).is_none() && !date::is_date(cell)
}

/// A header's key, less a suffix such as `[Required]`, `(USD)` or `(£)`.
pub fn header_key(header: &str) -> String {
    let header = &header[..header.floor_char_boundary(LONGEST_HEADER_BYTES)];
    let header = header.split('[').next().unwrap_or(header);
    spelling::key(currency_suffix(header).map_or(header, |(rest, _)| rest))
}

pub fn currency_suffix(header: &str) -> Option<(&str, Currency)> {
    let (rest, mark) = header.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    Some((rest, number::currency_named(mark)?))
}

impl Grid {
    /// `None` while the choice of a sheet is open.
    pub fn open(
        kind: Option<Kind>,
        file: File,
        sources: &[Source],
        report: &mut Report,
    ) -> Result<Option<Self>, Phrase> {
        let known = Known::new(kind, sources.iter().map(|source| &source.mapping).chain([&report.learnt]));
        let file_name = clip(&file.name.replace(char::is_control, " "), 80);
        let limit = Size::limit_for(kind.unwrap_or(Kind::Pay));
        let score = |sheet: &Sheet| known.header_of(sheet).map(|(known, words, _)| (known, words));
        let mut sheets = file.sheets(report.learnt.sheet.as_deref(), limit, score)?;
        sheets.retain(|sheet| sheet.len() > 0);
        if sheets.is_empty() {
            return Err(t::file_is_empty());
        }
        let Some(at) = choose_sheet(kind, &sheets, &known, sources, report) else { return Ok(None) };
        let mut sheet = sheets.swap_remove(at);
        drop(sheets);
        if let Some(turned) = reshape::people_as_rows(&sheet, score(&sheet).unwrap_or_default().0, &known, limit)? {
            report.notes.push(t::people_are_columns());
            sheet = turned;
        }
        let header_at = known.header_of(&sheet).map_or(0, |(.., at)| at);
        let header_rows = stacked(&sheet, header_at, &known);
        let sheet = reshape::groups_filled(&sheet, header_rows.end, limit)?.unwrap_or(sheet);
        Ok(Some(Self { file_name, columns: columns_of(&sheet, &header_rows, &known), sheet, header_rows }))
    }

    pub fn header_keys(&self) -> BTreeSet<String> {
        self.columns.iter().filter(|column| column.is_named).map(|column| header_key(&column.header)).collect()
    }

    pub fn body(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.sheet.rows().skip(self.header_rows.end)
    }
}

fn choose_sheet(
    kind: Option<Kind>,
    sheets: &[Sheet],
    known: &Known,
    sources: &[Source],
    report: &mut Report,
) -> Option<usize> {
    if sheets.len() == 1 {
        return Some(0);
    }
    let scores: Vec<_> = sheets.iter().map(|sheet| known.header_of(sheet).map_or(0, |(known, ..)| known)).collect();
    let best = scores.iter().copied().max().unwrap_or(0);
    let only = |fits: &dyn Fn(usize) -> bool| {
        let mut fitting = (0..sheets.len()).filter(|at| fits(*at));
        fitting.next().filter(|_| fitting.next().is_none()).map(|at| &sheets[at].name)
    };
    // Next month's workbook may still have this month's sheet, so a dated name is never taken again.
    let is_remembered = |name: &String| {
        let chose_it = |source: &Source| {
            kind.is_none_or(|kind| kind == source.kind) && source.mapping.sheet.as_ref() == Some(name)
        };
        sources.iter().any(chose_it) && !spelling::words(name).split(' ').any(date::may_be_part)
    };
    // A sheet with most of the best one's columns may hold more of the same data. A short one may list leavers.
    let is_full = |at: usize| scores[at] * 2 > best || scores[at] == best;
    let is_rival = |at: usize| is_full(at) || (kind == Some(Kind::People) && scores[at] > 0);
    let settled = only(&|at| is_remembered(&sheets[at].name)).or(only(&is_rival));
    let longest = (0..sheets.len()).filter(|at| is_full(*at)).map(|at| sheets[at].len()).max();
    let are_dated = sheets
        .iter()
        .filter(|sheet| spelling::words(&sheet.name).split(' ').any(|word| date::month_number(word).is_some()))
        .count()
        > 1;
    let likely = only(&|at| is_full(at) && Some(sheets[at].len()) == longest).filter(|_| !are_dated);
    let choices = sheets.iter().map(|sheet| (&sheet.name, t::sheet_with_rows(&sheet.name, sheet.len())));
    let question = Question::new(About::Sheet, t::ask_sheet()).choices(choices).proposing(settled.or(likely));
    let name = report.ask(Question { is_required: settled.is_none(), ..question })?;
    sheets.iter().position(|sheet| sheet.name == name)
}

/// The rows of the header that has a row at `at`.
fn stacked(sheet: &Sheet, at: usize, known: &Known) -> Range<usize> {
    let is_pair = |upper: usize| {
        let (upper, lower) = (sheet.row(upper), sheet.row(upper + 1));
        let is_shared = |column: usize| {
            upper.cell(column).is_empty() || (column > 0 && upper.cell(column) == upper.cell(column - 1))
        };
        let are_labels = upper.filled().chain(lower.filled()).all(|(_, cell)| is_label(cell));
        upper.number + 1 == lower.number && are_labels && lower.filled().any(|(column, _)| is_shared(column))
    };
    let header = sheet.row(at);
    let first = header.filled().next().map_or(0, |(column, _)| column);
    // A row of data has a value under the first heading, and a title starts no further right than that heading.
    if at + 2 < sheet.len()
        && sheet.row(at + 1).cell(first).is_empty()
        && sheet.row(at + 1).filled().nth(1).is_some()
        && is_pair(at)
    {
        return at..at + 2;
    }
    let heads_columns = |above: Row| {
        let starts_inside = above.filled().next().is_some_and(|(column, _)| column > first);
        let has_spans = above.filled().nth(1).is_some() && above.filled().count() < above.width();
        starts_inside
            || has_spans
            || (first > 0 && above.filled().any(|(column, cell)| column < first && known.has(cell)))
    };
    if at > 0 && heads_columns(sheet.row(at - 1)) && is_pair(at - 1) { at - 1..at + 1 } else { at..at + 1 }
}

/// Cells under no header are columns too, unless a text file's header line ends before them.
fn columns_of(sheet: &Sheet, header_rows: &Range<usize>, known: &Known) -> Vec<Column> {
    let (upper, lower) = (sheet.row(header_rows.start), sheet.row(header_rows.end - 1));
    let widest = sheet.rows().skip(header_rows.start).map(Row::width).max().unwrap_or(0);
    let mut times_seen = HashMap::<_, usize>::new();
    let mut group = "";
    let column = |at: usize| {
        group = Some(upper.cell(at)).filter(|heading| !heading.is_empty()).unwrap_or(group);
        let is_grouped = header_rows.len() > 1 && !lower.cell(at).is_empty() && lower.cell(at) != group;
        let is_repeated = is_grouped && lower.filled().any(|(other, text)| other != at && text == lower.cell(at));
        let text = match lower.cell(at) {
            "" => upper.cell(at).to_owned(),
            own if is_repeated || (is_grouped && !known.has(own) && known.has(&format!("{group} {own}"))) => {
                format!("{group} {own}").trim().to_owned()
            }
            own => own.to_owned(),
        };
        let header = if text.is_empty() { format!("Column {}", at + 1) } else { clip(&text, LONGEST_HEADER_BYTES) };
        let name = match times_seen.entry(header.to_lowercase()).and_modify(|count| *count += 1).or_insert(1) {
            1 => header.clone(),
            count => format!("{header} ({count})"),
        };
        Column {
            header,
            name,
            group: if is_grouped { clip(group, LONGEST_HEADER_BYTES) } else { String::new() },
            is_named: !text.is_empty(),
            is_refused: is_refused(&text, sheet.rows().skip(header_rows.end).take(SEARCH_ROWS).map(|row| row.cell(at))),
            currency: currency_suffix(&text).map(|(_, currency)| currency),
            ..Column::default()
        }
    };
    (0..widest.min(upper.fields.max(lower.fields) as usize)).map(column).collect()
}
