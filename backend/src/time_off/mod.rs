//! Time off as the HR system has it. The portal books, accrues and expires nothing.

pub mod absences;
pub mod away;
mod balances;
pub mod overview;
mod team;

use mcp_app_kit::prelude::*;

use crate::portal::Portal;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let time_off = "Shows the user's leave left and booked, public holidays, who in their team is away, and where to book. \
        From today by default.";
    let team = "For a manager: all their reports, with service, holiday balance and next absence. Never pay.";
    app.widget(Tool::read("get_time_off", time_off, Everyone).title("Time off"), overview::get_time_off)
        .widget(Tool::read("get_team", team, Everyone).title("Team"), team::get_team)
}
