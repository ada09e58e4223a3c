//! One person's time off.

use chrono::{Datelike, Days, Months, NaiveDate};
use mcp_app_kit::prelude::*;
use portal_frontend::{
    views::{AbsenceStatus, LeaveLeft, OwnAbsence, Period, TimeOff},
    words as t,
};
use portal_model::Matter;

use super::{
    absences::{self, Absence},
    away, balances,
};
use crate::{
    contacts::Contacts,
    db::Reader,
    holidays::{self, Calendar},
    paging::Page,
    people::{Employee, leave, store},
    portal::{ByEmployee, Call},
    spelling::date::YEARS,
};

const PAGE: usize = 20;
const LONGEST_RANGE: Months = Months::new(24);

/// What is left of each balance, and the absences and the calendar for `days`.
pub async fn load(
    db: &Reader,
    me: &Employee,
    days: Period,
) -> anyhow::Result<(Vec<LeaveLeft>, Vec<Absence>, Calendar)> {
    let stored = leave::of(db, &me.id).await?;
    let mut absences =
        absences::of(db, &me.id, stored.iter().map(|it| it.as_of).fold(days.from, NaiveDate::min)).await?;
    let from = absences.iter().map(|it| it.first_day).fold(days.from, NaiveDate::min);
    let to = absences.iter().map(|it| it.last_day).fold(days.to, NaiveDate::max);
    let company = holidays::company_days(db, from, to).await?;
    let calendar = Calendar::new(me.country.as_deref(), me.region.as_deref(), &company, from, to);
    let left = stored.into_iter().map(|it| balances::left(it, &absences, &calendar)).collect();
    absences.retain(|it| it.last_day >= days.from && it.first_day <= days.to);
    Ok((left, absences, calendar))
}

#[derive(Deserialize, JsonSchema)]
pub struct Range {
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
    page: Option<Page>,
}

fn days_of(from: Option<NaiveDate>, to: Option<NaiveDate>, today: NaiveDate) -> Result<Period> {
    for (field, day) in [("from", from), ("to", to)] {
        if let Some(day) = day.filter(|day| !YEARS.contains(&day.year())) {
            return Err(Error::invalid(field, t::not_a_date(day.to_string())));
        }
    }
    let from = from.or(to.filter(|to| *to < today).and_then(|to| to.with_ordinal(1))).unwrap_or(today);
    let to = to.unwrap_or(from + Months::new(12) - Days::new(1));
    if !(from..=from + LONGEST_RANGE).contains(&to) {
        return Err(Error::invalid("to", t::range_of_two_years()));
    }
    Ok(Period { from, to })
}

pub async fn get_time_off(call: Call, Range { from, to, page }: Range) -> Result<TimeOff> {
    let (db, today, page) = (&call.state.db.reader()?, call.today(), page.unwrap_or_default());
    let days = days_of(from, to, today)?;
    let me = store::get(db, &call.employee()).await?;
    let (balances, own, calendar) = load(db, &me, days).await?;
    let away_until = to.unwrap_or(days.from + Days::new(TimeOff::DAYS_DRAWN - 1));
    let away = away::in_team(db, &me, Period { to: away_until, ..days }, page.offset(PAGE), PAGE + 1).await?;
    let shown = |it: Absence| OwnAbsence {
        leave_type: it.leave_type,
        from: it.first_day,
        to: it.last_day,
        amount: it.amount.map(|amount| amount.to_string()),
        unit: it.unit,
        status: if it.is_approved { AbsenceStatus::Approved } else { AbsenceStatus::Requested },
    };
    let (absences, of_absences) = page.cut(PAGE, own.into_iter().map(shown));
    let (away, mut paging) = page.take(PAGE, away);
    paging.has_more |= of_absences.has_more;
    let country = me.country.as_deref().unwrap_or_default();
    let is_in_table = [days.from, days.to].iter().all(|day| portal_config::holidays::YEARS.contains(&day.year()));
    Ok(TimeOff {
        today,
        from: days.from,
        until: days.to,
        balances,
        absences,
        knows_absences: absences::any(db).await?,
        holidays: calendar.between(days.from, days.to),
        knows_holidays: is_in_table && portal_config::holidays::of(country, None).next().is_some(),
        region: calendar.region.map(String::from),
        away,
        away_until,
        paging,
        booking: Contacts::of(db, &call.state.settings, &me.id).await?.about(Matter::BookingLeave),
    })
}
