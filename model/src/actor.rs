use chrono::{DateTime, NaiveDate, Utc};

use crate::EmployeeId;

named_enum! {
    /// A granted role. Everyone is an employee, and being a manager comes from the reporting line.
    Role {
        /// Imports and releases pay and its documents. Reads nobody's payslip through the portal.
        Payroll = "payroll",
        /// Approves and repays claims.
        Finance = "finance",
        /// Imports people, and approves profile changes and requests that have no approver.
        Admin = "admin",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Who {
    Person(EmployeeId),
    /// Whoever runs commands. They can read the database, so nothing is kept from them.
    Operator,
    /// The portal itself, acting on a date.
    Schedule,
    /// Someone who has not signed in.
    Stranger,
}

/// Who does something, through what, and when.
#[derive(Clone, Debug)]
pub struct Actor {
    pub who: Who,
    /// A key's label, a chat host's name, or the like.
    pub client: String,
    pub now: DateTime<Utc>,
    /// The date where they are.
    pub today: NaiveDate,
}

impl Actor {
    pub fn person(&self) -> Option<&EmployeeId> {
        if let Who::Person(id) = &self.who { Some(id) } else { None }
    }
}
