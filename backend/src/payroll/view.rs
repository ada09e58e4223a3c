//! Turns a person's payslips into the payroll views.

use chrono::{Datelike, Months, NaiveDate, TimeDelta};
use mcp_app_kit::Error;
use portal_config::PayDays;
use portal_frontend::{
    Phrase,
    views::{MonthlyNet, Payslip, PayslipSummary, YearToDate},
    words as t,
};
use portal_model::{Currency, EmployeeId, LineKind, RunId, RunKind};

use super::{StoredPayslip, gross, line_notes::LineNotes, lines, rhythm, store, sum, take_home, year_to_date};
use crate::{
    db::Reader,
    holidays::{self, Calendar},
    tax_year::TaxCalendar,
};

/// Nothing further from a payslip bears on how it is shown: a year, and a pay period before that.
const REACH: TimeDelta = TimeDelta::days(420);

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Brief,
    Whole,
}

#[derive(Clone, Copy)]
pub enum Span {
    /// Just what the latest payslip and its year need, however long the history is.
    Latest,
    All,
}

/// One person's released pay.
pub struct History {
    payslips: Vec<StoredPayslip>,
    payee: store::Payee,
    pub(super) notes: LineNotes,
    today: NaiveDate,
}

impl History {
    pub async fn load(db: &Reader, employee: &EmployeeId, span: Span, today: NaiveDate) -> anyhow::Result<Self> {
        let (payee, notes) = tokio::try_join!(store::payee(db, employee), LineNotes::load(db))?;
        let from = match span {
            Span::Latest => payee.last_paid.map(|last| last - REACH),
            Span::All => None,
        };
        Ok(Self { payslips: store::history(db, employee, from).await?, payee, notes, today })
    }

    /// By the calendar of their source, or else by the company's, if that is theirs.
    pub async fn next_pay_day(&self, db: &Reader, company: Option<&PayDays>) -> anyhow::Result<Option<NaiveDate>> {
        let regular: Vec<_> = self.newest_first().filter(|payslip| payslip.run_kind == RunKind::Regular).collect();
        let own = self.payee.pay_days.as_deref().and_then(|days| days.parse().ok());
        let calendar = own.as_ref().or_else(|| company.filter(|days| rhythm::fits(days, &regular)));
        let (from, to) = (self.today - Months::new(1), self.today + Months::new(3));
        let amendments = if calendar.is_some() { holidays::company_days(db, from, to).await? } else { Vec::new() };
        let holidays =
            Calendar::new(self.payee.country.as_deref(), self.payee.region.as_deref(), &amendments, from, to);
        Ok(rhythm::next_pay_day(calendar, &regular, &holidays, self.today))
    }

    /// Whether their tax years run into the next calendar year.
    pub fn has_split_years(&self) -> bool {
        let by_country = || TaxCalendar::of(self.payee.country.as_deref(), "");
        self.newest_first().next().map_or_else(by_country, |last| self.calendar(last)).is_split()
    }

    /// From the latest payslip's tax year back to the first one's.
    pub fn years(&self) -> impl Iterator<Item = i32> {
        let ends = self.payee.first_paid.zip(self.newest_first().next());
        let years = ends.map(|(first, last)| self.calendar(last).year_of(first)..=self.year_of(last));
        years.into_iter().flatten().rev()
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &StoredPayslip> {
        self.payslips.iter().rev().filter(|payslip| payslip.run_kind != RunKind::Opening)
    }

    /// A move abroad leaves earlier payslips in their own tax years, while a corrected country reaches them too.
    fn calendar(&self, payslip: &StoredPayslip) -> TaxCalendar {
        let today = self.payee.country.as_deref();
        let then = payslip.country.as_deref();
        let pays_in = |country: &&str| Currency::of_country(country) == Some(payslip.currency);
        TaxCalendar::of(
            if then == today { then } else { today.filter(pays_in).or(then).or(today) },
            payslip.currency.code(),
        )
    }

    pub fn year_on(&self, date: NaiveDate) -> i32 {
        TaxCalendar::of(self.payee.country.as_deref(), "").year_of(date)
    }

    pub fn year_of(&self, payslip: &StoredPayslip) -> i32 {
        self.calendar(payslip).year_of(payslip.pay_date)
    }

    /// The latest that `matches`. Of two on one date, the regular one.
    pub fn latest(&self, matches: impl Fn(&StoredPayslip) -> bool) -> Option<&StoredPayslip> {
        self.newest_first()
            .filter(|payslip| matches(payslip))
            .max_by_key(|payslip| (payslip.pay_date, payslip.run_kind == RunKind::Regular))
    }

    /// Someone else's payslip gets the answer that one which does not exist gets.
    pub fn find(&self, id: Option<&str>, pay_date: Option<NaiveDate>) -> Result<&StoredPayslip, Error> {
        let matches = |payslip: &StoredPayslip| {
            id.is_none_or(|id| payslip.id.as_str() == id) && pay_date.is_none_or(|date| payslip.pay_date == date)
        };
        self.latest(matches).ok_or_else(|| {
            let dates: Vec<_> = self.newest_first().take(6).map(|payslip| payslip.pay_date.to_string()).collect();
            let message = if dates.is_empty() {
                t::you_have_no_payslip()
            } else {
                t::no_such_payslip(Phrase::joined(dates, ", "))
            };
            // Only an id can be someone else's.
            if id.is_some() { Error::not_found(message) } else { Error::nothing_yet(message) }
        })
    }

    pub fn payslip(&self, payslip: &StoredPayslip, detail: Detail) -> anyhow::Result<Payslip> {
        let calendar = self.calendar(payslip);
        let year = calendar.year_of(payslip.pay_date);
        let start = calendar.start(year);
        let is_near = |other: &&StoredPayslip| (other.pay_date - payslip.pay_date).abs() <= REACH;
        let same_currency: Vec<_> =
            self.payslips.iter().filter(is_near).filter(|other| other.currency == payslip.currency).collect();
        let in_year: Vec<_> =
            same_currency.iter().copied().filter(|it| (start..=payslip.pay_date).contains(&it.pay_date)).collect();
        let mut slips = in_year.iter().map(|it| it.slip()).collect::<anyhow::Result<Vec<_>>>()?;
        self.notes.rename_in(&mut slips);
        // A rehire's date can lie after payslips of the same year, which still count.
        let expected_from =
            self.payee.hire_date.filter(|hired| *hired > start && *hired <= in_year[0].pay_date).unwrap_or(start);
        for date in rhythm::dates_after_gaps(payslip, &same_currency, expected_from) {
            slips[in_year.partition_point(|it| it.pay_date < date)].follows_gap = true;
        }
        let at = in_year.iter().position(|it| it.id == payslip.id).expect("a payslip lies in its own year");
        // The provider's totals are as of this payslip, without a later one of the same day.
        if slips[at].states_totals() {
            slips.truncate(at + 1);
        }
        let slip = &slips[at];
        let totals = year_to_date::totals(slip, &slips);

        let currency = payslip.currency;
        let amount = |minor| currency.amount(minor);
        let reimbursed = sum(&slip.lines, LineKind::Reimbursement);
        Ok(Payslip {
            id: payslip.id.clone(),
            pay_date: payslip.pay_date,
            period_start: payslip.period_start,
            period_end: payslip.period_end,
            is_off_cycle: payslip.run_kind == RunKind::OffCycle,
            net_change: None,
            ask: None,
            is_upcoming: payslip.pay_date > self.today,
            employer: payslip.employer.clone(),
            details: payslip
                .details
                .as_deref()
                .filter(|_| detail == Detail::Whole)
                .map_or(Ok(Vec::new()), serde_json::from_str)?,
            currency: payslip.currency,
            net: amount(payslip.net),
            gross: amount(gross(&slip.lines)),
            taxes: amount(sum(&slip.lines, LineKind::Tax)),
            deductions: amount(sum(&slip.lines, LineKind::Deduction)),
            non_cash: amount(sum(&slip.lines, LineKind::NonCash)),
            reimbursed: amount(reimbursed),
            paid: amount(take_home(&slip.lines) + reimbursed),
            year_to_date: YearToDate {
                year: calendar.label(year),
                gross: amount(totals.gross),
                taxes: amount(totals.of_kind(LineKind::Tax)),
                deductions: amount(totals.of_kind(LineKind::Deduction)),
                net: amount(totals.net),
                is_partial: totals.is_partial,
            },
            lines: lines::shown(totals.components, &self.notes, detail, currency),
        })
    }

    /// Net pay in `last`'s currency, for the twelve calendar months that end with its own.
    pub fn months(&self, last: &StoredPayslip) -> Vec<MonthlyNet> {
        let month_number = |payslip: &StoredPayslip| payslip.pay_date.year() * 12 + payslip.pay_date.month() as i32;
        let mut nets = [None; 12];
        for payslip in self.newest_first().filter(|payslip| payslip.currency == last.currency) {
            let back = usize::try_from(month_number(last) - month_number(payslip)).ok();
            if let Some(net) = back.and_then(|back| nets.get_mut(back)) {
                *net = Some(net.unwrap_or(0) + payslip.net);
            }
        }
        let month = |back: usize| {
            let month = last.pay_date.with_day(1)?.checked_sub_months(Months::new(back as u32))?;
            Some(MonthlyNet { month, net: nets[back].map(|net| last.currency.amount(net)) })
        };
        (0..nets.len()).rev().filter_map(month).collect()
    }
}

/// A payslip as its owner would see it, if it were released in place of that of the run `in_place_of`.
pub async fn preview(
    db: &Reader,
    employee: &EmployeeId,
    unreleased: StoredPayslip,
    in_place_of: Option<RunId>,
    today: NaiveDate,
) -> anyhow::Result<Payslip> {
    let mut history = History::load(db, employee, Span::All, today).await?;
    history.payslips.retain(|payslip| Some(payslip.run_id) != in_place_of);
    history.payslips.push(unreleased.clone());
    history.payslips.sort_by_key(|payslip| (payslip.pay_date, payslip.run_kind, payslip.run_id));
    history.payslip(&unreleased, Detail::Whole)
}

pub fn summary(payslip: &StoredPayslip) -> anyhow::Result<PayslipSummary> {
    let (id, pay_date, currency) = (payslip.id.clone(), payslip.pay_date, payslip.currency);
    let lines = payslip.slip()?.lines;
    let (net, gross) = (currency.amount(payslip.net), Some(currency.amount(gross(&lines))));
    Ok(PayslipSummary { id, pay_date, net, gross, currency, kind: Some(payslip.run_kind) })
}
