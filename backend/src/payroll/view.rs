//! Turns a person's payslips into the payroll views.

use chrono::{Datelike, Months, NaiveDate, TimeDelta};
use mcp_app_kit::Error;
use portal_config::PayDays;
use portal_frontend::{
    Phrase,
    spelling::date,
    views::{LineChange, MonthlyNet, PayChange, PayLine, Payslip, PayslipSummary, YearToDate},
    words as t,
};
use portal_model::{Currency, EmployeeId, LineKind, RunId, RunKind};

use super::{StoredPayslip, change, gross, store, sum, take_home, year_to_date, year_to_date::Component};
use crate::{db::Reader, paging::clip, tax_year::TaxCalendar};

/// `get_payroll` stays small in the transcript however many lines a payslip has.
const LINES_IN_BRIEF: usize = 14;
const DESCRIPTION_IN_BRIEF: usize = 48;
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
}

impl History {
    pub async fn load(db: &Reader, employee: &EmployeeId, span: Span) -> anyhow::Result<Self> {
        let payee = store::payee(db, employee).await?;
        let from = match span {
            Span::Latest => payee.last_paid.map(|last| last - REACH),
            Span::All => None,
        };
        Ok(Self { payslips: store::history(db, employee, from).await?, payee })
    }

    pub fn pay_days(&self) -> Option<PayDays> {
        self.payee.pay_days.as_deref()?.parse().ok()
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
        let at = in_year.iter().position(|it| it.id == payslip.id).expect("a payslip lies in its own year");
        // The provider's totals are as of this payslip, without a later one of the same day.
        if slips[at].states_totals() {
            slips.truncate(at + 1);
        }
        let slip = &slips[at];
        let totals = year_to_date::totals(slip, &slips);
        // A rehire's date can lie after payslips of the same year, which still count.
        let expected_from =
            self.payee.hire_date.filter(|hired| *hired > start && *hired <= in_year[0].pay_date).unwrap_or(start);

        let currency = payslip.currency;
        let amount = |minor| currency.amount(minor);
        let reimbursed = sum(&slip.lines, LineKind::Reimbursement);
        Ok(Payslip {
            id: payslip.id.clone(),
            pay_date: payslip.pay_date,
            period_start: payslip.period_start,
            period_end: payslip.period_end,
            is_off_cycle: payslip.run_kind == RunKind::OffCycle,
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
                is_partial: totals
                    .is_complete
                    .map_or_else(|| year_to_date::is_partial(payslip, &same_currency, expected_from), |it| !it),
            },
            lines: lines(totals.components, detail, currency),
        })
    }

    /// Net pay in `last`'s currency, for the twelve calendar months that end with its own.
    pub fn months(&self, last: &StoredPayslip) -> Vec<MonthlyNet> {
        let month_number = |payslip: &StoredPayslip| payslip.pay_date.year() * 12 + payslip.pay_date.month() as i32;
        let mut nets = [0; 12];
        for payslip in self.newest_first().filter(|payslip| payslip.currency == last.currency) {
            let back = usize::try_from(month_number(last) - month_number(payslip)).ok();
            if let Some(net) = back.and_then(|back| nets.get_mut(back)) {
                *net += payslip.net;
            }
        }
        let month = |back: usize| {
            let month = last.pay_date.with_day(1)?.checked_sub_months(Months::new(back as u32))?;
            Some(MonthlyNet { month, net: last.currency.amount(nets[back]) })
        };
        (0..nets.len()).rev().filter_map(month).collect()
    }

    /// Against the regular payslip before it, since a one-off payment is no measure of usual pay.
    pub fn change(&self, current: &StoredPayslip) -> anyhow::Result<PayChange> {
        let is_before = |it: &StoredPayslip| {
            it.currency == current.currency && (it.pay_date, it.run_kind) < (current.pay_date, current.run_kind)
        };
        let previous =
            self.latest(|it| is_before(it) && it.run_kind == RunKind::Regular).or_else(|| self.latest(is_before));
        let is_first = || Error::nothing_yet(t::first_payslip(date(current.pay_date), current.currency.code()));
        let previous = previous.ok_or_else(is_first)?;
        let slips = [previous.slip()?, current.slip()?];
        let amount = |minor| current.currency.amount(minor);
        let changes = change::differences(&slips[0], &slips[1]).into_iter().map(|it| LineChange {
            kind: it.kind,
            description: it.description.into(),
            before: amount(it.before),
            after: amount(it.after),
            effect: amount(it.effect),
        });
        Ok(PayChange {
            id: Some(current.id.clone()),
            net_change: amount(current.net - previous.net),
            currency: current.currency,
            current: summary(current),
            previous: summary(previous),
            changes: changes.collect(),
        })
    }
}

/// A payslip as its owner would see it, if it were released in place of that of the run `in_place_of`.
pub async fn preview(
    db: &Reader,
    employee: &EmployeeId,
    unreleased: StoredPayslip,
    in_place_of: Option<RunId>,
) -> anyhow::Result<Payslip> {
    let mut history = History::load(db, employee, Span::All).await?;
    history.payslips.retain(|payslip| Some(payslip.run_id) != in_place_of);
    history.payslips.push(unreleased.clone());
    history.payslips.sort_by_key(|payslip| (payslip.pay_date, payslip.run_kind, payslip.run_id));
    history.payslip(&unreleased, Detail::Whole)
}

pub fn summary(payslip: &StoredPayslip) -> PayslipSummary {
    let net = payslip.currency.amount(payslip.net);
    PayslipSummary { id: payslip.id.clone(), pay_date: payslip.pay_date, net, currency: payslip.currency }
}

/// In brief, it keeps the largest components and gives each kind one line for the rest, so that the sums still hold.
fn lines(mut components: Vec<Component>, detail: Detail, currency: Currency) -> Vec<PayLine> {
    let description_bytes = if detail == Detail::Brief { DESCRIPTION_IN_BRIEF } else { usize::MAX };
    let line = |group: &[Component]| PayLine {
        kind: group[0].kind,
        description: match group {
            [only] => clip(only.description, description_bytes),
            _ => t::other_lines().to_string(),
        },
        amount: currency.amount(group.iter().map(|component| component.amount).sum()),
        year_to_date: currency.amount(group.iter().map(|component| component.total).sum()),
        is_merged: group.len() > 1,
    };
    let mut rest = Vec::new();
    if detail == Detail::Brief && components.len() > LINES_IN_BRIEF {
        components.sort_by_key(|component| std::cmp::Reverse((component.amount.abs(), component.total.abs())));
        rest = components.split_off(LINES_IN_BRIEF - 4);
        rest.sort_by_key(|component| component.kind);
    }
    let groups = components.chunks(1).chain(rest.chunk_by(|one, next| one.kind == next.kind));
    let mut lines: Vec<_> = groups.map(line).collect();
    lines.sort_by_key(|line| line.kind);
    lines
}
