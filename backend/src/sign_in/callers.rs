//! Turns a credential into a caller. A last day is checked here too, so access ends on time even if no job has run.

use chrono::{DateTime, NaiveDate, Utc};
use mcp_app_kit::Caller;
use portal_model::{EmployeeId, GrantId, Standing};
use serde::Deserialize;

use super::grants::Kind;
use crate::{params, people, portal::Portal, spelling::digest};

macro_rules! select_person {
    ($rest:literal) => {
        concat!(
            "SELECT employees.id, standing, starts_on, leaves_on, time_zone, language,
                (SELECT string_agg(role, ',') FROM roles WHERE roles.employee_id = employees.id) AS roles, ",
            $rest
        )
    };
}

#[derive(Deserialize)]
struct Person {
    id: String,
    standing: Standing,
    starts_on: Option<NaiveDate>,
    leaves_on: Option<NaiveDate>,
    time_zone: Option<String>,
    language: Option<String>,
    roles: Option<String>,
    client: String,
    grant_id: Option<GrantId>,
    grant_kind: Option<Kind>,
}

impl Person {
    fn into_caller(self, portal: &Portal, now: DateTime<Utc>) -> Option<Caller> {
        let today = portal.settings.time_zone.or_own(self.time_zone.as_deref()).date_at(now);
        let standing = people::standing_on(today, self.standing, self.starts_on, self.leaves_on);
        let roles = self.roles.iter().flat_map(|roles| roles.split(',')).map(String::from).collect();
        let mut caller = Caller::new(self.id, roles, self.client);
        caller.time_zone = self.time_zone;
        caller.language = self.language;
        standing.has_access().then_some(caller)
    }
}

pub struct Identified {
    pub caller: Caller,
    pub grant_id: GrantId,
    pub kind: Kind,
}

/// The employee whose live credential this is, unless they have left.
pub async fn identify(
    portal: &Portal,
    kind: &str,
    secret: &str,
    audience: &str,
    now: DateTime<Utc>,
) -> anyhow::Result<Option<Identified>> {
    let sql = select_person!(
        "client, grant_id, grants.kind AS grant_kind
        FROM credentials JOIN grants ON grants.id = grant_id JOIN employees ON employees.id = grants.employee_id
        WHERE hash = $1 AND credentials.kind = $2 AND (audience IS NULL OR audience = $3)
            AND (credentials.expires_at IS NULL OR credentials.expires_at > $4)"
    );
    let found: Option<Person> =
        portal.db.optional(sql, &params![digest(secret), kind, audience, now.timestamp()]).await?;
    Ok(found.and_then(|mut person| {
        Some(Identified {
            grant_id: person.grant_id.take()?,
            kind: person.grant_kind?,
            caller: person.into_caller(portal, now)?,
        })
    }))
}

pub async fn caller_with_access(
    portal: &Portal,
    employee: &EmployeeId,
    client: &str,
) -> anyhow::Result<Option<Caller>> {
    let sql = select_person!("CAST($2 AS TEXT) AS client FROM employees WHERE id = $1");
    let found: Option<Person> = portal.db.optional(sql, &params![employee, client]).await?;
    Ok(found.and_then(|person| person.into_caller(portal, portal.now())))
}
