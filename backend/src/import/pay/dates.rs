//! Gives each row of a pay file its pay date and period.

use std::collections::{HashMap, HashSet};

use chrono::{Datelike, Days, Months, NaiveDate};
use portal_config::PayDays;
use portal_frontend::{Phrase, pages::Question, spelling::date as spelt, words as t};
use portal_model::About;

use super::rows::{self, DATE_FIELDS, When};
use crate::{
    import::{
        Report,
        answers::{NO, PERIOD_END, YES},
        cells::{Dates, RowReader, cell},
        file::Row,
        report::quoted,
        roster::PersonColumns,
        table::{Table, header_key},
    },
    spelling::{
        date::{self, Reading, YEARS},
        number,
    },
};

const LONGEST_PERIOD_DAYS: i64 = 95;
const WORDS_FOR_PAYING: [&str; 12] = [
    "pay",
    "paid",
    "payment",
    "check",
    "cheque",
    "pago",
    "pagamento",
    "paie",
    "paiement",
    "zahlung",
    "betaaldatum",
    "bayar",
];
const WORDS_FOR_OTHER_DATES: [&str; 14] = [
    "start",
    "hire",
    "hired",
    "join",
    "joined",
    "joining",
    "birth",
    "dob",
    "leaving",
    "termination",
    "eintritt",
    "ingreso",
    "admissao",
    "embauche",
];

pub type Period = (Option<NaiveDate>, Option<NaiveDate>);

/// Settles which columns and headings give dates.
pub fn find_columns(table: &mut Table, report: &mut Report) {
    drop_employment_dates(table);
    let is_month = |value: &&str| date::month(value).is_some();
    if let Some(column) = table.field("pay_date").filter(|at| table.values(*at).first().is_some_and(is_month)) {
        table.assign(column, Some("month"));
    }
    let is_undated = |it: rows::Dated| it.when == When::default();
    if report.answer_to(About::PayDate).is_none()
        && table.field("pay_date").is_none()
        && rows::dated(table).next().is_some_and(is_undated)
    {
        // People share their pay dates, and not their birthdays. One person has many pay dates, and one birthday.
        let people: HashSet<_> = table.first_rows().map(|row| PersonColumns::of(table).cells(row)).collect();
        let is_shared = |at: &usize| {
            table.distinct_values(*at) <= table.values(*at).len().div_ceil(3)
                || table.distinct_values(*at) > people.len()
        };
        let mut dates = table.holding(|value| date::is_date(value) && number::loosely(value).is_none());
        dates.retain(|at| table.first_headed(&[*at], &WORDS_FOR_OTHER_DATES).is_none());
        let paid = table.first_headed(&dates, &WORDS_FOR_PAYING).or(dates.into_iter().rfind(is_shared));
        match (paid, table.holding(|value| is_month(&value)).into_iter().find(is_shared)) {
            (Some(column), _) => table.suggest(column, "pay_date", t::holds_dates(), report),
            (_, Some(column)) => table.suggest(column, "month", t::holds_months(), report),
            _ => {}
        }
    }
    if let Some(heading) = rows::first_summary(table).filter(|_| table.mapping.skip_summaries.is_none()) {
        let question = Question::new(About::Summaries, t::ask_summaries(quoted(heading)));
        let question =
            question.choices([(YES, t::leave_them_out()), (NO, t::they_are_payslips())]).proposing(Some(YES));
        table.mapping.skip_summaries = Some(report.ask(question).as_deref() == Some(YES));
    }
}

/// "Start Date" and "End Date" are a period only as a pair, and a short one. Otherwise they are the employment's.
fn drop_employment_dates(table: &mut Table) {
    let ends = [table.field("period_start"), table.field("period_end")];
    let readings = |text: &str| match date::read(text, NaiveDate::default() + Months::new(1200)) {
        Some(Reading::Plain(day) | Reading::Proves(_, day)) => vec![day],
        Some(Reading::Either { day_first, month_first }) => vec![day_first, month_first],
        _ => Vec::new(),
    };
    let is_short = |row: &Row| {
        let [starts, ends] = ends.map(|column| readings(cell(*row, column)));
        starts.iter().any(|start| ends.iter().any(|end| (*end - *start).num_days().abs() <= LONGEST_PERIOD_DAYS))
    };
    if table.first_rows().filter(is_short).count() * 2 > table.first_rows().count() {
        return;
    }
    for at in ends.into_iter().flatten() {
        let column = &table.columns()[at];
        if !column.is_answered && ["startdate", "enddate"].contains(&header_key(&column.header).as_str()) {
            table.assign(at, None);
        }
    }
}

pub struct PayDates<'a> {
    columns: [Option<usize>; 3],
    /// For the date fields, and for months that are written as dates.
    dates: [Dates<'a>; 4],
    given: Option<NaiveDate>,
    /// For a file without pay dates: those that each of its periods gets.
    by_period: HashMap<When<'a>, (NaiveDate, Period)>,
}

impl<'a> PayDates<'a> {
    pub fn settle(table: &'a Table, countries: &[&str], today: NaiveDate, report: &mut Report) -> Self {
        let mut all = Vec::new();
        for it in rows::dated(table) {
            all.extend(all.last().is_none_or(|(_, last)| *last != it.when).then_some((it.row.number, it.when)));
        }
        let [pay_dates, starts, ends] =
            &mut [0, 1, 2].map(|at| all.iter().map(move |(row, when)| (*row, when.dates[at])));
        let needs_months = table.field("pay_date").is_none();
        let months = &mut all.iter().filter(|_| needs_months).map(|(row, when)| (*row, when.month[0]));
        let groups: [(_, &mut dyn Iterator<Item = _>); 4] =
            [("Pay Date", pay_dates), ("Period Start", starts), ("Period End", ends), ("Month", months)];
        let mut settled = Self {
            columns: DATE_FIELDS.map(|field| table.field(field)),
            dates: Dates::settle(groups, table, today, countries, report),
            given: report.answer_to(About::PayDate).and_then(|date| date.parse().ok()),
            by_period: HashMap::new(),
        };
        let undated: HashSet<_> = all.iter().map(|(_, when)| *when).filter(|when| when.dates[0].is_empty()).collect();
        if settled.columns[0].is_none() && !undated.is_empty() {
            settled.date_periods(table, undated, report);
        }
        settled
    }

    fn date_periods(&mut self, table: &Table, undated: HashSet<When<'a>>, report: &mut Report) {
        let calendar = table.mapping.pay_days.as_deref().and_then(|days| days.parse::<PayDays>().ok());
        let periods: Option<Vec<_>> = undated.into_iter().map(|when| Some((when, self.period_of(when)?))).collect();
        let periods = periods.unwrap_or_default();
        // A column of periods may hold weekly and monthly staff who are paid together. Months and sections do not.
        let is_one_payment = periods.len() <= 1
            || (self.columns[2].or(table.field("period")).is_some()
                && periods.iter().all(|(when, _)| when.month[0].is_empty()));
        let by_calendar = |(start, end): (Option<NaiveDate>, NaiveDate)| {
            let day = calendar.as_ref()?.first_on_or_after(start?).filter(|day| *day <= end)?;
            Some(day)
                .filter(|_| calendar.as_ref().and_then(|days| days.first_on_or_after(day + Days::new(1))) > Some(end))
        };
        let is_known = table.mapping.paid_at_period_end == Some(true)
            || periods.iter().all(|(_, period)| by_calendar(*period).is_some());
        let ends = periods.iter().map(|(_, (_, end))| *end);
        let mut question = Question::new(About::PayDate, t::ask_pay_date())
            .choices(ends.max().map(|end| (PERIOD_END, t::at_period_end(spelt(end)))));
        question.proposal = question.choices.first().map(|choice| choice.value.clone());
        let question = if is_one_payment { question.or_date(t::option_pay_date()) } else { question };
        let answer = if is_known && !periods.is_empty() && self.given.filter(|_| is_one_payment).is_none() {
            Some(PERIOD_END.into())
        } else {
            report.ask(question)
        };
        self.given = answer.as_ref().and_then(|date| date.parse().ok());
        let given = self.given;
        let dated =
            |(when, (start, end))| (when, (given.or(by_calendar((start, end))).unwrap_or(end), (start, Some(end))));
        self.by_period = periods.into_iter().filter(|(_, (start, end))| *start <= Some(*end)).map(dated).collect();
    }

    fn period_of(&self, When { dates, month: [month, year] }: When) -> Option<(Option<NaiveDate>, NaiveDate)> {
        let [start, end] = [1, 2].map(|at| self.dates[at].read(dates[at]).ok().flatten());
        // A spreadsheet holds a month as its first day. Any other day ends a period.
        let day = || self.dates[3].read(month).ok().flatten().or_else(|| date::month(&format!("{month} {year}")));
        let around = |day: NaiveDate| {
            if day.day() == 1 { (Some(day), day + Months::new(1) - Days::new(1)) } else { (None, day) }
        };
        end.map(|end| (start, end)).or_else(|| day().map(around))
    }

    pub fn of(&self, reader: &mut RowReader, when: When) -> (Option<NaiveDate>, Period) {
        if let Some((pay_date, period)) =
            Some(&self.by_period).filter(|all| !all.is_empty()).and_then(|all| all.get(&when))
        {
            return (Some(*pay_date), *period);
        }
        let pay_date = reader.required(self.columns[0], |_| self.pay_date(when.dates[0]));
        let [start, end] = [1, 2].map(|at| reader.optional(self.columns[at], |_| self.dates[at].read(when.dates[at])));
        if start.zip(end).is_some_and(|(start, end)| end < start) {
            reader.fault(self.columns[2], t::period_reversed());
        }
        (pay_date, (start, end))
    }

    fn pay_date(&self, text: &str) -> Result<Option<NaiveDate>, Phrase> {
        match (self.dates[0].read(text)?, self.given) {
            (Some(own), _) if own.year() < YEARS.start => Err(t::year_too_short(quoted(text), own.to_string())),
            (Some(own), Some(given)) if own != given => Err(t::other_pay_date(own.to_string(), given.to_string())),
            (own, given) => Ok(own.or(given)),
        }
    }
}

/// Asks about a pay date more than a year ahead, and gives the one that is meant.
pub fn confirmed(pay_date: NaiveDate, today: NaiveDate, report: &mut Report) -> NaiveDate {
    if pay_date <= today + Months::new(12) {
        return pay_date;
    }
    let year = pay_date.year();
    let swapped = pay_date.with_year(year / 100 * 100 + year % 10 * 10 + year / 10 % 10);
    let swapped = swapped.filter(|date| (*date - today).num_days().abs() <= 366);
    let question = Question::new(About::FarDate.of(pay_date), t::ask_far_date(spelt(pay_date)))
        .choices(swapped.map(|date| (date, t::digits_swapped(spelt(date)))))
        .choices([(pay_date, t::date_is_right())])
        .or_date(t::option_pay_date())
        .proposing(swapped.or(Some(pay_date)));
    report.ask(question).and_then(|date| date.parse().ok()).unwrap_or(pay_date)
}
