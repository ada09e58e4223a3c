//! What a file's name, or a page's text, says of the kind and the date of a document.

use std::collections::{BTreeMap, HashSet};

use chrono::{Datelike, NaiveDate};
use portal_config::mapping::PRESETS;
use portal_model::DocumentKind;

use crate::spelling::{
    self,
    date::{self, Reading},
};

/// A payslip's text has "Lohnsteuer" too, and a contract's has "week".
const ONLY_IN_NAMES: [&str; 3] = ["lohnsteuer", "week", "wk"];

#[derive(Clone, Default)]
pub struct Clues {
    /// The kinds that it names, the first one first, each as it is written there.
    pub kinds: Vec<(DocumentKind, String)>,
    /// Each as the one or two dates that it can mean.
    pub dates: Vec<[NaiveDate; 2]>,
    pub months: Vec<NaiveDate>,
    /// The one that it has most often.
    pub year: Option<i32>,
    /// Its amounts, without their marks.
    pub digits: HashSet<u64>,
    pub run: Option<i64>,
}

impl Clues {
    pub fn says(&self, kind: DocumentKind) -> Option<&str> {
        self.kinds.iter().find(|(named, _)| *named == kind).map(|(_, written)| written.as_str())
    }

    pub fn first_kind(&self) -> Option<DocumentKind> {
        self.kinds.first().map(|(kind, _)| *kind)
    }

    pub fn of_name(name: &str, today: NaiveDate) -> Self {
        let spaced = spelling::split_at_capitals(name).replace(['_', '/'], " ");
        let (_, dates, months) = take_dates(name, today);
        let words = spelling::words(name).replace(" run ", " run");
        Self {
            kinds: kinds_in(&spaced, &[]),
            year: year_in(&spaced, today).or(dates.first().map(|[date, _]| date.year())),
            run: words.split(' ').find_map(|word| word.strip_prefix("run")?.parse().ok()),
            dates,
            months,
            digits: HashSet::new(),
        }
    }

    pub fn of_text(text: &str, today: NaiveDate) -> Self {
        // Three numbers in a table are no date, and nor is an amount that a spreadsheet would take for one.
        let may_be_date = |text: &str| {
            let mut runs = text.split(|it: char| !it.is_ascii_digit()).map(str::len);
            text.contains(|it: char| it.is_ascii_digit())
                && runs.all(|digits| digits <= 4)
                && (!text.contains(' ') || text.contains(char::is_alphabetic))
        };
        let found = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<&str> {
            text.lines().flat_map(|line| date::found_in(line, |it| may_be_date(it) && is_wanted(it))).collect()
        };
        let digits =
            |word: &str| word.replace([',', '.', '\''], "").trim_matches(|it: char| !it.is_ascii_digit()).parse().ok();
        Self {
            kinds: kinds_in(text, &ONLY_IN_NAMES),
            dates: found(&|it| readings(it, today).is_some())
                .into_iter()
                .filter_map(|it| readings(it, today))
                .collect(),
            months: found(&|it| date::month(it).is_some()).into_iter().filter_map(date::month).collect(),
            year: year_in(text, today),
            digits: text.split_whitespace().filter_map(digits).collect(),
            run: None,
        }
    }
}

fn readings(text: &str, today: NaiveDate) -> Option<[NaiveDate; 2]> {
    let both = match date::read(text, today)? {
        Reading::Plain(date) | Reading::Proves(_, date) => [date, date],
        Reading::Either { day_first, month_first } => [day_first.min(month_first), day_first.max(month_first)],
        Reading::Blank => return None,
    };
    date::YEARS.contains(&both[0].year()).then_some(both)
}

/// A file's name without its dates, months and years, and then those dates and months.
pub fn take_dates(name: &str, today: NaiveDate) -> (String, Vec<[NaiveDate; 2]>, Vec<NaiveDate>) {
    let marks = ['_', '-', ' ', '.', '/', '(', ')', ','];
    let pieces: Vec<_> = name.split_inclusive(marks).collect();
    let (mut rest, mut dates, mut months, mut at) = (String::new(), Vec::new(), Vec::new(), 0);
    while at < pieces.len() {
        let stretch_from =
            |at: usize, count: usize| Some(pieces.get(at..at + count)?.concat().trim_matches(marks).to_owned());
        let stretch = |count| stretch_from(at, count);
        // An employee's number beside a month must not pass for a day, and so a date here spells its year out.
        let has_year =
            |text: &String| text.split(|it: char| !it.is_ascii_digit()).any(|run| [4, 6, 8].contains(&run.len()));
        let with_year = |count| stretch(count).filter(has_year);
        let is_number = |text: &String| text.bytes().all(|it| it.is_ascii_digit());
        let date = [1, 3]
            .into_iter()
            .find_map(|count| Some((count, readings(&with_year(count).filter(|it| it.len() >= 8)?, today)?)));
        // In `1_2026-12-31` the year is the date's, and makes no month with the counter before it.
        let is_before_date = stretch_from(at + 1, 3).is_some_and(|it| it.parse::<NaiveDate>().is_ok());
        let month = [1, 2].into_iter().filter(|count| *count == 1 || !is_before_date).find_map(|count| {
            let month = date::month(&with_year(count).filter(|it| !it.starts_with("00"))?)
                .filter(|it| it.year() <= today.year() + 1);
            Some((count, month?))
        });
        let pair = stretch(2).unwrap_or_default();
        if PRESETS.tax_form_words.contains(&spelling::words(&pair)) {
            // The 2 of W-2 is no month.
            rest.extend(pieces[at..at + 2].iter().copied());
            at += 2;
        } else if let Some((count, date)) = date {
            dates.push(date);
            at += count;
        } else if let Some((count, month)) = month {
            months.push(month);
            at += count;
        } else if is_tax_year(&pair) {
            at += 2;
        } else {
            let is_year = stretch(1).filter(is_number).is_some_and(|it| year_in(&it, today).is_some());
            rest.push_str(if is_year { "" } else { pieces[at] });
            at += 1;
        }
    }
    (rest, dates, months)
}

/// Such as `2025-26`.
fn is_tax_year(text: &str) -> bool {
    let years = text.split_once(['-', '_']).and_then(|(first, next)| first.parse::<i32>().ok().zip(next.parse().ok()));
    years.is_some_and(|(first, next): (_, i32)| date::YEARS.contains(&first) && (first + 1) % 100 == next)
}

fn year_in(text: &str, today: NaiveDate) -> Option<i32> {
    let mut counts = BTreeMap::new();
    let numbers =
        text.split(|it: char| !it.is_ascii_digit()).filter(|run| run.len() == 4).filter_map(|run| run.parse().ok());
    numbers
        .filter(|year| (date::YEARS.start..=today.year() + 1).contains(year))
        .for_each(|year| *counts.entry(year).or_insert(0) += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(year, _)| year)
}

fn kinds_in(text: &str, passed_over: &[&str]) -> Vec<(DocumentKind, String)> {
    let vocabularies = [
        (DocumentKind::Payslip, &PRESETS.payslip_words),
        (DocumentKind::TaxForm, &PRESETS.tax_form_words),
        (DocumentKind::Other, &PRESETS.paper_words),
    ];
    let words = format!(" {} ", spelling::words(text));
    let first_of = |(kind, phrases): (DocumentKind, &Vec<String>)| {
        let phrases = phrases.iter().filter(|phrase| !passed_over.contains(&phrase.as_str()));
        let (at, phrase) = phrases.filter_map(|phrase| Some((words.find(&format!(" {phrase} "))?, phrase))).min()?;
        Some((at, kind, as_written(text, phrase)))
    };
    let mut found: Vec<_> = vocabularies.into_iter().filter_map(first_of).collect();
    found.sort();
    found.into_iter().map(|(_, kind, written)| (kind, written)).collect()
}

/// `W-2` for `w 2`.
fn as_written(text: &str, phrase: &str) -> String {
    let tokens: Vec<_> = text.split_whitespace().collect();
    let mut stretches =
        (1..=phrase.split(' ').count()).flat_map(|length| tokens.windows(length)).map(|it| it.join(" "));
    let written = stretches.find(|stretch| spelling::words(stretch) == phrase).unwrap_or_else(|| phrase.to_uppercase());
    written.trim_matches(|it: char| !it.is_alphanumeric()).into()
}
