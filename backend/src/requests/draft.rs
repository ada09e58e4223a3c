//! Creating and editing a request, whatever its kind.

use mcp_app_kit::{Error, Result};
use portal_frontend::{Worded, views::Request, words as t};
use portal_model::{EmployeeId, Happening};
use serde::Serialize;

use super::{Kind, Record, Viewer, store, view};
use crate::{db::Reader, portal::Operation, spelling};

/// One of the caller's requests that may still be edited.
pub struct Draft {
    pub record: Record,
    kind: &'static dyn Kind,
    /// An idempotency key, and the digest of the arguments that came with it.
    key: Option<(String, String)>,
}

impl Draft {
    /// Opens the request `id`, or starts one. A `revision` that is given must be its latest.
    pub async fn open(
        db: &Reader,
        kind: &'static dyn Kind,
        owner: &EmployeeId,
        id: Option<&str>,
        revision: Option<i64>,
    ) -> Result<Self> {
        let Some(id) = id else {
            return Ok(Self { record: store::blank(db, kind, owner).await?, kind, key: None });
        };
        let record = store::own(db, id, owner).await?;
        if record.kind != kind.name() {
            return Err(Error::invalid("id", t::other_kind(record.id.as_str(), record.kind.words())));
        }
        record.check_editable()?;
        record.check_revision(revision)?;
        Ok(Self { record, kind, key: None })
    }

    /// Like [`Draft::open`], for a write that replaces all contents, and so could delete what its caller never saw.
    pub async fn open_to_replace(
        db: &Reader,
        kind: &'static dyn Kind,
        owner: &EmployeeId,
        id: Option<&str>,
        revision: Option<i64>,
    ) -> Result<Self> {
        let draft = Self::open(db, kind, owner, id, revision).await?;
        if id.is_some() && revision.is_none() {
            let for_programs =
                "Give the revision of the draft that this replaces. get_request shows it, and its contents.";
            return Err(Error::invalid("revision", t::open_it_again()).for_programs(for_programs));
        }
        Ok(draft)
    }

    pub fn is_new(&self) -> bool {
        !self.record.is_stored()
    }

    /// The request that an earlier call with this key created, if there was one. A retry then changes nothing.
    pub async fn earlier_result(
        &mut self,
        op: &Operation<'_>,
        key: Option<&str>,
        arguments: &(impl Serialize + Sync),
    ) -> Result<Option<Request>> {
        let Some(key) = key.filter(|_| self.is_new()) else { return Ok(None) };
        let owner = &self.record.employee_id;
        let digest = spelling::digest(serde_json::json!(arguments).to_string());
        match store::created_with(op, owner, key).await? {
            Some((id, earlier)) if earlier == digest => {
                let record = store::own(op, &id, owner).await?;
                Ok(Some(view::request(op, op.settings, &Viewer::owner_of(&record), self.kind, &record).await?))
            }
            Some((id, _)) => Err(Error::conflict(t::saved_already(id.as_str())).for_programs(format!(
                "This idempotency_key made {id} from other arguments. To edit it, give its id."
            ))),
            None => {
                self.key = Some((key.into(), digest));
                Ok(None)
            }
        }
    }

    /// Writes the record, after which the kind's own rows can refer to it.
    pub async fn save(&mut self, op: &Operation<'_>) -> anyhow::Result<()> {
        if self.is_new() {
            self.record.note(op.actor.today, Happening::Drafted);
        }
        store::save(op, &mut self.record).await?;
        match &self.key {
            Some((key, digest)) => store::remember_key(op, &self.record.id, key, digest).await,
            None => Ok(()),
        }
    }

    pub async fn finish(self, op: Operation<'_>, action: &str) -> Result<Request> {
        op.audit(action, &self.record.id).await?;
        commit_and_show(op, &Viewer::owner_of(&self.record), self.kind, &self.record).await
    }
}

/// The view is built first, so that no failure can follow the commit and invite a retry.
pub async fn commit_and_show(op: Operation<'_>, viewer: &Viewer, kind: &dyn Kind, record: &Record) -> Result<Request> {
    let shown = view::request(&op, op.settings, viewer, kind, record).await?;
    op.commit().await?;
    Ok(shown)
}
