//! What is free of a balance, once the bookings that it does not know of are taken off.

use chrono::NaiveDate;
use portal_frontend::views::LeaveLeft;
use rust_decimal::Decimal;

use super::absences::Absence;
use crate::{holidays::Calendar, people::leave::Balance, spelling};

/// An amount, and whether it rests on a week from Monday to Friday.
type Counted = (Decimal, bool);

/// The part of an absence after `as_of`, in `unit`. `None` if that would take a guess at the length of a day.
fn part_after(absence: &Absence, as_of: NaiveDate, unit: &str, calendar: &Calendar) -> Option<Counted> {
    let days = || {
        absence
            .first_day
            .iter_days()
            .take_while(|day| *day <= absence.last_day)
            .filter(|day| calendar.is_working_day(*day))
    };
    let [all, later] = [days().count(), days().filter(|day| *day > as_of).count()].map(Decimal::from);
    match absence.amount.filter(|_| absence.unit.as_deref() == Some(unit)) {
        Some(amount) if absence.first_day > as_of => Some((amount, false)),
        Some(amount) => Some(((amount * later).checked_div(all)?.round_dp(2), amount != all || unit != "days")),
        None => (unit == "days" && absence.amount.is_none()).then_some((later, true)),
    }
}

/// `absences` are the person's own, from the balance's date on.
pub fn left(balance: Balance, absences: &[Absence], calendar: &Calendar) -> LeaveLeft {
    let Balance { leave_type, balance, unit, as_of, figures, deducts_bookings, .. } = balance;
    let (key, unit) = (spelling::key(&leave_type), spelling::unit(&unit));
    let later = |is_approved| {
        absences
            .iter()
            .filter(|it| it.balance_key == key && it.last_day > as_of)
            .filter(move |it| it.is_approved == is_approved)
    };
    let sum = |is_approved| {
        later(is_approved).try_fold((Decimal::ZERO, false), |(sum, is_rough), it| {
            part_after(it, as_of, &unit, calendar).map(|(part, is_part_rough)| (sum + part, is_rough || is_part_rough))
        })
    };
    // The absences may cover fewer months than the export's own figure does.
    let booked =
        sum(true).map(|mirrored| figures.booked.filter(|it| *it >= mirrored.0).map_or(mirrored, |it| (it, false)));
    let exported = balance.parse::<Decimal>().ok();
    let (free, is_estimate) = match (deducts_bookings, booked) {
        (Some(true), _) => (exported, false),
        (_, Some((booked, is_rough))) if deducts_bookings.is_some() || booked.is_zero() => {
            (exported.and_then(|it| it.checked_sub(booked)), is_rough)
        }
        _ => (None, false),
    };
    let text = |amount: Option<Decimal>| amount.map(|it| it.normalize().to_string());
    let if_any = |counted: Option<Counted>| text(counted.map(|(amount, _)| amount).filter(|it| !it.is_zero()));
    LeaveLeft {
        free: text(free),
        is_estimate,
        booked: if_any(booked),
        requested: if_any(sum(false)),
        used: text(figures.used),
        carried_over: text(figures.carried_over),
        expiring: text(figures.expiring),
        expires_on: figures.expires_on,
        leave_type,
        unit,
        balance,
        as_of,
    }
}
