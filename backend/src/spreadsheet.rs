//! CSV for people to open, in which no cell can run as a formula.

use std::io::Write;

pub struct Writer<W: Write>(csv::Writer<W>);

impl<W: Write> Writer<W> {
    pub fn new(out: W, header: &[&str]) -> anyhow::Result<Self> {
        let mut writer = Self(csv::Writer::from_writer(out));
        writer.row(header)?;
        Ok(writer)
    }

    pub fn row(&mut self, cells: &[&str]) -> anyhow::Result<()> {
        Ok(self.0.write_record(cells.iter().map(|cell| as_text(cell)))?)
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        Ok(self.0.flush()?)
    }
}

/// A spreadsheet that splits on semicolons or tabs would see a new cell after one, so those are guarded too.
pub fn as_text(cell: &str) -> String {
    let starts_formula = |rest: &str| {
        rest.trim_start_matches([' ', '"', '\t', '\r', '\n']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    // A phone number can call nothing, and a program that reads the file would keep the apostrophe.
    if cell.strip_prefix('+').is_some_and(|rest| rest.chars().all(|it| it.is_ascii_digit() || " ()-./".contains(it))) {
        return cell.into();
    }
    if cell
        .strip_prefix('-')
        .is_some_and(|rest| rest.parse::<rust_decimal::Decimal>().is_ok_and(|it| it.is_sign_positive()))
    {
        return cell.into();
    }
    let parts = cell.split_inclusive([';', '\t', '\r', '\n']);
    parts.flat_map(|part| [if starts_formula(part) { "'" } else { "" }, part]).collect()
}

/// Tells a spreadsheet that a file is UTF-8.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn new_download() -> Vec<u8> {
    BYTE_ORDER_MARK.into()
}
