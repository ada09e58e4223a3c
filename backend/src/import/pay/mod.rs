//! `import pay`: one run for each pay date in the file, whether it is laid out long, wide or as a journal.

mod arithmetic;
mod currency;
mod dates;
mod layout;
mod long;
mod placing;
mod read;
mod reading;
mod reconcile;
mod rows;
mod signs;
mod sums;
mod terms;
mod totals;
mod values;
mod words;

use std::{collections::BTreeMap, sync::Arc};

use layout::{Layout, LineMeanings, Meaning};
use portal_frontend::{pages::Question, words as t};
use portal_model::{About, RunKind};
pub use words::Words;

use super::{Job, Report, cells::Numbers, limits::MOST_PAY_DATES, payees::Payees, roster::Roster, table::Table};
use crate::payroll::runs::{self, NewRun};

pub async fn import(job: &Job<'_>, table: &mut Table, report: &mut Report) -> anyhow::Result<()> {
    let roster = Roster::new(&job.everyone);
    if roster.is_empty() {
        report.stop(t::no_people_yet());
        return Ok(());
    }
    offer_facts_of_source(table, report);
    let Some((layout, numbers)) = understand(job, table, &roster, report) else { return Ok(()) };
    let table = &*table;
    let confirmed = runs::confirmed_names(&job.import.portal.db).await?;
    let payees = Payees::find(table, rows::dated(table).map(|it| it.head), &roster, &confirmed, report);
    if report.is_stopped() {
        return Ok(());
    }
    let kind = kind_of_run(report);
    let mut drafts = read::payslips(table, &layout, &numbers, &payees, job.import.actor.today, report);
    if report.is_stopped() {
        return Ok(());
    }
    signs::settle(&mut drafts, table, report);
    let checked = reconcile::checked(drafts, table, &layout, &payees, kind == RunKind::Opening, report);
    let new_runs = by_date(job, checked, kind, &table.grid.file_name, report);
    if report.is_stopped() {
        return Ok(());
    }
    placing::place_and_store(job, table, &new_runs, &payees, report).await
}

/// Settles what each column and line is, and how amounts are spelt.
fn understand(job: &Job, table: &mut Table, roster: &Roster, report: &mut Report) -> Option<(Layout, Numbers)> {
    table.need_people(roster, report);
    dates::find_columns(table, report);
    long::find_columns(table, report);
    layout::pair_years_to_date(table);
    let mut lines =
        LineMeanings::of(table).map_err(|fault| report.stop(fault)).ok().filter(|_| !report.is_stopped())?;
    let wide = terms::columns(table);
    let may_be_money = |term: &&terms::Term| term.meaning.map_or(!term.words.is_measure, |it| it != Meaning::Ignored);
    let totals = (0..table.columns().len()).filter(|at| table.columns()[*at].year_to_date_of.is_some());
    let long = ["amount", "amount_taken_off", "year_to_date"].into_iter().filter_map(|field| table.field(field));
    let money: Vec<_> =
        wide.iter().filter(may_be_money).filter_map(|term| term.column).chain(totals).chain(long).collect();
    let has_thousandths = currency::may_have_thousandths(table, &job.everyone);
    let numbers = Numbers::settle(&money, has_thousandths, table, table.rows(), report);
    if report.is_stopped() {
        return None;
    }
    let terms = terms::sample(table, wide, &lines, &numbers);
    let has_net = reading::settle(table, &terms, &mut lines, report);
    let layout = Layout::of(table, lines, has_net);
    if !layout.has_pay(table) {
        report.stop(t::no_amount_column());
    }
    (!report.is_stopped()).then_some((layout, numbers))
}

fn offer_facts_of_source(table: &mut Table, report: &mut Report) {
    let mapping = &mut table.mapping;
    let employer = Question::new(About::Employer, t::ask_employer()).or_text(t::employer());
    mapping.employer = report.offer(employer.proposing(mapping.employer.take()));
    let pay_days =
        Question::new(About::PayDays, t::ask_pay_days()).evidence([t::pay_days_hint()]).or_text(t::pay_days());
    mapping.pay_days = report.offer(pay_days.proposing(mapping.pay_days.take()));
}

fn kind_of_run(report: &mut Report) -> RunKind {
    let kinds = [
        (RunKind::Regular, t::is_regular_pay()),
        (RunKind::OffCycle, t::is_extra_payment()),
        (RunKind::Opening, t::is_opening_totals()),
    ];
    let question = Question::new(About::RunKind, t::ask_run_kind()).choices(kinds).proposing(Some(RunKind::Regular));
    report.offer(question).as_deref().and_then(RunKind::named).unwrap_or(RunKind::Regular)
}

fn by_date<'a>(
    job: &Job,
    checked: reconcile::Checked<'a>,
    kind: RunKind,
    file_name: &'a str,
    report: &mut Report,
) -> Vec<NewRun<'a>> {
    let corrects_a_run = job.import.options.replaces.is_some();
    let new_run = |pay_date| NewRun {
        pay_date,
        kind,
        slips: Vec::new(),
        unpaid: Vec::new(),
        file_name,
        dates_in_file: Arc::default(),
    };
    // Rows of zeros make a run only as a correction, which takes those payslips away.
    let may_be_only_zeros = corrects_a_run || checked.slips.is_empty();
    let mut runs: BTreeMap<_, _> =
        checked.slips.into_iter().map(|(date, slips)| (date, NewRun { slips, ..new_run(date) })).collect();
    for (date, employee) in checked.unpaid {
        if may_be_only_zeros || runs.contains_key(&date) {
            runs.entry(date).or_insert_with(|| new_run(date)).unpaid.push(employee);
        }
    }
    match runs.len() {
        0 if !report.is_refused() => report.stop(t::no_pay_in_file()),
        count if count > MOST_PAY_DATES => report.stop(t::too_large_file(t::limit_pay_dates(MOST_PAY_DATES))),
        2.. if corrects_a_run => report.stop(t::replaces_one_date()),
        _ => runs
            .values_mut()
            .for_each(|run| run.pay_date = dates::confirmed(run.pay_date, job.import.actor.today, report)),
    }
    let mut runs: Vec<_> = runs.into_values().collect();
    runs.sort_by_key(|run| run.pay_date);
    let dates: Arc<[_]> = runs.iter().map(|run| run.pay_date).collect();
    runs.iter_mut().for_each(|run| run.dates_in_file = dates.clone());
    if let Some([twice, _]) = runs.windows(2).find(|pair| pair[0].pay_date == pair[1].pay_date) {
        report.stop(t::date_is_in_file_already(twice.pay_date.to_string()));
    }
    runs
}
