//! Tells which source a file is from: by its headers, and among sources that share those, by its people.

use portal_config::mapping::Mapping;
use portal_frontend::{Phrase, Worded, pages::Question, words as t};
use portal_model::About;

use super::{Source, is_called};
use crate::{
    db::Reader,
    import::{
        Kind, Report,
        cells::cell,
        report::{listed, quoted},
        roster::{PersonColumns, Roster, loose_id},
        table::{Grid, Table},
    },
    payroll::runs,
    people::Employee,
};

const SAMPLE_ROWS: usize = 300;
const PEOPLE_LOOKED_UP: usize = 20;

/// Whether two thirds of the headers are the source's.
pub fn fits(source: &Source, grid: &Grid) -> bool {
    let headers = grid.header_keys();
    headers.intersection(&source.headers).count() * 3 >= headers.len().max(source.headers.len()) * 2
}

/// The source's name, and what it remembers. `None` while that is an open question.
pub async fn choose(
    db: &Reader,
    sources: &[Source],
    table: &mut Table,
    roster: &Roster<'_>,
    report: &mut Report,
) -> anyhow::Result<Option<(String, Mapping)>> {
    let of_kind: Vec<_> = sources.iter().filter(|source| source.kind == table.kind).collect();
    let fitting: Vec<_> = of_kind.iter().copied().filter(|source| fits(source, &table.grid)).collect();
    let mut familiar = Vec::new();
    let mut evidence = Vec::new();
    for source in &fitting {
        match strangeness(db, source, fitting.len() > 1, table, roster).await? {
            None => familiar.push(&source.name),
            Some(reason) => evidence.push(reason),
        }
    }
    let new_name = new_name(table, sources);
    let proposal = match familiar[..] {
        [] => Some(&new_name),
        [only] => Some(only),
        _ => {
            evidence.push(t::fits_several_sources(listed(familiar.iter().map(|name| quoted(name)))));
            None
        }
    };
    let question = Question::new(About::Source, t::ask_source())
        .evidence(evidence)
        .choices(of_kind.iter().map(|source| (&source.name, Phrase::verbatim(&source.name))))
        .choices([(&new_name, t::new_source(&new_name))])
        .or_text(t::name_of_new_source())
        .proposing(proposal);
    let is_required = !fitting.is_empty() && familiar.len() != 1;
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
    let has_own_facts = currency.is_some() || employer.is_some() || pay_days.is_some();
    if numbers.is_empty() && (table.kind != Kind::Pay || !(has_rivals || has_own_facts)) {
        return Ok(None);
    }
    table.read_as(&Mapping::default(), &source.mapping, &mut Report::default());
    let columns = PersonColumns::of(table);
    let rows = table.grid.body().take(SAMPLE_ROWS);
    let name = quoted(&source.name);
    if numbers.is_empty() {
        let find = |row| {
            roster
                .by_id_in(row, &columns)
                .or_else(|_| roster.by_email(cell(row, columns.email)))
                .or_else(|_| roster.by_name(&columns.name(row)))
        };
        let mut people: Vec<_> = rows.filter_map(|row| find(row).ok()).map(|it| &it.id).collect();
        people.dedup();
        for employee in people.into_iter().take(PEOPLE_LOOKED_UP) {
            if runs::has_pay_from(db, employee, source.id).await? {
                return Ok(None);
            }
        }
        return Ok(Some(t::source_paid_none_of_them(name)));
    }
    let links: std::collections::HashMap<_, _> = numbers.iter().map(|(number, id)| (loose_id(number), id)).collect();
    let (mut agreeing, mut disagreeing) = (0, Vec::new());
    for row in rows {
        let number = cell(row, columns.id);
        let Some(linked) = links.get(&loose_id(number)).and_then(|id| roster.by_id(id).ok()) else { continue };
        let own_name = columns.name(row);
        let is_other = |it: &&Employee| it.id != linked.id;
        // Without a name, a number that somebody else has too says nothing of whose file this is.
        let rivals =
            if own_name.is_empty() { roster.with_payroll_number(number) } else { roster.named_alike(&own_name) };
        match rivals.iter().copied().find(is_other).filter(|_| own_name.is_empty() || rivals.iter().all(is_other)) {
            Some(other) => disagreeing.push(t::source_links_other(&name, quoted(number), &linked.name, &other.name)),
            None => agreeing += 1,
        }
    }
    let is_familiar = agreeing > disagreeing.len();
    Ok((!is_familiar).then(|| disagreeing.into_iter().next().unwrap_or_else(|| t::source_paid_none_of_them(name))))
}

/// The file's name without its date, as `uk bureau` for `uk-bureau-2027-01.csv`.
fn new_name(table: &Table, sources: &[Source]) -> String {
    let file_name = &table.grid.file_name;
    let stem = file_name.rsplit_once('.').map_or(file_name.as_str(), |(stem, _)| stem);
    let is_dated = |word: &&str| {
        word.contains(|letter: char| letter.is_ascii_digit())
            || crate::spelling::date::month_number(&word.to_lowercase()).is_some()
    };
    let words: Vec<_> =
        stem.split(['-', '_', ' ', '.']).filter(|word| !word.is_empty() && !is_dated(word)).take(5).collect();
    let base = if words.is_empty() { table.kind.name().into() } else { crate::paging::clip(&words.join(" "), 60) };
    let names = (1..).map(|count| if count == 1 { base.clone() } else { format!("{base} {count}") });
    names.take(sources.len() + 1).find(|name| sources.iter().all(|source| !is_called(source, name))).unwrap_or(base)
}
