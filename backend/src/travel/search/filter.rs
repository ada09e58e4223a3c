//! A search as SQL. All that a person typed goes in as a parameter.

use mcp_app_kit::{Error, Result};
use portal_frontend::{
    views::{ExpenseSearch, Grouping},
    words as t,
};
use portal_model::Role;

use super::COST_CENTER;
use crate::{
    db::{Bind, Value},
    people::store::email_key,
    requests::Viewer,
    typed_numbers,
};

/// From `FROM` to the end of `WHERE`.
pub struct Filter {
    pub sql: String,
    pub values: Vec<Value>,
}

fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

impl Filter {
    fn slot(&mut self, value: impl Bind) -> String {
        self.values.push(value.value());
        format!("${}", self.values.len())
    }

    fn require(&mut self, test: &str, value: Option<impl Bind>) {
        if let Some(value) = value {
            let slot = self.slot(value);
            self.sql += &format!(" AND ({})", test.replace('?', &slot));
        }
    }

    /// The claims of which `Record::may_see` holds, and the viewer's own. A test keeps the two in step.
    fn visible_to(&mut self, viewer: &Viewer) -> String {
        let own = self.slot(&viewer.id);
        if viewer.roles.contains(&Role::Finance) {
            return format!("(steps <> '[]' OR requests.employee_id = {own})");
        }
        let as_approver = self.slot(containing(&serde_json::json!(viewer.id).to_string()));
        let queues: Vec<_> = viewer.queues().iter().map(|holder| self.slot(holder)).collect();
        format!(
            "requests.id IN (SELECT id FROM requests WHERE employee_id = {own}
                UNION ALL SELECT requests.id FROM employees JOIN requests ON employee_id = employees.id
                    WHERE manager_id = {own} AND steps <> '[]'
                UNION ALL SELECT id FROM request_events JOIN requests ON id = request_id WHERE decider_id = {own}
                    AND status NOT IN ('draft', 'returned', 'withdrawn') AND approvers LIKE {as_approver} ESCAPE '!'
                UNION ALL SELECT id FROM requests WHERE waiting_on IN ({}))",
            queues.join(", ")
        )
    }

    pub fn new(search: &ExpenseSearch, viewer: &Viewer) -> Result<Self> {
        if search.from.zip(search.to).is_some_and(|(from, to)| to < from) {
            return Err(Error::invalid("to", t::give_first_and_last_day()));
        }
        let mut filter = Self { sql: String::new(), values: Vec::new() };
        filter.sql = format!(
            "FROM requests JOIN claim_lines AS line ON line.request_id = requests.id
            JOIN employees AS person ON person.id = requests.employee_id WHERE {}",
            filter.visible_to(viewer)
        );
        let typed =
            |text: &Option<String>| text.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(String::from);
        if search.status.is_none() && search.group_by != Some(Grouping::Status) {
            filter.sql += " AND status IN ('submitted', 'approved', 'exported', 'paid')";
        }
        filter.require("status = ?", search.status);
        filter.require("status = 'approved' AND waiting_since <= ?", search.cut_off);
        filter.require("line.date >= ?", search.from);
        filter.require("line.date <= ?", search.to);
        filter.require(
            "LOWER(REPLACE(line.category, '_', ' ')) = LOWER(?)",
            typed(&search.category).map(|it| it.replace('_', " ")),
        );
        filter.require(&format!("LOWER({COST_CENTER}) = LOWER(?)"), typed(&search.cost_center));
        filter.require("requests.id IN (SELECT request_id FROM claims WHERE batch = ?)", search.batch);
        filter.require("COALESCE(person.employer, '') = ?", search.employer.as_ref());
        filter.require(
            "requests.currency = ?",
            typed(&search.currency).map(|code| typed_numbers::currency("currency", &code)).transpose()?,
        );
        let in_text = "LOWER(requests.id || ' ' || title || ' ' || COALESCE(description, '') || ' ' || COALESCE(place, '')) LIKE LOWER(?) ESCAPE '!'";
        filter.require(in_text, typed(&search.query).map(|it| containing(&it)));
        match typed(&search.person) {
            Some(me) if me.eq_ignore_ascii_case("me") => filter.require("person.id = ?", Some(&viewer.id)),
            Some(address) if address.contains('@') => filter.require("person.email_key = ?", Some(email_key(&address))),
            Some(name) => {
                let (id, part) = (filter.slot(&name), filter.slot(containing(&name)));
                // An ID means that person alone, and not everyone whose name holds its letters.
                filter.sql += &format!(
                    " AND (person.id = {id} OR (LOWER(person.name) LIKE LOWER({part}) ESCAPE '!'
                        AND NOT EXISTS (SELECT 1 FROM employees WHERE id = {id})))"
                );
            }
            None => {}
        }
        Ok(filter)
    }
}
