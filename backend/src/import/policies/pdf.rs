//! Reads a PDF, in which only the size of a line shows it to be a heading.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use portal_frontend::{Phrase, words as t};
use portal_pdf::{Line, Pdf};

use super::outline::Outline;
use crate::import::documents::explain;

const MOST_PAGES: usize = 3000;
/// Against the size of most of the text.
const LEAST_HEADING_SIZE: f64 = 1.12;
/// A line that is shorter than this share of the longest on its page ends its paragraph.
const FULL_LINE: f64 = 0.7;

/// In half points.
fn size_of(line: &Line) -> u32 {
    (line.size * 2.0).round() as u32
}

/// Without its digits, so that a page's number does not tell two footers apart.
fn pattern_of(line: &Line) -> String {
    line.text.replace(|letter: char| letter.is_ascii_digit(), "")
}

pub fn read(bytes: Vec<u8>) -> Result<Outline, Phrase> {
    let pdf = Pdf::open(bytes).map_err(explain)?;
    if pdf.page_count() > MOST_PAGES {
        return Err(t::policy_too_long(MOST_PAGES));
    }
    let mut pages =
        (0..pdf.page_count()).map(|page| pdf.lines_of(page)).collect::<Result<Vec<_>, _>>().map_err(explain)?;
    drop_headers_and_footers(&mut pages);
    let mut letters = BTreeMap::<u32, usize>::new();
    pages.iter().flatten().for_each(|line| *letters.entry(size_of(line)).or_default() += line.text.len());
    let (&body_size, _) = letters.iter().max_by_key(|(_, count)| **count).ok_or_else(t::policy_is_a_scan)?;
    let is_heading = |size: &&u32| f64::from(**size) >= f64::from(body_size) * LEAST_HEADING_SIZE;
    let heading_sizes: Vec<_> = letters.keys().rev().filter(is_heading).collect();
    let level_of = |line: &Line| {
        (1..=u8::MAX).zip(&heading_sizes).find(|(_, size)| ***size == size_of(line)).map(|(level, _)| level)
    };

    let (mut outline, mut text, mut level) = (Outline::default(), String::new(), None);
    for page in &pages {
        let longest = page.iter().map(|line| line.text.len()).max().unwrap_or(0) as f64;
        for line in page {
            if level_of(line) != level || line.text.starts_with(['•', '◦', '▪', '–']) {
                outline.push(level, &std::mem::take(&mut text), Vec::new());
            }
            level = level_of(line);
            text.extend([" ", &line.text]);
            if level.is_none()
                && (line.text.len() as f64) < longest * FULL_LINE
                && line.text.ends_with(['.', ':', '?', '!'])
            {
                outline.push(None, &std::mem::take(&mut text), Vec::new());
            }
        }
    }
    outline.push(level, &text, Vec::new());
    Ok(outline)
}

/// They are the first and last lines that most pages share.
fn drop_headers_and_footers(pages: &mut [Vec<Line>]) {
    let mut counts = HashMap::<_, usize>::new();
    for page in pages.iter() {
        let ends: BTreeSet<_> = page.first().into_iter().chain(page.last()).map(pattern_of).collect();
        ends.into_iter().for_each(|pattern| *counts.entry(pattern).or_default() += 1);
    }
    let least = (pages.len() / 2 + 1).max(3);
    for page in pages {
        let is_repeated = |line: &Line| counts.get(&pattern_of(line)).is_some_and(|count| *count >= least);
        page.pop_if(|line| is_repeated(line));
        if page.first().is_some_and(is_repeated) {
            page.remove(0);
        }
    }
}
