//! Erasure, retention, and the auditor's file.

use chrono::NaiveDate;
use mcp_app_kit::prelude::*;
use portal_frontend::{
    pages::{ErasurePlan, Foreseen, Rule},
    words as t,
};
use portal_model::EmployeeId;

use super::{ADMIN, FINANCE, ForPage, begin};
use crate::{
    portal::{ByEmployee, Call, Portal},
    privacy::{erasure, retention},
    spelling,
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let read = |name, about, roles| Tool::read(name, about, AnyRole(roles)).for_own_pages();
    let write = |name, about| Tool::write(name, about, AnyRole(ADMIN)).for_own_pages();
    app.tool(read("plan_erasure", "Says what erasing a leaver removes and keeps.", ADMIN), plan_erasure)
        .tool(write("erase_person", "Erases a leaver."), erase)
        .tool(read("list_retention", "Lists the rules of retention.", ADMIN), list_rules)
        .tool(read("plan_retention", "Says what a rule would delete.", ADMIN), plan_rule)
        .tool(write("set_retention", "Sets a rule."), set_rule)
        .tool(write("remove_retention", "Removes a rule."), remove_rule)
        .tool(
            read("allow_auditors_file", "Checks and records a download for an auditor.", FINANCE),
            allow_auditors_file,
        )
}

fn revision_of(plan: &ErasurePlan) -> i64 {
    spelling::revision_of(serde_json::to_vec(plan).unwrap_or_default())
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    id: EmployeeId,
}

async fn plan_erasure(call: Call, Chosen { id }: Chosen) -> Result<ForPage<(i64, ErasurePlan)>> {
    let plan = erasure::plan(&call.state.db, &id).await?;
    Ok(ForPage { content: (revision_of(&plan), plan) })
}

#[derive(Deserialize, JsonSchema)]
struct Confirmed {
    id: EmployeeId,
    revision: i64,
    name: String,
}

async fn erase(call: Call, Confirmed { id, revision, name }: Confirmed) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    let plan = erasure::plan(&op, &id).await?;
    if revision_of(&plan) != revision {
        return Err(Error::conflict(t::consequences_have_changed()));
    }
    if spelling::key(&name) != spelling::key(&plan.name) {
        return Err(Error::invalid("name", t::name_does_not_match()));
    }
    erasure::erase(&op, &id).await?;
    Ok(ForPage { content: op.commit().await? })
}

async fn list_rules(call: Call, _: NoInput) -> Result<ForPage<Vec<Rule>>> {
    Ok(ForPage { content: retention::rules(&call.state.db).await? })
}

async fn plan_rule(call: Call, rule: Rule) -> Result<ForPage<Foreseen>> {
    let (rule, today) = (retention::checked(rule)?, call.today());
    let count = retention::count(&call.state.db, &rule, today).await?;
    Ok(ForPage { content: Foreseen { before: retention::cut_off(&rule, today), rule, count } })
}

#[derive(Deserialize, JsonSchema)]
struct Agreed {
    rule: Rule,
    /// Of the records that it was said to delete.
    count: usize,
}

async fn set_rule(call: Call, Agreed { rule, count }: Agreed) -> Result<ForPage<()>> {
    let (rule, op) = (retention::checked(rule)?, begin(&call).await?);
    if retention::count(&op, &rule, call.today()).await? != count {
        return Err(Error::conflict(t::consequences_have_changed()));
    }
    retention::set(&op, &rule).await?;
    Ok(ForPage { content: op.commit().await? })
}

async fn remove_rule(call: Call, Rule { kind, country, .. }: Rule) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    retention::remove(&op, kind, &country).await?;
    Ok(ForPage { content: op.commit().await? })
}

#[derive(Deserialize, JsonSchema)]
struct Period {
    from: NaiveDate,
    to: NaiveDate,
}

/// The file may be far larger than a tool's result, so the page's route writes it.
async fn allow_auditors_file(call: Call, Period { from, to }: Period) -> Result<ForPage<(NaiveDate, NaiveDate)>> {
    if to < from {
        return Err(Error::invalid("to", t::period_ends_early()));
    }
    call.state.read_log.record(&call.actor(), "audit.export", &format!("{from} {to}")).await?;
    Ok(ForPage { content: (from, to) })
}
