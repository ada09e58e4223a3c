//! The first page of `/portal`.

use chrono::{Days, Months};
use mcp_app_kit::prelude::*;
use portal_frontend::views::{Home, Period, Unfinished};

use crate::{
    paging::{Page, clip},
    params,
    payroll::view::{History, Span},
    people,
    portal::{ByEmployee, Call, Portal},
    requests,
    time_off::{away, overview},
};

const MOST_LISTED: usize = 5;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let about = "Shows what needs the user, their next pay day, their leave and who is away.";
    app.widget(Tool::read("get_home", about, Everyone).app_only(), get_home)
}

async fn get_home(call: Call, _: NoInput) -> Result<Home> {
    let (db, today) = (&call.state.db.reader()?, call.today());
    let me = people::store::get(db, &call.employee()).await?;
    let sql = "SELECT id, kind, title, status FROM requests WHERE employee_id = $1 AND status IN ('draft', 'returned')
        ORDER BY status = 'draft', updated_at DESC, number DESC LIMIT $2";
    let mut unfinished: Vec<Unfinished> = db.all(sql, &params![me.id, MOST_LISTED + 1]).await?;
    unfinished.iter_mut().for_each(|it| it.title = clip(&it.title, 80));
    let year = Period { from: today, to: today + Months::new(12) };
    let (balances, _, calendar) = overview::load(db, &me, year).await?;
    let away = away::in_team(db, &me, Period { from: today, to: today + Days::new(6) }, 0, MOST_LISTED + 1).await?;
    let pay = History::load(db, &me.id, Span::Latest, today).await?;
    let (unfinished, of_unfinished) = Page::default().take(MOST_LISTED, unfinished);
    let (away, of_away) = Page::default().take(MOST_LISTED, away);
    Ok(Home {
        name: me.details().preferred_name.unwrap_or(me.name),
        today,
        waiting: requests::queue::count(db, &call).await?,
        has_more_unfinished: of_unfinished.has_more,
        unfinished,
        next_pay_day: pay.next_pay_day(db, call.state.settings.pay_days.as_ref()).await?,
        balances,
        next_holiday: calendar.between(year.from, year.to).into_iter().next(),
        has_more_away: of_away.has_more,
        away,
    })
}
