//! What needs the caller, and discarding a file that waits for them.

use mcp_app_kit::prelude::*;
use portal_frontend::pages::Standings;
use portal_model::ArrivalState;

use super::{ADMIN, ANY_IMPORTER, ForPage, WAITING, has_any, uploads};
use crate::{
    feeds::arrivals::{self, Arrival},
    portal::{ByEmployee, Call, Portal},
    status,
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    app.tool(Tool::read("get_status", "Says what needs a person.", AnyRole(ANY_IMPORTER)).for_own_pages(), get)
        .tool(Tool::write("discard_file", "Deletes a waiting file.", AnyRole(ANY_IMPORTER)).for_own_pages(), discard)
}

async fn get(call: Call, _: NoInput) -> Result<ForPage<Standings>> {
    let all = status::concerns(&call.state, call.today()).await?;
    let concerns = all.into_iter().filter(|(_, roles)| has_any(&call.caller, roles)).map(|(it, _)| it).collect();
    let steps = if has_any(&call.caller, ADMIN) { status::steps(&call.state).await? } else { Vec::new() };
    Ok(ForPage { content: Standings { concerns, steps } })
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    id: String,
}

async fn discard(call: Call, Chosen { id }: Chosen) -> Result<ForPage<()>> {
    if let Some(arrival) = uploads::waiting(&call, &format!("{WAITING}{id}")).await? {
        call.state.read_log.record(&call.actor(), "file.discard", &arrival.name).await?;
        arrivals::settle(&call.state.db, &Arrival { state: ArrivalState::Dropped, ..arrival }).await?;
    }
    Ok(ForPage { content: () })
}
