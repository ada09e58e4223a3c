//! The journal as a DATEV Buchungsstapel, format 700, version 13. Each row is posted gross, against what is owed.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use encoding_rs::WINDOWS_1252;
use mcp_app_kit::{Error, Result};
use portal_frontend::words as t;
use portal_model::{Accounts, Currency};

use super::{File, accounts::Lookup, journal::JournalEntry};
use crate::{repayment::batches::Batch, spreadsheet};

/// The format's headings, one to a line. Those of text columns are in quotes. The list is from
/// mrtyldr/datev-exporter (Apache-2.0).
const COLUMNS: &str = include_str!("datev-columns.txt");
/// As the code of a rate, for accounts that work their VAT out themselves.
const NO_KEY: &str = "-";

/// Without what the format's encoding lacks.
fn text(typed: &str, longest: usize) -> String {
    let storable = |letter: char| match letter {
        _ if letter.is_control() => ' ',
        _ if WINDOWS_1252.encode(letter.encode_utf8(&mut [0; 4])).2 => '?',
        _ => letter,
    };
    spreadsheet::as_text(typed).chars().map(storable).take(longest).collect::<String>().replace('"', "\"\"")
}

/// `cells` are by the column's number, from 1.
fn row(cells: &[(usize, &str)]) -> String {
    let cell = |(number, heading): (usize, &str)| {
        let value = cells.iter().find(|(own, _)| *own == number).map_or("", |(_, value)| value);
        if heading.starts_with('"') { format!("\"{value}\"") } else { value.into() }
    };
    (1..).zip(COLUMNS.lines()).map(cell).collect::<Vec<_>>().join(";")
}

fn check_digits(value: &str, longest: usize) -> Result<()> {
    let is_number = value.len() <= longest && value.bytes().all(|it| it.is_ascii_digit());
    if is_number { Ok(()) } else { Err(Error::conflict(t::datev_needs_number(value, longest))) }
}

/// One for each fiscal year, since a row's date has no year.
pub fn files(batch: &Batch, entries: &[JournalEntry], accounts: &Accounts) -> Result<Vec<File>> {
    let mut lookup = Lookup::new(accounts);
    let adviser = lookup.required(accounts.datev_adviser.as_ref(), t::datev_adviser);
    let client = lookup.required(accounts.datev_client.as_ref(), t::datev_client);
    let payable = lookup.payable();
    let first_month = accounts.first_month.unwrap_or(1);
    let year_start =
        |day: NaiveDate| NaiveDate::from_ymd_opt(day.year() - i32::from(day.month() < first_month), first_month, 1);
    let mut years = BTreeMap::<_, Vec<(NaiveDate, String)>>::new();
    // A person's account has one digit more than the ledger's own.
    let mut account_length = payable.len().saturating_sub(1).max(4);
    for (entry, it) in entries.iter().flat_map(|entry| entry.postings.iter().map(move |it| (entry, it))) {
        let account = lookup.expense(&it.category);
        let key = lookup.tax_code(it.rate).filter(|key| *key != NO_KEY).unwrap_or_default();
        check_digits(account, 8).and(check_digits(key, 4))?;
        account_length = account_length.max(account.len());
        let cells = [
            (1, &*format!("{:.2}", entry.currency.minor(it.gross.abs()).major()).replace('.', ",")),
            (2, if it.gross < 0 { "H" } else { "S" }),
            (3, entry.currency.code()),
            (7, account),
            (8, payable),
            (9, key),
            (10, &it.date.format("%d%m").to_string()),
            (11, &entry.claim),
            (14, &text(&format!("{}: {}", entry.name, it.description), 60)),
            (37, &text(&it.cost_center, 36)),
        ];
        years.entry(year_start(it.date).unwrap_or(it.date)).or_default().push((it.date, row(&cells)));
    }
    lookup.finish()?;
    check_digits(payable, 9).and(check_digits(adviser, 7)).and(check_digits(client, 5))?;
    let currency = batch.totals.first().map_or(Currency::NONE, |it| it.total.currency);
    if currency.decimals() > 2 || years.is_empty() {
        return Err(Error::conflict(if years.is_empty() { t::nothing_to_post() } else { t::datev_has_two_decimals() }));
    }
    let file = |(start, rows): (&NaiveDate, &Vec<(NaiveDate, String)>)| {
        let days = || rows.iter().map(|(day, _)| *day);
        let [created, start_day, first, last] = [Some(batch.created_on), Some(*start), days().min(), days().max()]
            .map(|day| day.unwrap_or_default().format("%Y%m%d"));
        // The second zero leaves the postings open to correction. An empty field would lock them.
        let header = format!(
            "\"EXTF\";700;21;\"Buchungsstapel\";13;{created}000000000;;\"RE\";\"\";\"\";{adviser};{client};{start_day};\
             {account_length};{first};{last};\"Batch {}\";\"\";1;0;0;\"{currency}\";;\"\";;;\"\";;;\"\";\"\"",
            batch.number
        );
        let headings = COLUMNS.lines().map(|heading| heading.trim_matches('"')).collect::<Vec<_>>().join(";");
        let lines = [&header, &headings].into_iter().chain(rows.iter().map(|(_, row)| row));
        let content = WINDOWS_1252.encode(&lines.flat_map(|line| [line.as_str(), "\r\n"]).collect::<String>()).0.into();
        File { part: if years.len() > 1 { start.year().to_string() } else { String::new() }, content }
    };
    Ok(years.iter().map(file).collect())
}
