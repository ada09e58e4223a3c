use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use portal_model::{RequestId, RequestKind, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Approvals, Away, Holiday, LeaveLeft, Toned};
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/home.html")]
pub struct Home {
    pub name: String,
    pub today: NaiveDate,
    /// Requests that wait for the user's decision.
    pub waiting: usize,
    pub unfinished: Vec<Unfinished>,
    pub has_more_unfinished: bool,
    pub next_pay_day: Option<NaiveDate>,
    pub balances: Vec<LeaveLeft>,
    pub next_holiday: Option<Holiday>,
    /// In the next seven days.
    pub away: Vec<Away>,
    pub has_more_away: bool,
}

/// A draft of the user's, or a request that was returned to them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unfinished {
    pub id: RequestId,
    pub kind: RequestKind,
    pub title: String,
    pub status: Status,
}

impl View for Home {
    const NAME: &str = "home";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/home.json"))
    }

    fn text(&self) -> String {
        format!("Waiting for the user: {} to decide, and {} to finish.", self.waiting, self.unfinished.len())
    }
}
