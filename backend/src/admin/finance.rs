//! What finance sets: rates that no table has, and the accounts that expenses are posted to.

use mcp_app_kit::prelude::*;
use portal_frontend::pages::{KnownAccounts, KnownRates, SchemeChoice, TypedRate};
use portal_model::{Accounts, MILEAGE, PER_DIEM};

use super::{ADMIN_OR_FINANCE, FINANCE, ForPage, begin};
use crate::{
    ledger::accounts,
    portal::{Call, Portal},
    travel::{
        claim::waiting,
        rates::{entered, exchange, store},
    },
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let (either, finance) = (AnyRole(ADMIN_OR_FINANCE), AnyRole(FINANCE));
    app.tool(Tool::read("list_rates", "Lists rates and tables.", either).for_own_pages(), list_rates)
        .tool(Tool::write("enter_rate", "Adds a rate.", either).for_own_pages(), enter_rate)
        .tool(Tool::write("remove_rate", "Removes an entered rate.", either).for_own_pages(), remove_rate)
        .tool(Tool::read("get_accounts", "Shows an employer's accounts.", finance).for_own_pages(), get_accounts)
        .tool(Tool::write("save_accounts", "Changes them.", finance).for_own_pages(), save_accounts)
}

async fn list_rates(call: Call, _: NoInput) -> Result<ForPage<KnownRates>> {
    let (db, settings) = (&call.state.db, &call.state.settings);
    let mileage = settings.mileage.iter().map(|(id, it)| SchemeChoice {
        category: MILEAGE.into(),
        id: id.clone(),
        name: None,
        currency: it.currency,
        unit: Some(it.unit),
        until: it.rates.iter().map(|rate| rate.to).max(),
    });
    let per_diem = settings.schemes.iter().map(|(id, it)| SchemeChoice {
        category: PER_DIEM.into(),
        id: id.clone(),
        name: it.name.clone(),
        currency: it.currency,
        unit: None,
        until: it.rates.iter().map(|rate| rate.to).max(),
    });
    let content = KnownRates {
        awaited: waiting::rates(db).await?,
        schemes: mileage.chain(per_diem).collect(),
        entered: entered::all(db).await?,
        tables: store::tables(db).await?,
        exchange: exchange::span(db).await?,
    };
    Ok(ForPage { content })
}

/// Gives the number of claims that it priced.
async fn enter_rate(call: Call, typed: TypedRate) -> Result<ForPage<usize>> {
    let op = begin(&call).await?;
    entered::add(&op, &typed).await?;
    let content = waiting::price_all(&op).await?;
    op.commit().await?;
    Ok(ForPage { content })
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    id: i64,
}

async fn remove_rate(call: Call, Chosen { id }: Chosen) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    entered::remove(&op, id).await?;
    Ok(ForPage { content: op.commit().await? })
}

#[derive(Deserialize, JsonSchema)]
struct Employer {
    employer: Option<String>,
}

async fn get_accounts(call: Call, Employer { employer }: Employer) -> Result<ForPage<KnownAccounts>> {
    let employers = accounts::employers(&call.state.db).await?;
    let employer =
        employers.iter().find(|it| Some(*it) == employer.as_ref()).or(employers.first()).cloned().unwrap_or_default();
    let accounts = accounts::of(&call.state.db, &employer).await?;
    Ok(ForPage {
        content: KnownAccounts {
            employers,
            employer,
            categories: crate::travel::policy::in_force(&call.state.db, &call.state.settings).await?.categories.clone(),
            accounts,
        },
    })
}

#[derive(Deserialize, JsonSchema)]
struct Ledger {
    employer: String,
    accounts: Accounts,
}

async fn save_accounts(call: Call, Ledger { employer, accounts }: Ledger) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    accounts::save(&op, &employer, accounts).await?;
    Ok(ForPage { content: op.commit().await? })
}
