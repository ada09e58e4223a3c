//! Tells which source a file is from: by its headers, and among sources that share those, by its people.

use std::collections::HashMap;

use portal_config::mapping::Mapping;
use portal_frontend::{Phrase, Worded, pages::Question, words as t};
use portal_model::About;

use super::{Source, is_called};
use crate::{
    db::Reader,
    import::{
        Kind, Report,
        cells::cell,
        file::Row,
        report::{listed, quoted},
        roster::{PersonColumns, Roster, loose_id},
        table::{Grid, Table},
    },
    paging::clip,
    payroll::runs,
    people::Employee,
    spelling::date,
};

const SAMPLE_ROWS: usize = 300;
const PEOPLE_LOOKED_UP: usize = 20;

/// How many of the headers are the source's, in per cent.
fn likeness(source: &Source, grid: &Grid) -> usize {
    let headers = grid.header_keys();
    headers.intersection(&source.headers).count() * 100 / headers.len().max(source.headers.len()).max(1)
}

pub fn fits(source: &Source, grid: &Grid) -> bool {
    likeness(source, grid) >= 66
}

/// The source's name, and what it remembers. `None` while that is an open question.
pub async fn choose(
    db: &Reader,
    sources: &[Source],
    table: &mut Table,
    roster: &Roster<'_>,
    is_named_by_folder: bool,
    report: &mut Report,
) -> anyhow::Result<Option<(String, Mapping)>> {
    let of_kind: Vec<_> = sources.iter().filter(|source| source.kind == table.kind).collect();
    let fitting: Vec<_> = of_kind.iter().copied().filter(|source| fits(source, &table.grid)).collect();
    let mut familiar = Vec::new();
    let (mut evidence, mut is_misplaced) = (Vec::new(), false);
    for source in &fitting {
        match strangeness(db, source, fitting.len() > 1, table, roster).await? {
            None => familiar.push(*source),
            Some(reason) => {
                // A file can be put in the wrong folder.
                if is_named_by_folder && report.answer_to(About::Source).is_some_and(|name| is_called(source, name)) {
                    is_misplaced = true;
                    report.disregard_answer_to(About::Source);
                }
                evidence.push(reason);
            }
        }
    }
    let closest = familiar.iter().map(|source| likeness(source, &table.grid)).max();
    familiar.retain(|source| Some(likeness(source, &table.grid)) == closest);
    // Only pay depends on its source for more than answers, which a new source asks for again.
    let starts_afresh = fitting.is_empty() || (familiar.len() > 1 && closest < Some(100) && table.kind != Kind::Pay);
    let new_name = new_name(table, sources);
    let proposal = match familiar[..] {
        [] => Some(&new_name),
        _ if starts_afresh => Some(&new_name),
        [only] => Some(&only.name),
        _ => {
            evidence.push(t::fits_several_sources(listed(familiar.iter().map(|source| quoted(&source.name)))));
            None
        }
    };
    let question = Question::new(About::Source, t::ask_source())
        .evidence(evidence)
        .choices(of_kind.iter().map(|source| (&source.name, Phrase::verbatim(&source.name))))
        .choices([(&new_name, t::new_source(&new_name))])
        .or_text(t::name_of_new_source())
        .proposing(proposal);
    let is_required = is_misplaced || (!starts_afresh && familiar.len() != 1);
    let Some(name) = report.ask(Question { is_required, ..question }) else { return Ok(None) };
    Ok(match sources.iter().find(|source| is_called(source, &name)) {
        Some(source) if source.kind != table.kind => {
            report.stop(t::source_of_other_kind(quoted(&source.name), source.kind.words()));
            None
        }
        Some(source) => Some((source.name.clone(), source.mapping.clone())),
        None => Some((name, Mapping::default())),
    })
}

/// Why the file may not be this source's although it has its headers. Two countries may share one vendor's layout.
async fn strangeness(
    db: &Reader,
    source: &Source,
    has_rivals: bool,
    table: &mut Table,
    roster: &Roster<'_>,
) -> anyhow::Result<Option<Phrase>> {
    let Mapping { numbers, currency, employer, pay_days, .. } = &source.mapping;
    if numbers.is_empty() && table.kind != Kind::Pay {
        return Ok(None);
    }
    table.read_as(&Mapping::default(), &source.mapping, &mut Report::default());
    let columns = PersonColumns::of(table);
    let rows = table.grid.body().take(SAMPLE_ROWS);
    let name = quoted(&source.name);
    let (agreeing, disagreeing) = compare_links(source, rows.clone(), &columns, roster);
    if agreeing + disagreeing.len() > 0 {
        return Ok(disagreeing.first().filter(|_| agreeing <= disagreeing.len()).cloned());
    }
    let by_id = |row| roster.by_id_in(row, &columns).ok();
    let otherwise =
        |row| roster.by_email(cell(row, columns.email)).or_else(|_| roster.by_name(&columns.name(row))).ok();
    let brings_numbers = columns.id.is_some()
        && rows.clone().all(|row| by_id(row).is_none())
        && rows.clone().any(|row| otherwise(row).is_some());
    // A source with nothing of its own can take anybody's pay without harm.
    let has_own_facts = !numbers.is_empty() || currency.is_some() || employer.is_some() || pay_days.is_some();
    if !(has_own_facts || has_rivals || brings_numbers) {
        return Ok(None);
    }
    let mut people: Vec<_> = rows.filter_map(|row| by_id(row).or_else(|| otherwise(row))).map(|it| &it.id).collect();
    people.dedup();
    for employee in people.into_iter().take(PEOPLE_LOOKED_UP) {
        if runs::has_pay_from(db, employee, source.id).await? {
            return Ok(None);
        }
    }
    Ok(Some(t::source_paid_none_of_them(name)))
}

/// How many rows are the person whom the source links their number to, and what is known against each other one.
fn compare_links<'a>(
    source: &Source,
    rows: impl Iterator<Item = Row<'a>>,
    columns: &PersonColumns,
    roster: &Roster,
) -> (usize, Vec<Phrase>) {
    let links: HashMap<_, _> = source.mapping.numbers.iter().map(|(number, id)| (loose_id(number), id)).collect();
    let (mut agreeing, mut disagreeing) = (0, Vec::new());
    for row in rows {
        let number = cell(row, columns.id);
        let Some(linked) = links.get(&loose_id(number)).and_then(|id| roster.by_id(id).ok()) else { continue };
        let is_other = |it: &&Employee| it.id != linked.id;
        let named = [roster.addressed(cell(row, columns.email)), roster.named_alike(&columns.name(row))].concat();
        // Without a name, a number that somebody else has too says nothing of whose file this is.
        let other = match &named[..] {
            [] => roster.with_payroll_number(number).iter().copied().find(is_other),
            [first, ..] => Some(*first).filter(|_| named.iter().all(is_other)),
        };
        match other {
            Some(other) => {
                disagreeing.push(t::source_links_other(quoted(&source.name), quoted(number), &linked.name, &other.name))
            }
            None => agreeing += 1,
        }
    }
    (agreeing, disagreeing)
}

/// The file's name without its date, as `uk bureau` for `uk-bureau-2027-01.csv`.
fn new_name(table: &Table, sources: &[Source]) -> String {
    let file_name = &table.grid.file_name;
    let stem = file_name.rsplit_once('.').map_or(file_name.as_str(), |(stem, _)| stem);
    let is_dated = |word: &&str| date::may_be_part(&word.to_lowercase());
    let words: Vec<_> =
        stem.split(['-', '_', ' ', '.']).filter(|word| !word.is_empty() && !is_dated(word)).take(5).collect();
    let base = if words.is_empty() { table.kind.name().into() } else { clip(&words.join(" "), 60) };
    let names = (1..).map(|count| if count == 1 { base.clone() } else { format!("{base} {count}") });
    names.take(sources.len() + 1).find(|name| sources.iter().all(|source| !is_called(source, name))).unwrap_or(base)
}
