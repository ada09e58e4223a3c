//! People's roles, sign-ins, keys and apps. Nothing here lets the caller reach another person's pay.

use mcp_app_kit::{Code, prelude::*};
use portal_frontend::{
    pages::{Account, AccountDetail, Among},
    views::Paging,
    words as t,
};
use portal_model::{EmployeeId, GrantId, Role};

use super::{ADMIN, ADMIN_OR_PAYROLL, ForPage, PAYROLL, begin, has_any, refuse_in_demo};
use crate::{
    db::Reader,
    lifecycle,
    paging::{Page, clip},
    people::{accounts, roles},
    portal::{ByEmployee, Call, Portal},
    sign_in::{grants, identity},
};

const PAGE: usize = 50;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let write = |name, about, roles| Tool::write(name, about, AnyRole(roles)).for_own_pages();
    app.tool(Tool::read("list_accounts", "Lists people.", AnyRole(ADMIN_OR_PAYROLL)).for_own_pages(), list)
        .tool(Tool::read("get_account", "Shows a person's access.", AnyRole(ADMIN_OR_PAYROLL)).for_own_pages(), get)
        .tool(write("set_role", "Grants a role or takes it away.", ADMIN_OR_PAYROLL), set_role)
        .tool(write("reset_sign_in", "Signs a person out everywhere.", ADMIN), reset)
        .tool(write("end_connection", "Ends a key or an app's sign-in.", ADMIN), end_connection)
        .tool(write("make_own_key", "Makes a key for the caller.", ADMIN), make_own_key)
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    query: Option<String>,
    among: Option<Among>,
    page: Option<Page>,
}

async fn list(call: Call, Search { query, among, page }: Search) -> Result<ForPage<(Vec<Account>, Paging)>> {
    let (query, page) = (query.unwrap_or_default(), page.unwrap_or_default());
    let found = accounts::list(&call.state.db, among.unwrap_or_default(), query.trim(), page.offset(PAGE), PAGE + 1);
    Ok(ForPage { content: page.take(PAGE, found.await?) })
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    id: EmployeeId,
}

async fn find(db: &Reader, id: &EmployeeId) -> Result<Account> {
    accounts::find(db, id).await?.ok_or_else(|| Error::not_found(t::no_such_person(id.as_str())))
}

/// Without a holder of admin or of payroll, only IT could grant it again.
async fn may_change(call: &Call, db: &Reader, account: &Account, role: Role) -> anyhow::Result<bool> {
    let is_held = account.roles.contains(&role);
    let changers = match role {
        Role::Payroll if is_held => ADMIN_OR_PAYROLL,
        Role::Payroll => PAYROLL,
        Role::Admin | Role::Finance => ADMIN,
    };
    let is_last = is_held && role != Role::Finance && roles::holders_of(db, role).await?.len() == 1;
    Ok(has_any(&call.caller, changers) && account.standing.has_access() && !is_last)
}

async fn get(call: Call, Chosen { id }: Chosen) -> Result<ForPage<AccountDetail>> {
    let db = &call.state.db;
    let (account, mut changeable) = (find(db, &id).await?, Vec::new());
    for &role in Role::ALL {
        changeable.extend(may_change(&call, db, &account, role).await?.then_some(role));
    }
    let is_viewed_by_admin = has_any(&call.caller, ADMIN);
    let connections =
        if is_viewed_by_admin { grants::shown_connections(&call.state, &id, &call.caller).await? } else { Vec::new() };
    Ok(ForPage { content: AccountDetail { account, connections, changeable, is_viewed_by_admin } })
}

#[derive(Deserialize, JsonSchema)]
struct Holding {
    id: EmployeeId,
    role: Role,
    is_granted: bool,
}

async fn set_role(call: Call, Holding { id, role, is_granted }: Holding) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    let account = find(&op, &id).await?;
    if account.roles.contains(&role) != is_granted {
        if !may_change(&call, &op, &account, role).await? {
            return Err(Error::new(Code::Forbidden, t::role_not_yours_to_change()));
        }
        lifecycle::set_role_in(&op, &id, role, is_granted).await?;
    }
    Ok(ForPage { content: op.commit().await? })
}

async fn reset(call: Call, Chosen { id }: Chosen) -> Result<ForPage<()>> {
    refuse_in_demo(&call)?;
    find(&call.state.db, &id).await?;
    Ok(ForPage { content: identity::reset(&call.state.db, &call.actor(), &id).await? })
}

#[derive(Deserialize, JsonSchema)]
struct Connected {
    id: EmployeeId,
    connection: GrantId,
}

async fn end_connection(call: Call, Connected { id, connection }: Connected) -> Result<ForPage<()>> {
    refuse_in_demo(&call)?;
    let grant = grants::find(&call.state.db, &connection).await?.filter(|it| it.employee_id == id);
    let grant = grant.ok_or_else(|| Error::not_found(t::app_not_connected()))?;
    Ok(ForPage { content: grants::end(call.state.db.begin().await?, &call.actor(), &grant.id, "key.revoke").await? })
}

#[derive(Deserialize, JsonSchema)]
struct NewKey {
    id: EmployeeId,
    label: String,
}

async fn make_own_key(call: Call, NewKey { id, label }: NewKey) -> Result<ForPage<String>> {
    refuse_in_demo(&call)?;
    if id != call.employee() {
        return Err(Error::new(Code::Forbidden, t::keys_are_own()));
    }
    let label = clip(label.replace(char::is_control, " ").trim(), 60);
    Ok(ForPage { content: grants::create_key(&call.state.db, &call.actor(), &id, &label).await? })
}
