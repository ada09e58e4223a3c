use askama::Template;
use chrono::{Datelike, Months, NaiveDate};
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, Period, contact, dotted, figure, initials, unit_name};
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/team.html")]
pub struct Team {
    pub today: NaiveDate,
    /// Of all direct reports.
    pub count: usize,
    pub reports: Vec<TeamMember>,
    /// False if HR has imported no absences.
    pub knows_absences: bool,
    pub paging: Paging,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TeamMember {
    pub name: String,
    pub job_title: Option<String>,
    pub location: Option<String>,
    pub email: Option<String>,
    pub start_date: Option<NaiveDate>,
    pub service: Option<Service>,
    /// Only the types that HR has marked as holiday.
    pub balances: Vec<HolidayBalance>,
    /// Of any type. The portal never says which.
    pub next_absence: Option<Period>,
}

/// The HR system's own figure, from which later bookings may still come off.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HolidayBalance {
    pub leave_type: String,
    pub balance: String,
    pub unit: String,
    pub as_of: NaiveDate,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Service {
    pub years: u32,
    pub months: u32,
    pub next_anniversary: NaiveDate,
}

impl Service {
    /// `None` before the first day. A start on 29 February has its anniversary on the 28th in other years.
    pub fn between(start: NaiveDate, today: NaiveDate) -> Option<Self> {
        let after = |months: u32| start.checked_add_months(Months::new(months));
        let begun =
            u32::try_from((today.year() - start.year()) * 12 + today.month() as i32 - start.month() as i32).ok()?;
        let months = begun.checked_sub(u32::from(after(begun)? > today))?;
        let next_anniversary =
            ((months / 12).max(1)..).map_while(|years| after(years * 12)).find(|day| *day >= today)?;
        Some(Self { years: months / 12, months: months % 12, next_anniversary })
    }
}

impl Worded for Service {
    fn words(&self) -> Phrase {
        let years = (self.years > 0).then(|| t::count_years(self.years));
        Phrase::joined(
            years.into_iter().chain((self.months > 0 || self.years == 0).then(|| t::count_months(self.months))),
            ", ",
        )
    }
}

impl View for Team {
    const NAME: &str = "team";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/team.json"))
    }

    fn text(&self) -> String {
        if self.count == 0 {
            return "Nobody reports to the user. find_colleague has the org chart, and get_time_off who is away."
                .into();
        }
        let line = |it: &TeamMember| {
            let service = it
                .start_date
                .zip(it.service)
                .map(|(start, it)| format!("since {start} ({}), anniversary {}", it.words(), it.next_anniversary));
            let balances =
                it.balances.iter().map(|it| format!("{} {} {} on {}", it.leave_type, it.balance, it.unit, it.as_of));
            let away = it.next_absence.map(|it| format!("away {} to {}", it.from, it.to));
            let facts: Vec<_> = it.job_title.clone().into_iter().chain(service).chain(balances).chain(away).collect();
            format!("{}: {}", it.name, facts.join("; "))
        };
        let mut lines = vec![format!(
            "Direct reports on {}: {}. Their pay, and why they are away, are never shown.",
            self.today, self.count
        )];
        lines.extend(self.reports.iter().map(line));
        lines.extend(self.paging.has_more.then(|| format!("More on page {}.", self.paging.page.saturating_add(1))));
        lines.join("\n")
    }
}
