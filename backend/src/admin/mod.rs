//! What the admin page does, as tools that only the portal's own pages can list or call.

mod answers;
mod finance;
mod imports;
mod people;
mod privacy;
mod runs;
mod sources;
mod status;
mod trail;
mod travel_policy;
mod uploads;
mod wording;

pub use imports::{Shown, Step};
use mcp_app_kit::{Caller, Code, prelude::*};
use portal_frontend::words as t;
use portal_model::Role;
pub use trail::Wanted;
pub use uploads::WAITING;

use crate::{
    import::Kind,
    portal::{ByEmployee, Call, Operation, Portal},
    profile, spreadsheet,
};

const ADMIN: &[&str] = &[Role::Admin.name()];
const PAYROLL: &[&str] = &[Role::Payroll.name()];
const ADMIN_OR_PAYROLL: &[&str] = &[Role::Admin.name(), Role::Payroll.name()];
const FINANCE: &[&str] = &[Role::Finance.name()];
const ADMIN_OR_FINANCE: &[&str] = &[Role::Admin.name(), Role::Finance.name()];
const ANY_IMPORTER: &[&str] = &[Role::Admin.name(), Role::Payroll.name(), Role::Finance.name()];

fn has_any(caller: &Caller, roles: &[&str]) -> bool {
    roles.iter().any(|role| caller.has_role(role))
}

fn kinds_for(caller: &Caller) -> Vec<Kind> {
    Kind::ALL.into_iter().filter(|kind| has_any(caller, kind.importers())).collect()
}

/// A result that no model reads and no catalogue describes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(bound = "")]
pub struct ForPage<T> {
    #[schemars(skip)]
    pub content: T,
}

impl<T: Serialize> Answer for ForPage<T> {
    fn text(&self) -> String {
        String::new()
    }
}

pub fn tools(app: App<Portal>) -> App<Portal> {
    let export = Tool::read("export_profile_changes", "Lists approved changes as CSV.", AnyRole(ADMIN));
    let areas = [
        answers::tools,
        finance::tools,
        imports::tools,
        people::tools,
        privacy::tools,
        runs::tools,
        sources::tools,
        status::tools,
        trail::tools,
        travel_policy::tools,
        uploads::tools,
        wording::tools,
    ];
    areas.into_iter().fold(app.tool(export.for_own_pages(), export_profile_changes), |app, tools| tools(app))
}

fn refuse_in_demo(call: &Call) -> Result<()> {
    if call.state.is_demo { Err(Error::new(Code::Forbidden, t::demo_imports_nothing())) } else { Ok(()) }
}

async fn begin(call: &Call) -> Result<Operation<'_>> {
    refuse_in_demo(call)?;
    Ok(call.begin().await?)
}

async fn export_profile_changes(call: Call, _: NoInput) -> Result<ForPage<String>> {
    let mut csv = spreadsheet::new_download();
    profile::export_changes(&call.state, &call.actor(), &mut csv).await?;
    Ok(ForPage { content: String::from_utf8(csv).map_err(anyhow::Error::new)? })
}
