//! What HR keeps so that employees' questions have answers: the handbook, whom to ask, and days off.

use chrono::{Datelike, Months, NaiveDate};
use mcp_app_kit::prelude::*;
use portal_frontend::{
    pages::{KnownContacts, PolicyRow, TimeOffSettings},
    words as t,
};
use portal_model::{CompanyDay, Contact, DayKind};

use super::{ADMIN, ForPage, begin};
use crate::{
    contacts,
    db::Reader,
    handbook::store,
    holidays,
    people::leave,
    portal::{ByEmployee, Call, Portal},
    spelling,
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let read = |name, about| Tool::read(name, about, AnyRole(ADMIN)).for_own_pages();
    let write = |name, about| Tool::write(name, about, AnyRole(ADMIN)).for_own_pages();
    app.tool(read("list_policies", "Lists the handbook's documents."), list_policies)
        .tool(write("remove_policy", "Removes one."), remove_policy)
        .tool(read("get_contacts", "Shows whom a country's people ask."), get_contacts)
        .tool(write("save_contacts", "Changes that."), save_contacts)
        .tool(read("get_time_off_settings", "Shows the types of leave and the company's days."), get_time_off_settings)
        .tool(write("mark_holiday", "Says whether managers see a type of balance."), mark_holiday)
        .tool(write("add_company_day", "Adds a day off, or takes one away."), add_company_day)
        .tool(write("remove_company_day", "Undoes that."), remove_company_day)
}

async fn list_policies(call: Call, _: NoInput) -> Result<ForPage<Vec<PolicyRow>>> {
    let row = |store::Policy { id, name, title, audience, imported_on, digest, .. }| PolicyRow {
        id,
        name,
        title,
        audience,
        imported_on,
        digest,
    };
    Ok(ForPage { content: store::all(&call.state.db).await?.into_iter().map(row).collect() })
}

#[derive(Deserialize, JsonSchema)]
struct ShownPolicy {
    id: String,
    digest: String,
}

async fn remove_policy(call: Call, ShownPolicy { id, digest }: ShownPolicy) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    let shown = store::all(&op).await?.into_iter().find(|it| it.id == id && it.digest == digest);
    store::remove(&op, &shown.ok_or_else(|| Error::conflict(t::policy_has_changed()))?).await?;
    Ok(ForPage { content: op.commit().await? })
}

#[derive(Deserialize, JsonSchema)]
struct Country {
    country: Option<String>,
}

async fn known_contacts(db: &Reader, typed: Option<String>) -> Result<KnownContacts> {
    let code = |text: String| spelling::country(&text).ok_or_else(|| Error::not_found(t::not_a_country(text)));
    let country = typed.map_or(Ok(""), code)?;
    let sql = "SELECT country FROM employees WHERE standing <> 'left' AND country IS NOT NULL
        UNION SELECT country FROM contacts UNION SELECT '' ORDER BY 1";
    let contacts = contacts::set_for(db, country).await?;
    Ok(KnownContacts {
        countries: db.all(sql, &[]).await?,
        country: country.into(),
        revision: spelling::revision_of(serde_json::to_vec(&contacts).map_err(anyhow::Error::new)?),
        contacts,
    })
}

async fn get_contacts(call: Call, Country { country }: Country) -> Result<ForPage<KnownContacts>> {
    Ok(ForPage { content: known_contacts(&call.state.db, country).await? })
}

#[derive(Deserialize, JsonSchema)]
struct NewContacts {
    country: Option<String>,
    revision: i64,
    contacts: Vec<Contact>,
}

async fn save_contacts(call: Call, new: NewContacts) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    let known = known_contacts(&op, new.country).await?;
    if known.revision != new.revision {
        return Err(Error::conflict(t::contacts_have_changed()));
    }
    contacts::replace(&op, &known.country, &new.contacts).await?;
    Ok(ForPage { content: op.commit().await? })
}

async fn get_time_off_settings(call: Call, _: NoInput) -> Result<ForPage<TimeOffSettings>> {
    let (db, today) = (&call.state.db, call.today());
    let days = holidays::company_days(db, today.with_ordinal(1).unwrap_or(today), today + Months::new(2400)).await?;
    let sql = "SELECT country, region, COUNT(*) FROM employees WHERE standing = 'active' AND country IS NOT NULL
        GROUP BY country, region ORDER BY country, region";
    let mut unknown_places: Vec<(String, Option<String>, usize)> = db.all(sql, &[]).await?;
    unknown_places.retain(|(country, region, _)| {
        let is_unknown = |region: &String| holidays::region_code(country, region).is_none();
        portal_config::holidays::of(country, None).next().is_none() || region.as_ref().is_some_and(is_unknown)
    });
    Ok(ForPage { content: TimeOffSettings { types: leave::types(db).await?, days, unknown_places } })
}

#[derive(Deserialize, JsonSchema)]
struct Mark {
    leave_type: String,
    is_holiday: bool,
}

async fn mark_holiday(call: Call, Mark { leave_type, is_holiday }: Mark) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    leave::mark_holiday(&op, &leave_type, is_holiday).await?;
    op.audit(if is_holiday { "leave.show_to_managers" } else { "leave.hide_from_managers" }, &leave_type).await?;
    Ok(ForPage { content: op.commit().await? })
}

#[derive(Deserialize, JsonSchema)]
struct NewDay {
    day: NaiveDate,
    country: String,
    region: String,
    kind: DayKind,
    name: String,
}

async fn add_company_day(call: Call, NewDay { day, country, region, kind, name }: NewDay) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    holidays::add(&op, CompanyDay { day, country, region, kind, name }).await?;
    Ok(ForPage { content: op.commit().await? })
}

#[derive(Deserialize, JsonSchema)]
struct ShownDay {
    day: NaiveDate,
    country: String,
    region: String,
}

async fn remove_company_day(call: Call, ShownDay { day, country, region }: ShownDay) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    holidays::remove(&op, day, &country, &region).await?;
    Ok(ForPage { content: op.commit().await? })
}
