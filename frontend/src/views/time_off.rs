use askama::Template;
use chrono::{Datelike, Days, NaiveDate};
use mcp_app_kit::View;
use mcp_app_words::{Phrase, Spelling};
use portal_model::Contact;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, contact, figure, is_false, unit_name};
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/time-off.html")]
pub struct TimeOff {
    pub today: NaiveDate,
    pub from: NaiveDate,
    /// The last day of `absences` and `holidays`.
    pub until: NaiveDate,
    /// As they stand now, whatever the dates.
    pub balances: Vec<LeaveLeft>,
    /// The user's own.
    pub absences: Vec<OwnAbsence>,
    /// False if HR has imported no absences, so that an empty list says nothing.
    pub knows_absences: bool,
    pub holidays: Vec<Holiday>,
    /// False if the portal lacks the public holidays of the user's country, or of these years.
    pub knows_holidays: bool,
    /// Null if their record names none, so that regional holidays may differ.
    pub region: Option<String>,
    /// The user's manager, peers and reports, from `from` to `away_until`. The portal never says why.
    pub away: Vec<Away>,
    pub away_until: NaiveDate,
    /// Of `absences` and `away`.
    pub paging: Paging,
    /// Where leave is booked, changed and cancelled. The portal does none of that.
    pub booking: Option<Contact>,
}

/// Each amount is in `unit`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LeaveLeft {
    pub leave_type: String,
    pub unit: String,
    /// What can still be booked. Null if the data does not settle it.
    pub free: Option<String>,
    /// `free` counts some absence as Monday to Friday, for want of its exact amount.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_estimate: bool,
    /// The HR system's own figure on `as_of`.
    pub balance: String,
    pub as_of: NaiveDate,
    /// Approved, for days after `as_of`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub booked: Option<String>,
    /// Not yet approved, and not taken off `free`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requested: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub used: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried_over: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expiring: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_on: Option<NaiveDate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AbsenceStatus {
    Approved,
    Requested,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OwnAbsence {
    pub leave_type: String,
    pub from: NaiveDate,
    pub to: NaiveDate,
    pub amount: Option<String>,
    pub unit: Option<String>,
    pub status: AbsenceStatus,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Holiday {
    pub date: NaiveDate,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub german_name: Option<String>,
    /// The company's own day off, and no public holiday.
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_company_day: bool,
}

/// Both days are included.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    pub from: NaiveDate,
    pub to: NaiveDate,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Away {
    pub name: String,
    pub periods: Vec<Period>,
}

impl Worded for Period {
    fn words(&self) -> Phrase {
        let ends = [self.from].into_iter().chain((self.to != self.from).then_some(self.to));
        Phrase::joined(ends.map(spelling::weekday), " – ")
    }
}

impl Worded for Away {
    fn words(&self) -> Phrase {
        Phrase::joined(self.periods.iter().map(Period::words), "; ")
    }
}

impl Worded for Holiday {
    fn words(&self) -> Phrase {
        struct Names(Holiday);
        impl Spelling for Names {
            fn text(&self, locale: &str) -> String {
                self.0.german_name.as_ref().filter(|_| locale.starts_with("de")).unwrap_or(&self.0.name).clone()
            }
        }
        Phrase::spelt(Names(self.clone()))
    }
}

impl LeaveLeft {
    pub(super) fn headline(&self) -> Phrase {
        let amount = figure(self.free.as_ref().unwrap_or(&self.balance));
        if self.is_estimate { t::about_amount(amount) } else { amount }
    }

    pub(super) fn caption(&self) -> Phrase {
        let unit = unit_name(self.free.as_ref().unwrap_or(&self.balance), &self.unit);
        if self.free.is_some() { t::units_free(unit) } else { t::units_on(unit, spelling::day(self.as_of)) }
    }

    fn facts(&self) -> Vec<Phrase> {
        let with = |amount: &Option<String>, words: fn(Phrase) -> Phrase| amount.as_deref().map(figure).map(words);
        let expiry = self.expires_on.map(|day| match self.expiring.as_deref() {
            Some(amount) => t::amount_expires(figure(amount), spelling::date(day)),
            None => t::expiry_on(spelling::date(day)),
        });
        let facts = [
            Some(t::balance_on(figure(&self.balance), spelling::date(self.as_of))),
            with(&self.booked, t::amount_booked),
            with(&self.requested, t::amount_requested),
            with(&self.used, t::amount_used),
            with(&self.carried_over, t::amount_carried_over),
            expiry.or(with(&self.expiring, t::amount_expiring)),
            self.free.is_none().then(t::free_is_unknown),
        ];
        facts.into_iter().flatten().collect()
    }
}

impl OwnAbsence {
    fn period(&self) -> Period {
        Period { from: self.from, to: self.to }
    }
}

impl TimeOff {
    pub const DAYS_DRAWN: u64 = 28;
    const HOLIDAYS_IN_BRIEF: usize = 3;

    fn days_drawn(&self) -> Vec<NaiveDate> {
        self.from.iter_days().take(Self::DAYS_DRAWN as usize).take_while(|day| *day <= self.away_until).collect()
    }

    fn class_of(&self, person: &Away, day: &NaiveDate) -> &'static str {
        match () {
            () if day.weekday().number_from_monday() > 5 => "weekend",
            () if person.periods.iter().any(|it| (it.from..=it.to).contains(day)) => "away",
            () => "",
        }
    }

    /// The first days of the four weeks before and after those shown.
    fn neighbours(&self) -> [NaiveDate; 2] {
        let step = Days::new(Self::DAYS_DRAWN);
        [self.from.checked_sub_days(step), self.from.checked_add_days(step)].map(|day| day.unwrap_or(self.from))
    }

    /// Empty where it is the usual one, so that each page covers the same days.
    fn to_as_asked(&self) -> String {
        if self.away_until == self.until { self.until.to_string() } else { String::new() }
    }
}

impl View for TimeOff {
    const NAME: &str = "time-off";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/time-off.json"))
    }

    fn text(&self) -> String {
        let listed = |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join("; ") };
        let balance = |it: &LeaveLeft| {
            format!("{}: {} {} ({}).", it.leave_type, it.headline(), it.caption(), Phrase::joined(it.facts(), ", "))
        };
        let own = |it: &OwnAbsence| format!("{} {} to {} ({:?})", it.leave_type, it.from, it.to, it.status);
        let holiday = |it: &Holiday| format!("{} {} {}", it.date.weekday(), it.date, it.name);
        let mut lines =
            vec![format!("Today is {} {}. From {} to {}:", self.today.weekday(), self.today, self.from, self.until)];
        lines.extend(
            self.balances.iter().map(balance).chain(self.balances.is_empty().then(|| "No balance is imported.".into())),
        );
        if self.knows_absences {
            lines.push(format!("Own absences: {}.", listed(self.absences.iter().map(own).collect())));
            let away = self.away.iter().map(|it| format!("{} {}", it.name, it.words())).collect();
            lines.push(format!("Away in the team until {}: {}.", self.away_until, listed(away)));
        } else {
            lines.push("No absences are imported, so who is away is not known.".into());
        }
        lines.push(format!("Days off: {}.", listed(self.holidays.iter().map(holiday).collect())));
        lines.extend((!self.knows_holidays).then(|| t::holidays_unknown().to_string()));
        lines.extend(self.paging.has_more.then(|| format!("More on page {}.", self.paging.page.saturating_add(1))));
        lines.push(format!("Leave is not booked or cancelled here. {}", contact::whom(self.booking.as_ref())));
        lines.join("\n")
    }
}
