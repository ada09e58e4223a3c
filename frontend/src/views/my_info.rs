use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Detail, EmergencyContact, EmployeeId, Labelled, PersonalDetails, RequestId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Colleague, dotted, initials};
use crate::{Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/my-info.html")]
pub struct MyInfo {
    pub id: EmployeeId,
    pub name: String,
    pub company: String,
    pub job_title: Option<String>,
    pub department: Option<String>,
    pub location: Option<String>,
    pub cost_center: Option<String>,
    pub hire_date: Option<NaiveDate>,
    pub email: Option<String>,
    #[serde(flatten)]
    pub personal: PersonalDetails,
    /// What else the company keeps about them. Nobody else sees it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub private_fields: Vec<Labelled>,
    pub manager: Option<Colleague>,
    /// The first few direct reports, or else the people who share a manager.
    pub team: Vec<Colleague>,
    pub leads_team: bool,
    pub has_more_team: bool,
    pub leave: Vec<LeaveBalance>,
    pub source: Source,
    /// Details changed through the portal that the HR system does not hold yet.
    pub changed_here: Vec<ChangedDetail>,
    /// The id of a change that is drafted or awaits approval.
    pub open_change: Option<RequestId>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LeaveBalance {
    pub leave_type: String,
    pub balance: String,
    pub unit: String,
    pub source: Source,
}

/// The file that a fact was imported from, and the day on which it held.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub name: String,
    pub as_of: NaiveDate,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangedDetail {
    pub field: Detail,
    pub approved_on: NaiveDate,
}

impl LeaveBalance {
    fn figure(&self) -> Phrase {
        self.balance.parse::<rust_decimal::Decimal>().map_or_else(|_| Phrase::verbatim(&self.balance), spelling::number)
    }

    /// An export may have any unit, which is then shown as it is written.
    fn unit_name(&self) -> Phrase {
        match self.unit.as_str() {
            "days" => t::unit_days(),
            "hours" => t::unit_hours(),
            other => Phrase::verbatim(other),
        }
    }
}

impl MyInfo {
    /// Those on record and one blank, for the form.
    fn contact_rows(&self) -> Vec<EmergencyContact> {
        let rows = self.personal.emergency_contacts.iter().cloned().chain([EmergencyContact::default()]);
        rows.take(PersonalDetails::MOST_EMERGENCY_CONTACTS).collect()
    }
}

impl View for MyInfo {
    const NAME: &str = "my-info";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/my-info.json"))
    }

    const ALIAS: Option<&str> = Some("employee://ui/my-info");

    fn text(&self) -> String {
        let mut sentences = vec![format!("{} (employee {})", self.name, self.id)];
        sentences.push(dotted(&[&self.job_title, &self.department, &self.location]).replace(" ·", ","));
        sentences.extend(self.manager.as_ref().map(|manager| format!("Reports to {}", manager.name)));
        sentences.extend(self.leave.iter().map(|it| format!("{}: {} {}", it.leave_type, it.balance, it.unit)));
        sentences.retain(|sentence| !sentence.is_empty());
        sentences.join(". ") + "."
    }
}
