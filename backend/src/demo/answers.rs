//! The demo's handbook, contacts and time off.

use chrono::{Datelike, Days, NaiveDate, Weekday};
use portal_model::{CompanyDay, Contact, DayKind, Matter};

use super::staff;
use crate::{contacts, holidays, people::leave, portal::Operation};

pub const HANDBOOK: [(&str, &str); 4] = [
    ("time-off.md", include_str!("handbook/time-off.md")),
    ("pay-and-benefits.md", include_str!("handbook/pay-and-benefits.md")),
    ("working-here.md", include_str!("handbook/working-here.md")),
    ("for-managers.md", include_str!("handbook/for-managers.md")),
];

pub fn absences_csv(today: NaiveDate) -> String {
    let monday = today.week(Weekday::Mon).first_day();
    let row = |number: u32, leave_type: &str, after_days: u32, length: u32, status: &str| {
        let first = monday + Days::new(after_days.into());
        format!(
            "{},{leave_type},{first},{},{length},days,{status}\n",
            staff::id(number),
            first + Days::new((length - 1).into())
        )
    };
    let spread = staff::all(today).filter(|it| it.number != 7).map(|it| {
        let length = 1 + it.number * 3 % 5;
        row(it.number, "Paid time off", it.number % 4 * 7 + 5 - length, length, "Approved")
    });
    let own = [
        row(7, "Paid time off", 21, 5, "Approved"),
        row(7, "Paid time off", 59, 2, "Requested"),
        row(9, "Sick leave", 0, 2, "Approved"),
    ];
    spread
        .chain(own)
        .fold("Employee ID,Leave Type,Start Date,End Date,Amount,Unit,Status\n".to_owned(), |csv, row| csv + &row)
}

pub async fn set_up(op: &Operation<'_>) -> anyhow::Result<()> {
    let contact = |(topic, name, mailbox, site): (Matter, &str, Option<&str>, Option<&str>)| Contact {
        topic,
        name: Some(name.into()),
        email: mailbox.map(|it| format!("{it}@larkspur.example")),
        link: site.map(|it| format!("https://{it}.larkspur.example/")),
    };
    let all = [
        (Matter::PayrollQuery, "Payroll team", Some("payroll"), None),
        (Matter::BankDetails, "Payroll self-service", None, Some("pay")),
        (Matter::TaxWithholding, "Form W-4 in payroll self-service", Some("payroll"), Some("pay")),
        (Matter::Benefits, "Benefits site", None, Some("benefits")),
        (Matter::BookingLeave, "HR system", None, Some("people")),
        (Matter::ConfidentialSupport, "Assistance and speak-up line, +1 312 555 0100", None, None),
        (Matter::ItSupport, "IT help desk", Some("it"), None),
        (Matter::AnythingElse, "Gita Rudkin", Some("people"), None),
    ];
    contacts::replace(op, "", &all.map(contact)).await?;
    leave::mark_holiday(op, "Paid time off", true).await?;
    for year in [op.actor.today.year(), op.actor.today.year() + 1] {
        let thanksgiving = NaiveDate::from_weekday_of_month_opt(year, 11, Weekday::Thu, 4);
        let days = [
            (thanksgiving.and_then(|day| day.succ_opt()), "Day after Thanksgiving"),
            (NaiveDate::from_ymd_opt(year, 12, 24), "Christmas Eve"),
        ];
        for (day, name) in days.into_iter().filter_map(|(day, name)| Some((day?, name.into()))) {
            holidays::add(
                op,
                CompanyDay { day, country: String::new(), region: String::new(), kind: DayKind::Company, name },
            )
            .await?;
        }
    }
    Ok(())
}
