//! A receipt for showing beside its claim.

use mcp_app_kit::Error;
use poem::{Response, handler, web::Path};
use portal_frontend::words as t;

use super::session::Session;
use crate::{db::Blob, documents::FileType, downloads::content};

#[handler]
pub async fn preview(session: Session, Path(id): Path<String>) -> Response {
    let shown = async {
        let (_, Blob(content)) = content::receipt(&session.portal, &session.caller, &id).await?;
        session.portal.read_log.record(&session.actor(), "document.download", &format!("receipt {id}")).await?;
        FileType::of(&content).ok_or_else(|| Error::not_found(t::no_such_file()))?.preview(content)
    };
    session.respond(shown).await
}
