//! Joins the pages of a report in JSON into one table.

use std::collections::{BTreeMap, HashMap, HashSet};

use portal_model::FeedFault;
use serde_json::Value;
use url::Url;

use crate::spelling;

const MOST_PAGES: usize = 2000;
const MOST_COLUMNS: usize = 1000;
const MOST_CELLS: usize = 8_000_000;
const ROWS_AT: [&str; 9] =
    ["", "/data", "/Report_Entry", "/employees", "/items", "/results", "/rows", "/value", "/records"];
const NEXT_AT: [&str; 7] = [
    "/pagination/next_page",
    "/links/next",
    "/_links/next/href",
    "/_meta/links/next/href",
    "/next",
    "/next_page",
    "/@odata.nextLink",
];
const TOTAL_AT: [&str; 5] = ["/pagination/total_records", "/meta/totalItems", "/meta/total", "/total", "/@odata.count"];
const PAGES_AT: [&str; 3] = ["/pagination/total_pages", "/meta/totalPages", "/total_pages"];

#[derive(Default)]
pub struct Pages {
    /// A field that is null throughout gets none. A vendor nulls what the account may not read, and that must not
    /// clear what the portal has.
    columns: HashMap<String, usize>,
    rows: Vec<Vec<(usize, String)>>,
    digests: HashSet<String>,
    stated_total: Option<u64>,
}

fn first_of<'a, T>(page: &'a Value, places: &[&str], read: impl Fn(&'a Value) -> Option<T>) -> Option<T> {
    places.iter().find_map(|place| read(page.pointer(place)?))
}

fn count(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

/// Of a `Link` header.
fn next_link(links: &str) -> Option<&str> {
    let mut parts = links.split('<').filter_map(|link| link.split_once('>'));
    parts.find(|(_, about)| spelling::has_phrase(&spelling::words(about), "rel next")).map(|(address, _)| address)
}

fn with_page(url: &Url, number: u64) -> Url {
    let mut next = url.clone();
    let others = url.query_pairs().filter(|(name, _)| name != "page");
    next.query_pairs_mut().clear().extend_pairs(others).append_pair("page", &number.to_string());
    next
}

impl Pages {
    /// Gives the address of the next page.
    pub fn add(&mut self, url: &Url, links: &str, body: &[u8]) -> Result<Option<Url>, FeedFault> {
        let page: Value = serde_json::from_slice(body).map_err(|_| FeedFault::Incomplete)?;
        let rows = first_of(&page, &ROWS_AT, Value::as_array).ok_or(FeedFault::NoRows)?;
        let digest = spelling::digest(serde_json::to_vec(rows).unwrap_or_default());
        if !self.digests.insert(digest) || self.digests.len() > MOST_PAGES {
            return Err(FeedFault::Loops);
        }
        for row in rows {
            let mut fields = BTreeMap::new();
            flatten("", row.as_object().map(|_| row).ok_or(FeedFault::NoRows)?, &mut fields);
            let cells = fields.into_iter().map(|(name, text)| {
                let next = self.columns.len();
                (*self.columns.entry(name).or_insert(next), text)
            });
            self.rows.push(cells.collect());
            if self.columns.len() > MOST_COLUMNS || self.columns.len().max(8) * self.rows.len() > MOST_CELLS {
                return Err(FeedFault::TooLarge);
            }
        }
        self.stated_total = first_of(&page, &TOTAL_AT, count).or(self.stated_total);
        let (fetched, pages) = (self.digests.len() as u64, first_of(&page, &PAGES_AT, count));
        // One vendor answers a page past the end with the last page again.
        if rows.is_empty() || pages.is_some_and(|pages| fetched >= pages) {
            return Ok(None);
        }
        let stated = first_of(&page, &NEXT_AT, |next| match count(next) {
            Some(number) => Some(with_page(url, number)),
            None => url.join(next.as_str().filter(|it| !it.is_empty())?).ok(),
        });
        Ok(stated.or_else(|| url.join(next_link(links)?).ok()).or(pages.map(|_| with_page(url, fetched + 1))))
    }

    pub fn into_csv(self) -> Result<Vec<u8>, FeedFault> {
        if self.stated_total.is_some_and(|total| total != self.rows.len() as u64) {
            return Err(FeedFault::Incomplete);
        }
        if self.columns.is_empty() {
            return Err(FeedFault::NoRows);
        }
        let (mut csv, width) = (csv::Writer::from_writer(Vec::new()), self.columns.len());
        let header = self.columns.into_iter().map(|(name, at)| (at, name)).collect();
        for cells in [header].into_iter().chain(self.rows) {
            let mut record = vec![String::new(); width];
            cells.into_iter().for_each(|(at, text)| record[at] = text);
            csv.write_record(record).map_err(|_| FeedFault::NoRows)?;
        }
        csv.into_inner().map_err(|_| FeedFault::NoRows)
    }
}

/// A nested field is named by its path, as `manager id`.
fn flatten(path: &str, value: &Value, fields: &mut BTreeMap<String, String>) {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match value {
        Value::Null => {}
        Value::Object(inner) => {
            inner.iter().for_each(|(name, it)| flatten(format!("{path} {name}").trim(), it, fields))
        }
        Value::Array(items) => _ = fields.insert(path.into(), items.iter().map(text).collect::<Vec<_>>().join(", ")),
        plain => _ = fields.insert(path.into(), text(plain)),
    }
}
