//! The routes that the admin page's script calls during an import.

use mcp_app_kit::{
    Error,
    http::{read_body, read_json},
};
use poem::{Body, Request, Response, handler};
use portal_frontend::words as t;
use serde::Deserialize;
use serde_json::json;

use super::{Session, call, require_a_role};
use crate::{
    admin::{Shown, Step},
    browser::Form,
    import::Kind,
};

const UPLOAD_LIMIT: usize = 64 << 20;
const ANSWERS_LIMIT: usize = 1 << 20;

/// The body is the file.
#[handler]
pub async fn upload(session: Session, request: &Request, body: Body) -> Response {
    let kept = async {
        session.check_header(request).await?;
        // Before a large body is read.
        require_a_role(&session).await?;
        let name = json!({ "name": Form::of_query(request)?.required("name")? });
        let handle: String =
            call(&session, "keep_upload", name, Some(read_body(request, body, UPLOAD_LIMIT).await?)).await?;
        Ok(json!({ "upload": handle }))
    };
    session.reply(kept.await)
}

#[handler]
pub async fn discard(session: Session, request: &Request, body: Body) -> Response {
    let discarded = async {
        session.check_header(request).await?;
        call::<()>(&session, "discard_upload", read_json(request, body, ANSWERS_LIMIT).await?, None).await?;
        Ok(json!({}))
    };
    session.reply(discarded.await)
}

#[derive(Deserialize)]
struct Round {
    /// Without it, the file's headers say.
    kind: Option<Kind>,
    #[serde(flatten)]
    step: Step,
}

#[handler]
pub async fn next_round(session: Session, request: &Request, body: Body) -> Response {
    let stepped = async {
        session.check_header(request).await?;
        let round = serde_json::from_value(read_json(request, body, ANSWERS_LIMIT).await?);
        let Round { kind, mut step } = round.map_err(|_| Error::invalid("", t::upload_unreadable()))?;
        step.locale.clone_from(&session.locale);
        let kind = match kind {
            Some(kind) => kind,
            None => match call(&session, "recognise_upload", json!(step), None).await? {
                Shown { kind: Some(kind), .. } => kind,
                unknown => return Ok(json!(unknown)),
            },
        };
        call(&session, &format!("import_{}", kind.name()), json!(step), None).await
    };
    session.reply(stepped.await)
}
