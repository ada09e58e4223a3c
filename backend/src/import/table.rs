//! Finds a sheet's header, and says what each column is.

use std::collections::{BTreeSet, HashMap};

use portal_config::mapping::{DateOrder, Mapping, PRESETS, Vocabulary};
use portal_frontend::{Phrase, words as t};
use portal_model::Currency;

use super::{
    File, Kind, Options, Report,
    entries::{self, Entry},
    limits::Size,
    report::{listed, quoted},
    sheet::{self, Row, Sheet},
};
use crate::{paging::clip, spelling};

pub const IGNORE: &str = "ignore";
const HEADER_SEARCH_ROWS: usize = 50;
/// A header is repeated in each problem of its column, and on each payslip, so a longer one is cut.
const LONGEST_HEADER_BYTES: usize = 200;

pub struct Column {
    /// `Column 7` where the file gives none, so that messages and mappings can name it.
    pub header: String,
    pub is_named: bool,
    /// From a header such as `Amount (EUR)`.
    pub currency: Option<Currency>,
    /// A field, a kind of pay line, or `ignore`. With none, its cells are dropped.
    pub target: Option<String>,
}

pub struct Table {
    pub source: String,
    pub columns: Vec<Column>,
    /// The flags, over the mapping file, over the vendor's preset.
    pub mapping: Mapping,
    /// Counts only where the data says nothing, since a spreadsheet may have respelt the dates.
    pub vendor_date_order: Option<DateOrder>,
    pub sheet: Sheet,
    kind: Kind,
    entries: Vec<Entry>,
    header_at: usize,
    fields: HashMap<String, (String, usize)>,
}

/// A header's key, less a suffix such as `[Required]`, `(USD)` or `(£)`.
pub fn header_key(header: &str) -> String {
    let header = &header[..header.floor_char_boundary(LONGEST_HEADER_BYTES)];
    let header = header.split('[').next().unwrap_or(header);
    spelling::key(currency_suffix(header).map_or(header, |(rest, _)| rest))
}

fn currency_suffix(header: &str) -> Option<(&str, Currency)> {
    let (rest, code) = header.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    let code = match code {
        "€" => "EUR",
        "£" => "GBP",
        "₹" => "INR",
        code => code,
    };
    Some((rest, Currency::typed(code).filter(|_| code == code.to_uppercase())?))
}

fn vocabularies(kind: Kind) -> Vec<&'static Vocabulary> {
    match kind {
        Kind::People => vec![&PRESETS.person, &PRESETS.people],
        Kind::Pay => vec![&PRESETS.person, &PRESETS.pay],
        Kind::Leave => vec![&PRESETS.person, &PRESETS.leave],
        Kind::Rates | Kind::Documents => vec![&PRESETS.rates],
    }
}

/// The sheet that holds the table, and the position of its header.
fn find_header(
    kind: Kind,
    bytes: Vec<u8>,
    wanted: Option<&str>,
    is_known: impl Fn(&str) -> bool,
) -> Result<(Sheet, usize), Phrase> {
    // The header is the first row with the most known names. One such name proves nothing, and then width decides.
    let header = |sheet: &Sheet| {
        let score = |row: Row| {
            (
                Some(row.filled().filter(|(_, cell)| is_known(cell)).count()).filter(|known| *known > 1),
                row.filled().count(),
            )
        };
        let scores = (0..sheet.len().min(HEADER_SEARCH_ROWS)).rev().map(|at| (score(sheet.row(at)), at));
        scores.max_by_key(|((known, width), _)| (*known, known.map_or(*width, |_| 0)))
    };
    let mut sheets = sheet::read(bytes, wanted, Size::limit_for(kind), |sheet| header(sheet).map(|(score, _)| score))?;
    let known = |sheet: &Sheet| header(sheet).map(|((known, _), _)| known);
    let best = sheets.iter().map(known).max().flatten().ok_or_else(t::file_is_empty)?;
    // A sheet with most of the best one's columns may hold more of the same data.
    sheets
        .retain(|sheet| known(sheet).is_some_and(|known| known.unwrap_or(0) * 2 > best.unwrap_or(0) || known == best));
    if sheets.len() > 1 {
        return Err(t::several_sheets(listed(sheets.iter().map(|it| quoted(&it.name)))));
    }
    let sheet = sheets.remove(0);
    let header_at = header(&sheet).map_or(0, |(_, at)| at);
    Ok((sheet, header_at))
}

/// Cells under no header are columns too, unless a text file's header line ends before them.
fn columns_of(sheet: &Sheet, header_at: usize) -> Vec<Column> {
    let header = sheet.row(header_at);
    let widest = (header_at..sheet.len()).map(|at| sheet.row(at).width()).max().unwrap_or(0);
    let column = |at: usize| {
        let text = header.cell(at);
        Column {
            header: if text.is_empty() { format!("Column {}", at + 1) } else { clip(text, LONGEST_HEADER_BYTES) },
            is_named: !text.is_empty(),
            currency: currency_suffix(text).map(|(_, currency)| currency),
            target: None,
        }
    };
    (0..widest.min(header.fields as usize)).map(column).collect()
}

impl Table {
    pub fn open(kind: Kind, file: File, options: &Options, report: &mut Report) -> Result<Self, Phrase> {
        let mut fields = HashMap::new();
        for (field, headers) in vocabularies(kind).into_iter().flatten() {
            fields.extend(headers.iter().enumerate().map(|(rank, header)| (header_key(header), (field.clone(), rank))));
        }
        let mapped: Vec<_> = options.mapping.columns.keys().map(|header| header_key(header)).collect();
        let is_known =
            |cell: &str| Some(header_key(cell)).is_some_and(|key| fields.contains_key(&key) || mapped.contains(&key));
        let wanted = options.sheet.as_deref().or(options.mapping.sheet.as_deref());
        let (sheet, header_at) = find_header(kind, file.bytes, wanted, is_known)?;
        let mut table = Self {
            source: file.name,
            columns: columns_of(&sheet, header_at),
            kind,
            entries: Vec::new(),
            mapping: options.mapping.clone(),
            vendor_date_order: None,
            sheet,
            header_at,
            fields,
        };
        table.apply_options_and_vendor(options, report);
        let assigned = table.assign_columns();
        table.describe(report);
        table.entries = entries::classify(&table);
        assigned.map(|()| table)
    }

    fn apply_options_and_vendor(&mut self, options: &Options, report: &mut Report) {
        let has = |header: &String| self.columns.iter().any(|column| header_key(&column.header) == header_key(header));
        let absent: Vec<_> = options
            .mapping
            .columns
            .iter()
            .filter(|(header, target)| !target.is_empty() && *target != IGNORE && !has(header))
            .collect();
        if !absent.is_empty() {
            let headers = listed(absent.iter().map(|(header, _)| quoted(header)));
            report.notes.push(t::mapping_names_absent(&headers));
        }
        let in_header = self.columns.iter().find_map(|column| column.currency).map(|it| it.code().to_owned());
        let mapping = &mut self.mapping;
        mapping.date_order = options.date_order.or(mapping.date_order);
        mapping.decimal_mark = options.decimal_mark.or(mapping.decimal_mark);
        mapping.currency = options.currency.clone().or(mapping.currency.take()).or(in_header);
        let Some(vendor) = PRESETS.vendors.iter().find(|vendor| vendor.signature.iter().all(has)) else { return };
        report.notes.push(t::recognised(&vendor.name));
        let preset = vendor.mapping.clone();
        self.vendor_date_order = preset.date_order;
        mapping.currency = mapping.currency.take().or(preset.currency);
        mapping.default_kind = mapping.default_kind.take().or(preset.default_kind);
        mapping.fallback_id = mapping.fallback_id.take().or(preset.fallback_id);
        mapping.continuation_rows = mapping.continuation_rows.or(preset.continuation_rows);
        mapping.kinds_by_position = mapping.kinds_by_position.or(preset.kinds_by_position);
        for (own, presets) in [(&mut mapping.columns, preset.columns), (&mut mapping.kinds, preset.kinds)] {
            let unmapped: Vec<_> = presets
                .into_iter()
                .filter(|(name, _)| own.keys().all(|it| header_key(it) != header_key(name)))
                .collect();
            own.extend(unmapped);
        }
    }

    /// Everything that a mapping can make of a column.
    fn meanings(&self) -> Vec<&str> {
        let fields: BTreeSet<_> = self.fields.values().map(|(field, _)| field.as_str()).collect();
        let kinds = super::pay::LINE_KINDS.into_iter().filter(|_| self.kind == Kind::Pay);
        fields.into_iter().filter(|field| *field != IGNORE).chain(kinds).chain([IGNORE]).collect()
    }

    fn assign_columns(&mut self) -> Result<(), Phrase> {
        let kind = self.kind;
        let is_line = |target: &str| kind == Kind::Pay && super::pay::line_kind(target).is_some();
        let mut chosen = HashMap::new();
        for (header, target) in &self.mapping.columns {
            if !target.is_empty() && !self.meanings().contains(&target.as_str()) {
                return Err(t::unknown_meaning(quoted(header), quoted(target), self.meanings().join(", ")));
            }
            chosen.extend((!target.is_empty()).then(|| (header_key(header), target.clone())));
        }
        // The mapping outranks every preset name.
        let candidate = |column: &Column| {
            let key = header_key(&column.header);
            // Headers such as `Pension [EE]` and `Pension [ER]` share a key, so the exact header comes first.
            self.mapping
                .columns
                .get(&column.header)
                .map_or(chosen.get(&key), |exact| Some(exact).filter(|it| !it.is_empty()))
                .map(|target| (target.clone(), 0))
                .or_else(|| self.fields.get(&key).map(|(field, rank)| (field.clone(), rank + 1)))
        };
        let candidates: Vec<_> = self.columns.iter().map(candidate).collect();
        for (at, (target, rank)) in candidates.iter().enumerate().filter_map(|(at, it)| Some((at, it.clone()?))) {
            let rivals = || {
                candidates
                    .iter()
                    .flatten()
                    .filter(|(other, _)| *other == target && target != IGNORE && !is_line(&target))
            };
            if rivals().filter(|(_, other)| *other == rank).count() > 1 && rivals().all(|(_, other)| *other >= rank) {
                return Err(t::two_columns(quoted(&self.columns[at].header), &target));
            }
            self.columns[at].target = rivals().all(|(_, other)| *other >= rank).then(|| target.clone());
        }
        if let (None, Some(header)) = (self.field("employee_id"), self.mapping.fallback_id.clone())
            && let Some(column) =
                self.columns.iter_mut().find(|column| header_key(&column.header) == header_key(&header))
        {
            column.target = Some("employee_id".into());
        }
        Ok(())
    }

    /// Puts what each column became in the report, and a mapping file that says the same.
    pub fn describe(&self, report: &mut Report) {
        let became = |column: &Column| {
            column.target.clone().filter(|target| target != IGNORE).map_or_else(t::not_imported, Phrase::verbatim)
        };
        report.columns = self.columns.iter().map(|column| (column.header.clone(), became(column))).collect();
        self.offer_mapping(&[], report);
    }

    /// `unknown_kinds` get a blank to fill in.
    pub fn offer_mapping(&self, unknown_kinds: &[&str], report: &mut Report) {
        let mut kinds = self.mapping.kinds.clone();
        kinds.extend(unknown_kinds.iter().map(|text| ((*text).to_owned(), String::new())));
        let columns = self
            .columns
            .iter()
            .map(|column| (column.header.clone(), column.target.clone().unwrap_or_default()))
            .collect();
        let meanings: Vec<_> = self.meanings().chunks(6).map(|line| line.join(", ")).collect();
        report.mapping = Some(format!(
            "# A column can be:\n#   {}\n{}# End of the mapping\n",
            meanings.join(",\n#   "),
            Mapping { columns, kinds, ..self.mapping.clone() }.to_toml()
        ));
    }

    pub fn field(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.target.as_deref() == Some(name))
    }

    pub fn header(&self, column: Option<usize>) -> &str {
        column.map_or("", |column| &self.columns[column].header)
    }

    /// Stops the import unless the file has one of `fields`, which messages call `name`.
    pub fn require(&self, fields: &[&str], name: &str, report: &mut Report) {
        if fields.iter().all(|field| self.field(field).is_none()) {
            let row = self.header_row().number;
            let headers = listed(self.columns.iter().map(|it| quoted(&it.header)));
            report.stop(t::column_missing(name, row, &headers));
        }
    }

    pub fn header_row(&self) -> Row<'_> {
        self.sheet.row(self.header_at)
    }

    /// The field that the presets know `label` as.
    pub fn field_named(&self, label: &str) -> Option<&str> {
        self.fields.get(&spelling::key(label)).map(|(field, _)| field.as_str())
    }

    /// Whether rows that name nobody continue the person above.
    pub fn is_journal(&self) -> bool {
        self.mapping.continuation_rows == Some(true)
    }

    /// Every row of the sheet, with what it is.
    pub fn entries(&self) -> impl Iterator<Item = (Entry, Row<'_>)> {
        self.entries.iter().enumerate().map(|(at, entry)| (*entry, self.sheet.row(at)))
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.entries().filter(|(entry, _)| *entry == Entry::Data).map(|(_, row)| row)
    }

    /// Cells past the header's end mean that a separator in some value has shifted the row.
    pub fn check_width(&self, row: Row, report: &mut Report) -> bool {
        let header = self.header_row();
        let is_shifted = row.width() > header.width() && row.fields > header.fields;
        if is_shifted {
            let fault = t::row_shifted();
            report.problem(row.number, "", fault);
        }
        !is_shifted
    }
}
