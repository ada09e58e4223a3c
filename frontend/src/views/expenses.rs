use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Amount, BatchNumber, Currency, RequestId, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{ClaimTotal, Paging, Toned, entered::Entered, is_false};
use crate::{TypedText, Worded, category, chart, spelling, words as t};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    Category,
    Month,
    Person,
    CostCenter,
    Status,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExpenseSearch {
    /// By a line's date.
    pub from: Option<NaiveDate>,
    pub to: Option<NaiveDate>,
    pub group_by: Option<Grouping>,
    /// A name, an ID, an email address, or "me".
    #[schemars(length(max = 200))]
    pub person: Option<String>,
    #[schemars(length(max = 40))]
    pub category: Option<String>,
    #[schemars(length(max = 200))]
    pub cost_center: Option<String>,
    /// By default submitted, approved, exported and paid.
    pub status: Option<Status>,
    /// Text in a title or a description.
    #[schemars(length(max = 100))]
    pub query: Option<String>,
    pub batch: Option<BatchNumber>,
    #[schemars(length(max = 200))]
    pub employer: Option<String>,
    #[schemars(length(max = 3))]
    pub currency: Option<String>,
    /// Only claims that await a batch, and were approved by this day.
    pub cut_off: Option<NaiveDate>,
    #[schemars(range(min = 1))]
    pub page: Option<u32>,
}

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/expenses.html")]
pub struct Expenses {
    pub notice: String,
    /// Of all matching lines, for each currency.
    pub totals: Vec<ClaimTotal>,
    pub group_by: Grouping,
    /// The largest, or the latest months.
    pub groups: Vec<ExpenseGroup>,
    pub has_more_groups: bool,
    /// The latest first.
    pub claims: Vec<FoundClaim>,
    pub paging: Paging,
    #[schemars(skip)]
    pub search: ExpenseSearch,
    pub categories: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExpenseGroup {
    pub name: String,
    pub claims: usize,
    pub total: Amount,
    pub currency: Currency,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FoundClaim {
    pub id: RequestId,
    pub title: TypedText,
    pub requester: String,
    #[serde(default, skip_serializing_if = "is_false")]
    pub has_left: bool,
    pub status: Status,
    /// Of its matching lines.
    pub total: Amount,
    pub currency: Currency,
    pub date: NaiveDate,
}

impl Grouping {
    const ALL: [(Self, &str); 5] = [
        (Self::Category, "category"),
        (Self::Month, "month"),
        (Self::Person, "person"),
        (Self::CostCenter, "cost_center"),
        (Self::Status, "status"),
    ];
}

impl Worded for Grouping {
    fn words(&self) -> Phrase {
        match self {
            Self::Category => t::category(),
            Self::Month => t::expense_month(),
            Self::Person => t::claimant(),
            Self::CostCenter => t::expense_cost_center(),
            Self::Status => t::claim_status(),
        }
    }
}

impl Expenses {
    /// The search's arguments, less its page.
    fn arguments(&self) -> serde_json::Map<String, Value> {
        let Value::Object(mut arguments) = json!(self.search) else { return serde_json::Map::new() };
        arguments.retain(|name, value| !value.is_null() && name != "page");
        arguments
    }

    /// Which batch it is limited to, if any. Only the repayments view sets that.
    fn scope(&self) -> Option<Phrase> {
        let for_next_batch = self.search.employer.as_ref().map(|employer| {
            let employer = Some(Phrase::verbatim(employer)).filter(|_| !employer.is_empty());
            Phrase::joined([t::next_batch()].into_iter().chain(employer), " · ")
        });
        self.search.batch.map(|batch| t::batch_number(batch.0)).or(for_next_batch)
    }

    fn name_of(&self, ExpenseGroup { name, .. }: &ExpenseGroup) -> Phrase {
        let worded = match self.group_by {
            Grouping::Category => Some(category(name)),
            Grouping::Month => format!("{name}-01")
                .parse::<NaiveDate>()
                .ok()
                .map(|first| Phrase::joined([spelling::month(first), Phrase::verbatim(first.format("%Y"))], " ")),
            Grouping::Status => Status::named(name).map(|status| status.words()),
            Grouping::Person | Grouping::CostCenter => name.is_empty().then(t::none),
        };
        super::worded_or(worded, name)
    }

    /// Each currency has a scale of its own.
    fn bars(&self) -> Vec<(&ExpenseGroup, chart::Span)> {
        let of_one_currency = self.groups.chunk_by(|one, next| one.currency == next.currency);
        let bars = |groups: &[ExpenseGroup]| chart::columns(&groups.iter().map(|it| it.total).collect::<Vec<_>>());
        of_one_currency.flat_map(|groups| groups.iter().zip(bars(groups))).collect()
    }
}

impl View for Expenses {
    const NAME: &str = "expenses";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/expenses.json"))
    }

    fn text(&self) -> String {
        if self.totals.is_empty() {
            return "No expense that the user may see matches.".into();
        }
        // A cost centre may be what a claimant typed.
        let name = |it: &ExpenseGroup| {
            TypedText::new(&self.name_of(it).to_string(), self.group_by != Grouping::CostCenter).for_model().to_string()
        };
        let groups =
            self.groups.iter().take(12).map(|it| format!("{}: {}", name(it), spelling::money(it.total, it.currency)));
        [format!("{}.", self.totals.words())].into_iter().chain(groups).collect::<Vec<_>>().join("\n")
    }
}
