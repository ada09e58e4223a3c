//! Employees: their records, the directory, their roles and their leave balances.

pub mod accounts;
pub mod changes;
mod chart;
pub mod directory;
pub mod leave;
pub mod roles;
mod standing;
pub mod store;
mod tools;

use chrono::NaiveDate;
use portal_frontend::views::Service;
use portal_model::{Currency, EmergencyContact, EmployeeId, Labelled, PersonalDetails, Standing};
use serde::Deserialize;
pub use standing::standing_on;
pub use tools::tools;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Employee {
    pub id: EmployeeId,
    pub name: String,
    pub email: Option<String>,
    pub job_title: Option<String>,
    pub department: Option<String>,
    pub manager_id: Option<EmployeeId>,
    pub hire_date: Option<NaiveDate>,
    pub standing: Standing,
    /// The first day of their latest employment, which for a rehire is later than `hire_date`.
    pub starts_on: Option<NaiveDate>,
    /// Their last day. One before `starts_on` ended an earlier employment.
    pub leaves_on: Option<NaiveDate>,
    pub country: Option<String>,
    /// As the HR system writes it. It chooses their public holidays.
    pub region: Option<String>,
    pub currency: Option<Currency>,
    pub location: Option<String>,
    pub cost_center: Option<String>,
    pub time_zone: Option<String>,
    pub language: Option<String>,
    pub employer: Option<String>,
    /// What their payroll provider calls them.
    pub payroll_number: Option<String>,
    /// Extra columns that only they see.
    pub private_fields: Option<Vec<Labelled>>,
    /// Where their sign-in link goes once they have left. They may set it themselves.
    pub personal_email: Option<String>,
    /// The HR system's, which takes the place of theirs only when it changes.
    pub imported_personal_email: Option<String>,
    /// As the HR system has them. [`Employee::details`] gives them as they stand.
    pub personal: PersonalDetails,
    pub changes: Option<changes::Approved>,
    /// Emergency contacts after the first, which only the portal has.
    pub more_contacts: Option<Vec<EmergencyContact>>,
    pub source: String,
    pub as_of: NaiveDate,
}

impl Employee {
    pub fn is_active(&self) -> bool {
        self.standing == Standing::Active
    }

    /// Of their latest employment.
    pub fn service_on(&self, today: NaiveDate) -> Option<Service> {
        Service::between(self.starts_on.or(self.hire_date)?, today)
    }

    /// The currency on their record, or else their country's.
    pub fn home_currency(&self) -> Option<Currency> {
        self.currency.or_else(|| Currency::of_country(self.country.as_deref()?))
    }
}
