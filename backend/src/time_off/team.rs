//! A manager's reports.

use mcp_app_kit::Result;
use portal_frontend::views::{HolidayBalance, Team, TeamMember};

use super::{absences, away};
use crate::{
    paging::PageInput,
    people::{leave, store},
    portal::{ByEmployee, Call},
};

const PAGE: usize = 12;

pub async fn get_team(call: Call, PageInput { page }: PageInput) -> Result<Team> {
    let (db, today, page) = (&call.state.db.reader()?, call.today(), page.unwrap_or_default());
    let (people, paging) =
        page.take(PAGE, store::reporting_to(db, &call.employee(), page.offset(PAGE), PAGE + 1).await?);
    // As it was exported. A balance less later bookings would show which absences are not holiday.
    let exported = |it: leave::Balance| HolidayBalance {
        leave_type: it.leave_type,
        balance: it.balance,
        unit: it.unit,
        as_of: it.as_of,
    };
    let mut reports = Vec::new();
    for person in people {
        reports.push(TeamMember {
            service: person.service_on(today),
            balances: leave::of_holiday(db, &person.id).await?.into_iter().map(exported).collect(),
            next_absence: away::periods(db, &person.id, today).await?.into_iter().next(),
            start_date: person.starts_on.or(person.hire_date),
            name: person.name,
            job_title: person.job_title,
            location: person.location,
            email: person.email,
        });
    }
    let count = store::count_reports(db, &call.employee()).await?;
    Ok(Team { today, count, reports, knows_absences: absences::any(db).await?, paging })
}
