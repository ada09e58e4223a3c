//! What the dates of a person's payslips say: where one is missing, and when the next is due.

use chrono::{Days, Months, NaiveDate};
use portal_config::PayDays;
use portal_model::RunKind;

use super::StoredPayslip;
use crate::holidays::{Calendar, is_weekend};

/// Pay is brought forward over a weekend and a holiday, and seldom put back further than over a weekend.
const EARLY: Days = Days::new(4);
const LATE: Days = Days::new(2);
const PAY_DATES_COMPARED: usize = 5;
const MONTHLY: i64 = 31;

fn days_in_period(payslip: &StoredPayslip) -> Option<i64> {
    let (from, to) = payslip.period_start.zip(payslip.period_end).filter(|_| payslip.run_kind == RunKind::Regular)?;
    Some((to - from).num_days() + 1)
}

/// The pay dates before which a payslip may be missing, between `start` (the tax year's, or the person's) and `last`.
///
/// `history` is the person's payslips around `last` and in its currency, oldest first. It gives the rhythm of their
/// pay, and a gap longer than that rhythm allows is taken as a missing payslip.
pub fn dates_after_gaps(last: &StoredPayslip, history: &[&StoredPayslip], start: NaiveDate) -> Vec<NaiveDate> {
    let regular = || history.iter().filter(|it| it.run_kind == RunKind::Regular).map(|it| it.pay_date);
    let mut gaps: Vec<_> =
        regular().zip(regular().skip(1)).map(|(one, next)| (next - one).num_days()).filter(|gap| *gap > 0).collect();
    gaps.sort_unstable();
    // Nobody is paid more often than weekly, and no rhythm longer than a month is assumed.
    let rhythm = match days_in_period(last).or(gaps.get(gaps.len().saturating_sub(1) / 2).copied()) {
        Some(days @ ..25) => days.max(7),
        Some(_) => MONTHLY,
        None => 7,
    };
    let is_in_year = |date: &NaiveDate| (start..=last.pay_date).contains(date);
    let opening = history.iter().filter(|it| it.run_kind == RunKind::Opening).map(|it| it.pay_date).rfind(is_in_year);
    let mut before = opening.or(regular().rfind(|date| *date < start));
    let dates = regular().filter(|date| is_in_year(date) && Some(*date) > opening).chain([last.pay_date]);
    let follows_gap = |date: &NaiveDate| {
        let is_far = before.replace(*date).is_none_or(|from| (*date - from).num_days() > rhythm * 3 / 2);
        let one_earlier =
            if rhythm == MONTHLY { *date - Months::new(1) } else { *date - Days::new(rhythm.unsigned_abs()) };
        is_far && one_earlier >= start
    };
    dates.filter(follows_gap).collect()
}

/// The day of `calendar` that pay of this date was for.
fn due_day(calendar: &PayDays, paid: NaiveDate) -> Option<NaiveDate> {
    calendar.first_on_or_after(paid - LATE).filter(|due| *due <= paid + EARLY)
}

fn day_after(calendar: &PayDays, due: NaiveDate) -> Option<NaiveDate> {
    calendar.first_on_or_after(due.succ_opt()?)
}

/// The last day of `calendar` that pay of this date settles. December's pay often comes a week or more early.
fn settled_day(calendar: &PayDays, paid: NaiveDate) -> NaiveDate {
    let is_near = |next: &NaiveDate| day_after(calendar, *next).is_some_and(|then| (*next - paid) * 2 < then - *next);
    due_day(calendar, paid).or(calendar.first_on_or_after(paid).filter(is_near)).unwrap_or(paid).max(paid)
}

/// The day of `calendar` that follows pay of this date.
pub fn due_after(calendar: &PayDays, paid: NaiveDate) -> Option<NaiveDate> {
    day_after(calendar, settled_day(calendar, paid))
}

/// Whether most of the latest regular payslips, newest first, were paid on days of `calendar` that follow each other.
pub fn fits(calendar: &PayDays, regular: &[&StoredPayslip]) -> bool {
    let mut due: Vec<_> = regular.iter().take(PAY_DATES_COMPARED).map(|it| due_day(calendar, it.pay_date)).collect();
    due.dedup_by(|one, other| one.is_some() && one == other);
    match due[..] {
        [] => true,
        // Someone who is paid monthly is paid on one of two days a month too, so a date alone shows little.
        [Some(only)] => day_after(calendar, only).is_some_and(|next| {
            let between = (next - only).num_days();
            days_in_period(regular[0]).map_or(between >= 25, |period| (period - between).abs() < 7)
        }),
        _ => {
            let pairs = due.windows(2).filter_map(|pair| pair[0].zip(pair[1]));
            let (following, skipping): (Vec<_>, Vec<_>) =
                pairs.partition(|(later, earlier)| day_after(calendar, *earlier) == Some(*later));
            following.len() > skipping.len() && due.iter().flatten().count() * 2 > due.len()
        }
    }
}

/// `regular` holds the person's regular payslips, newest first. One that is released ahead of its date gives that date.
pub fn next_pay_day(
    calendar: Option<&PayDays>,
    regular: &[&StoredPayslip],
    holidays: &Calendar,
    today: NaiveDate,
) -> Option<NaiveDate> {
    let released = regular.iter().map(|it| it.pay_date).take_while(|date| *date > today).last();
    released.or_else(|| {
        let calendar = calendar?;
        let settled = regular.first().map(|last| settled_day(calendar, last.pay_date));
        let first = calendar.first_on_or_after(today.max(settled.and_then(|day| day.succ_opt()).unwrap_or(today)));
        let due_days = std::iter::successors(first, |due| day_after(calendar, *due));
        due_days.map(|due| before_holiday(due, holidays)).find(|day| *day >= today)
    })
}

/// Pay that is due on a public holiday comes on the working day before it.
fn before_holiday(due: NaiveDate, holidays: &Calendar) -> NaiveDate {
    let is_open = |day: &NaiveDate| !is_weekend(*day) && !holidays.is_public_holiday(*day);
    std::iter::successors(Some(due), NaiveDate::pred_opt)
        .find(is_open)
        .filter(|_| holidays.is_public_holiday(due))
        .unwrap_or(due)
}
