//! Keeps a file while its questions are answered. It may be pay, so it is stored encrypted, and only the browser tab
//! that sent it has the key. Neither a backup nor the database's free pages can give it away.

use chrono::TimeDelta;
use mcp_app_kit::prelude::*;
use portal_frontend::words as t;
use portal_model::ArrivalState;

use super::{ANY_IMPORTER, ForPage, has_any};
use crate::{
    db::{Bind, Blob, Value},
    feeds::arrivals::{self, Arrival},
    import::File,
    paging::clip,
    params,
    portal::{ByEmployee, Call, Portal},
    sealing::Key,
    spelling,
};

/// Before its id, this makes the handle of a file that came by itself.
pub const WAITING: &str = "waiting:";
/// Counted from its last use.
const KEPT_FOR: TimeDelta = TimeDelta::hours(1);
const MOST_FOR_ONE_PERSON: usize = 3;

pub fn tools(app: App<Portal>) -> App<Portal> {
    app.tool(Tool::write("keep_upload", "Keeps a file for an import.", AnyRole(ANY_IMPORTER)).for_own_pages(), keep)
        .tool(Tool::write("discard_upload", "Deletes that file.", AnyRole(ANY_IMPORTER)).for_own_pages(), discard)
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    name: String,
}

/// Gives the upload's handle, which carries its key.
async fn keep(mut call: Call, Named { name }: Named) -> Result<ForPage<String>> {
    let bytes = call.upload.take().ok_or_else(|| Error::invalid("file", t::choose_a_file()))?;
    let key = Key::random();
    let handle = format!("{}{}", spelling::hex(&rand::random::<[u8; 16]>()), key.suffix());
    let sealed =
        tokio::task::spawn_blocking(move || key.seal_bytes(bytes.into())).await.map_err(anyhow::Error::new)??;
    let op = call.begin().await?;
    let older = "DELETE FROM uploads WHERE employee_id = $1
        AND id NOT IN (SELECT id FROM uploads WHERE employee_id = $1 ORDER BY expires_at DESC LIMIT $2)";
    op.execute(older, &params![call.employee(), MOST_FOR_ONE_PERSON - 1]).await?;
    let name = clip(&name.replace(char::is_control, " "), 80);
    let row =
        [id_of(&handle).value(), call.employee().value(), name.value(), Value::Bytes(sealed), expiry(&call).value()];
    op.execute("INSERT INTO uploads (id, employee_id, name, sealed, expires_at) VALUES ($1, $2, $3, $4, $5)", &row)
        .await?;
    op.commit().await?;
    Ok(ForPage { content: handle })
}

fn id_of(handle: &str) -> String {
    spelling::digest(handle)
}

fn expiry(call: &Call) -> i64 {
    (call.now + KEPT_FOR).timestamp()
}

/// The file that came by itself and that `handle` names, if it is such a handle.
pub async fn waiting(call: &Call, handle: &str) -> Result<Option<Arrival>> {
    let Some(id) = handle.strip_prefix(WAITING) else { return Ok(None) };
    let is_it = |it: &Arrival| it.id == id && it.state != ArrivalState::New && has_any(&call.caller, it.openers());
    let found = arrivals::kept(&call.state.db).await?.into_iter().find(is_it);
    found.map(Some).ok_or_else(|| Error::not_found(t::file_is_gone()))
}

pub async fn open(call: &Call, handle: &str) -> Result<File> {
    let db = &call.state.db;
    if let Some(arrival) = waiting(call, handle).await? {
        return arrivals::file(db, &arrival).await?.ok_or_else(|| Error::not_found(t::file_is_gone()));
    }
    let sql = "SELECT name, expires_at, sealed FROM uploads WHERE id = $1 AND employee_id = $2 AND expires_at > $3";
    let found: Option<(String, i64, Blob)> =
        db.optional(sql, &params![id_of(handle), call.employee(), call.now.timestamp()]).await?;
    let ((name, expires_at, Blob(sealed)), key) =
        found.zip(Key::carried_by(handle)).ok_or_else(|| Error::not_found(t::upload_is_gone()))?;
    // Not at each use, since a database rewrites the whole row.
    if expiry(call) - expires_at > KEPT_FOR.num_seconds() / 12 {
        db.execute_alone("UPDATE uploads SET expires_at = $2 WHERE id = $1", &params![id_of(handle), expiry(call)])
            .await?;
    }
    Ok(File { name, bytes: key.open_bytes(sealed)? })
}

pub async fn delete(call: &Call, handle: &str) -> anyhow::Result<()> {
    let sql = "DELETE FROM uploads WHERE id = $1 AND employee_id = $2";
    call.state.db.execute_alone(sql, &params![id_of(handle), call.employee()]).await.map(drop)
}

#[derive(Deserialize, JsonSchema)]
struct Kept {
    upload: String,
}

async fn discard(call: Call, Kept { upload }: Kept) -> Result<ForPage<()>> {
    Ok(ForPage { content: delete(&call, &upload).await? })
}
