use std::sync::Arc;

use mcp_app_kit::prelude::*;
use portal_frontend::{
    views::{Found, Handbook, ListedPolicy, Paging, PolicyText},
    words as t,
};
use portal_model::Audience;
use serde_json::json;

use super::{
    excerpts,
    index::{Document, Index, Shelf},
    ranking::{self, Hit},
    store,
    terms::Language,
    travel_policy,
};
use crate::{
    contacts::Contacts,
    paging::Page,
    people::directory,
    portal::{ByEmployee, Call, Portal},
};

const MOST_FOUND: usize = 8;
const PEOPLE_FOUND: usize = 4;
const DOCUMENTS_PAGE: usize = 30;
const PASSAGES_PAGE: usize = 12;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let about = "Searches company policies (leave, benefits, expenses, conduct and so on), and says whom to ask. \
        Call it for any HR question that no other tool answers.";
    let example =
        json!({ "question": "Can I work from home?", "keywords": ["remote work", "hybrid", "office attendance"] });
    let searching = Tool::read("search_handbook", about, Everyone).title("Handbook").status("Searching…", "Searched");
    let reading = Tool::read("read_policy", "Shows a document of the handbook, or lists them all.", Everyone);
    let shelf = Arc::new(Shelf::default());
    let same_shelf = shelf.clone();
    app.widget(searching.example(example), move |call, input| search(call, shelf.clone(), input))
        .widget(reading.app_only(), move |call, input| read(call, same_shelf.clone(), input))
}

/// The stored policies and the travel policy, and who reads them.
async fn open(call: &Call, shelf: &Shelf, language: Option<Language>) -> Result<(Arc<Index>, Index, Audience)> {
    let db = &call.state.db;
    let (reader, revision) = store::reader(db, &call.employee()).await?;
    let travel = travel_policy::index(db, &call.state.settings, &call.employee(), call.today(), language).await?;
    Ok((shelf.at(db, revision).await?, travel, reader))
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    #[serde(default)]
    #[schemars(length(max = 500))]
    question: String,
    /// Four to eight formal terms and synonyms that a policy would use, in the user's language and in English.
    #[schemars(length(max = 20), inner(length(max = 100)))]
    keywords: Vec<String>,
}

async fn search(call: Call, shelf: Arc<Shelf>, Search { question, keywords }: Search) -> Result<Handbook> {
    let db = &call.state.db;
    let (stored, travel, reader) = open(&call, &shelf, Language::of([question.as_str()].into_iter())).await?;
    let found = |(Hit { index, at, .. }, passage)| {
        let Document { policy, entries } = &index.documents[index.entries[at].document];
        Found {
            document: policy.title.clone(),
            passage,
            date: policy.imported_on,
            document_id: policy.id.clone(),
            page: (at - entries.start) / PASSAGES_PAGE + 1,
        }
    };
    let best = excerpts::of(ranking::hits(&[&stored, &travel], &reader, &question, &keywords), MOST_FOUND);
    // The web page has one search box, in which a name is as likely as a question.
    let finds_people = call.caller.is_on_web_page && !question.trim().is_empty();
    Ok(Handbook {
        notice: Handbook::NOTICE.into(),
        passages: best.into_iter().map(found).collect(),
        contacts: Contacts::of(db, &call.state.settings, &call.employee()).await?.0,
        people: if finds_people { directory::search(db, &question, PEOPLE_FOUND).await? } else { Vec::new() },
        question,
    })
}

#[derive(Deserialize, JsonSchema)]
struct Reading {
    #[schemars(length(max = 32))]
    id: Option<String>,
    page: Option<Page>,
}

async fn read(call: Call, shelf: Arc<Shelf>, Reading { id, page }: Reading) -> Result<PolicyText> {
    let (stored, travel, reader) = open(&call, &shelf, None).await?;
    let page = page.unwrap_or_default();
    let listed = |Document { policy, .. }: &Document| ListedPolicy {
        id: policy.id.clone(),
        title: policy.title.clone(),
        date: policy.imported_on,
        has_file: !policy.name.is_empty(),
    };
    let mut theirs = [&*stored, &travel]
        .into_iter()
        .flat_map(|index| index.documents.iter().map(move |document| (index, document)))
        .filter(|(_, document)| document.policy.audience.includes(&reader));
    let Some(id) = id else {
        let (documents, paging): (_, Paging) =
            page.cut(DOCUMENTS_PAGE, theirs.map(|(_, it)| listed(it)).filter(|it| it.has_file));
        return Ok(PolicyText { document: None, passages: Vec::new(), documents, paging });
    };
    let (index, document) =
        theirs.find(|(_, it)| it.policy.id == id).ok_or_else(|| Error::not_found(t::no_such_policy()))?;
    let (entries, paging) = page.cut(PASSAGES_PAGE, &index.entries[document.entries.clone()]);
    let passages = entries.into_iter().map(|it| it.passage.clone()).collect();
    Ok(PolicyText { document: Some(listed(document)), passages, documents: Vec::new(), paging })
}
