//! Reads a file's name. One that starts with an employee's ID and a year proves whose it is, as `00042_2026_W-2.pdf`
//! and `00042/2027-01-29.pdf` do. Any other is searched for a name or a number.

use chrono::NaiveDate;
use portal_frontend::{Phrase, words as t};

use super::{
    clues::{Clues, take_dates},
    mentions::{Finder, Mention, name_words},
};
use crate::{
    import::roster::{Roster, loose_id},
    paging::clip,
    people::Employee,
    spelling,
};

pub const TITLE_BYTES: usize = 100;

pub struct Named<'a> {
    pub owner: Option<Mention<'a>>,
    /// Without its folders, its extension and its owner.
    stem: String,
    /// For a tax form that is named by the rule.
    pub form_title: Option<String>,
    pub clues: Clues,
}

impl Named<'_> {
    /// What the names of several people's files share, such as `Contract`. It has no dates.
    pub fn pattern(&self, today: NaiveDate) -> String {
        tidy(&take_dates(&self.stem, today).0)
    }

    pub fn title(&self) -> String {
        tidy(&self.stem)
    }
}

fn tidy(text: &str) -> String {
    let spaced = text.replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    clip(spaced.trim_matches([' ', '-', ',', '.']), TITLE_BYTES)
}

pub fn read<'a>(path: &str, roster: &Roster<'a>, finder: &Finder<'a>, today: NaiveDate) -> Result<Named<'a>, Phrase> {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let names_another = |(person, rest): &(&Employee, &str)| {
        let mentions = finder.in_file_name(rest);
        mentions.of(person).is_none() && mentions.people.iter().any(|it| it.by_name)
    };
    if let Some((person, rest)) = by_the_rule(folders, stem, roster)?.filter(|it| !names_another(it)) {
        let year = year_of(rest).unwrap_or_default();
        // A tax year may be written as 2025-26.
        let ends = [format!("{}_", year + 1), format!("{:02}_", (year + 1) % 100)];
        let title = ends.iter().find_map(|end| rest[5..].strip_prefix(end)).unwrap_or(&rest[5..]);
        let clues = Clues { year: Some(year), ..Clues::of_name(rest, today) };
        let owner = Some(Mention { person, by_name: true, by_number: true, is_backed: true });
        return Ok(Named { owner, stem: rest.into(), form_title: clues.dates.is_empty().then(|| tidy(title)), clues });
    }
    let mentions = finder.in_file_name(&take_dates(&format!("{folders}/{stem}"), today).0);
    let owner = mentions.only();
    let stem = owner.map_or(stem.into(), |owner| without(owner.person, stem));
    let (own, with_folders) = (Clues::of_name(&stem, today), Clues::of_name(&format!("{folders}/{stem}"), today));
    let is_dated = own.year.is_some() || !own.months.is_empty();
    let kinds = if own.kinds.is_empty() { with_folders.kinds.clone() } else { own.kinds.clone() };
    Ok(Named { owner, stem, form_title: None, clues: Clues { kinds, ..if is_dated { own } else { with_folders } } })
}

fn without(owner: &Employee, stem: &str) -> String {
    let names = name_words(&owner.name);
    let numbers: Vec<_> =
        [owner.id.as_str()].into_iter().chain(owner.payroll_number.as_deref()).map(loose_id).collect();
    let is_theirs = |piece: &str| {
        let words = name_words(&spelling::split_at_capitals(piece));
        numbers.contains(&loose_id(piece.trim_matches(|it: char| !it.is_alphanumeric())))
            || (!words.is_empty() && words.iter().all(|word| names.contains(word)))
    };
    let pieces = stem.split_inclusive([' ', '_']).filter(|it| !is_theirs(it));
    pieces
        .flat_map(|it| it.split_inclusive(['-', '.']))
        .filter(|it| it.starts_with(|c: char| c.is_ascii_digit()) || !is_theirs(it))
        .collect()
}

/// The employee, and the rest of the name.
fn by_the_rule<'a, 's>(
    folders: &str,
    stem: &'s str,
    roster: &Roster<'a>,
) -> Result<Option<(&'a Employee, &'s str)>, Phrase> {
    // An ID may hold underscores itself, so each one is tried as its end.
    let splits =
        stem.match_indices(['_', ' ']).filter_map(|(at, _)| Some((roster.by_id(&stem[..at]).ok()?, &stem[at + 1..])));
    let owner = folder_for_a_person(folders, stem).and_then(|folder| roster.by_id(folder).ok());
    let mut readings: Vec<_> = splits.chain(owner.map(|employee| (employee, stem))).collect();
    readings.retain(|(_, rest)| year_of(rest).is_some());
    let mut named = readings.iter().map(|(employee, _)| *employee).chain(owner);
    match readings[..] {
        [] => Ok(None),
        [first @ (employee, _), ..] if named.all(|other| other.id == employee.id) => Ok(Some(first)),
        _ => Err(t::name_fits_several()),
    }
}

/// The innermost folder, unless it may be named for a year or a month and not for the employee with that ID.
fn folder_for_a_person<'f>(folders: &'f str, stem: &str) -> Option<&'f str> {
    let mut outwards = folders.rsplit('/');
    let (folder, parent) = (outwards.next()?, outwards.next().unwrap_or_default());
    let is_year = |name: &str| year_of(&format!("{name}_")).is_some();
    let may_be_month = folder.len() <= 2 && folder.parse().is_ok_and(|month: u8| (1..=12).contains(&month));
    let is_month =
        may_be_month && (is_year(parent) || stem.split(['-', '_', ' ']).nth(1) == Some(&format!("{folder:0>2}")));
    (!is_year(folder) && !is_month).then_some(folder)
}

fn year_of(rest: &str) -> Option<i32> {
    rest.get(..4)?
        .parse()
        .ok()
        .filter(|year| spelling::date::YEARS.contains(year) && rest[4..].starts_with(['-', '_', ' ']))
}
