//! A person's own data, and when their pay was read.

use std::sync::Arc;

use chrono::DateTime;
use mcp_app_kit::Result;
use poem::{Request, Response, handler};
use portal_frontend::{
    pages::{PrivacyPage, TrailEntry},
    words as t,
};
use portal_model::{Actor, EmployeeId};

use super::session::Session;
use crate::{
    browser::{self, Form},
    documents::FileType,
    paging::Page,
    portal::Portal,
    privacy::own_data::{self, READS_SHOWN_FOR},
};

const PAGE: usize = 25;

#[handler]
pub async fn page(session: Session, request: &Request) -> Response {
    let shown = async {
        let (portal, wanted) =
            (&session.portal, Form::of_query(request)?.get("page").map(Page::typed).unwrap_or_default());
        let reads =
            own_data::pay_reads(&portal.db, &session.employee(), portal.now(), wanted.offset(PAGE), PAGE + 1).await?;
        let zone = portal.settings.time_zone.or_own(session.caller.time_zone.as_deref());
        let entry = |(micros, client, action)| {
            let at = zone.time_at(DateTime::from_timestamp_micros(micros).unwrap_or_default());
            TrailEntry { at, client, action, ..TrailEntry::default() }
        };
        let (reads, paging) = wanted.take(PAGE, reads.into_iter().map(entry));
        let frame = session.frame("/portal/privacy", t::privacy()).await?;
        session.page(&PrivacyPage { frame, reads, paging, days: READS_SHOWN_FOR.num_days().unsigned_abs() as usize })
    };
    session.respond(shown).await
}

#[handler]
pub async fn download(session: Session) -> Response {
    session.respond(own_file(&session.portal, &session.actor(), session.employee())).await
}

pub async fn own_file(portal: &Arc<Portal>, actor: &Actor, owner: EmployeeId) -> Result<Response> {
    portal.read_log.record(actor, "person.export", &owner).await?;
    let db = portal.db.clone();
    let body = browser::streamed(async move |out| own_data::write(&db, &owner, out).await).await;
    Ok(FileType::ZIP.attachment("my-data.zip", body))
}
