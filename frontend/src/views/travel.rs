use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use portal_model::{Amount, Currency, RequestId, RequestKind, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, Toned, WaitingOn, entered::Entered, standing};
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/travel.html")]
pub struct Travel {
    /// What submitted and approved claims come to, for each currency.
    pub owed: Vec<Owed>,
    /// Trips and claims, the most recently changed first.
    pub requests: Vec<RequestSummary>,
    pub paging: Paging,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Owed {
    pub currency: Currency,
    pub total: Amount,
    /// The part of `total` that is approved and awaits payment.
    pub approved: Amount,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RequestSummary {
    pub id: RequestId,
    pub kind: RequestKind,
    pub title: String,
    pub status: Status,
    pub holder: Option<WaitingOn>,
    pub total: Option<Amount>,
    pub currency: Currency,
    pub start: Option<NaiveDate>,
    pub end: Option<NaiveDate>,
}

impl View for Travel {
    const NAME: &str = "travel";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/travel.json"))
    }

    fn text(&self) -> String {
        let owed = self
            .owed
            .iter()
            .map(|owed| format!("{} is claimed and not yet paid.", spelling::money(owed.total, owed.currency)));
        let open = self
            .requests
            .iter()
            .filter(|request| request.holder.is_some() || request.status == Status::Returned)
            .take(5)
            .map(|request| {
                let standing = standing(request.status, request.holder.as_ref());
                format!("{} {} ({}): {standing}.", request.kind.words(), request.id, request.title)
            });
        let lines: Vec<_> = owed.chain(open).collect();
        if lines.is_empty() { "No trip or claim here is waiting on anyone.".into() } else { lines.join("\n") }
    }
}
