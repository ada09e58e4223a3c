use mcp_app_kit::prelude::*;
use portal_frontend::views::Directory;

use super::directory;
use crate::{
    paging::Page,
    portal::{Call, Portal},
};

const DIRECTORY_PAGE: usize = 10;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let about = "Finds colleagues' work details by name, job title, department or location.";
    app.widget(Tool::read("find_colleague", about, Everyone), find_colleague)
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// Words, their starts or parts of names, in any order. Case and accents do not matter. Leave it out to list everyone.
    #[schemars(length(max = 100))]
    query: Option<String>,
    page: Option<Page>,
}

async fn find_colleague(call: Call, Search { query, page }: Search) -> Result<Directory> {
    let query = query.unwrap_or_default();
    let page = page.unwrap_or_default();
    let found = directory::search(&call.state.db, &query, page.offset(DIRECTORY_PAGE) + DIRECTORY_PAGE + 1).await?;
    let (people, paging) = page.cut(DIRECTORY_PAGE, found);
    Ok(Directory { query, people, paging })
}
