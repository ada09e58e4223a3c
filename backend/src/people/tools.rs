use mcp_app_kit::prelude::*;
use portal_frontend::{views::Directory, words as t};

use super::{chart, directory};
use crate::{
    contacts::Contacts,
    paging::Page,
    portal::{ByEmployee, Call, Portal},
};

const DIRECTORY_PAGE: usize = 10;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let about = "Finds colleagues by name, job title, department or location, with their managers and reports.";
    app.widget(Tool::read("find_colleague", about, Everyone), find_colleague)
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// Words or parts of names, which must all match. Leave it out to list everyone.
    #[schemars(length(max = 100))]
    query: Option<String>,
    /// A whole name, or "me": shows the org chart there instead.
    #[schemars(length(max = 220))]
    chart_of: Option<String>,
    page: Option<Page>,
}

async fn find_colleague(call: Call, Search { query, chart_of, page }: Search) -> Result<Directory> {
    let (db, query, page) = (&call.state.db.reader()?, query.unwrap_or_default(), page.unwrap_or_default());
    let offset = page.offset(DIRECTORY_PAGE);
    let centre = match chart_of.as_deref() {
        None | Some("") => None,
        Some("me") => Some(call.employee()),
        Some(name) => Some(chart::find(db, name).await?.ok_or_else(|| Error::not_found(t::nobody_has_that_name()))?),
    };
    let ((people, paging), chart) = match centre {
        Some(id) => (
            page.take(DIRECTORY_PAGE, chart::reports(db, &id, offset, DIRECTORY_PAGE + 1).await?),
            Some(chart::around(db, &id).await?),
        ),
        None => (page.cut(DIRECTORY_PAGE, directory::matching(db, &query, offset + DIRECTORY_PAGE + 1).await?), None),
    };
    let contacts = Contacts::of(db, &call.state.settings, &call.employee()).await?.matching(&query);
    Ok(Directory { people: chart::cards(db, &people).await?, query, paging, chart, contacts })
}
