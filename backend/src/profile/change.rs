//! The kind of request that changes a person's own details.

use async_trait::async_trait;
use mcp_app_kit::Result;
use portal_frontend::{
    Worded,
    views::{self, DetailFact, Request, RequestDetail, WaitingRequest},
    words as t,
};
use portal_model::{
    Detail, DetailChange, DetailValue, EmployeeId, Happening, News, RequestId, RequestKind, Role, Status, Step,
};

use crate::{
    db::{Json, Reader, Transaction},
    paging::clip,
    params, people,
    portal::Operation,
    requests::{self, DETAIL_BYTES, Kind, Overseers, Record, Showing},
};

pub struct ProfileChanges;

#[async_trait]
impl Kind for ProfileChanges {
    fn name(&self) -> RequestKind {
        RequestKind::ProfileChange
    }

    fn letter(&self) -> char {
        'P'
    }

    async fn steps(&self, op: &Operation<'_>) -> anyhow::Result<Vec<Step>> {
        Ok(op.settings.travel.steps.profile_change.clone())
    }

    fn overseers(&self) -> Overseers {
        Overseers { manager: false, role: Some(Role::Admin) }
    }

    async fn needs_approval(&self, op: &Operation<'_>, record: &Record) -> anyhow::Result<bool> {
        Ok(changes_of(op, &record.id).await?.iter().any(|it| !op.settings.changes_without_approval.contains(&it.field)))
    }

    async fn follow_status(&self, op: &Operation<'_>, record: &mut Record) -> Result<()> {
        if record.status == Status::Approved {
            let before = people::store::get(op, &record.employee_id).await?;
            let after = before.with_approved(&changes_of(op, &record.id).await?, &record.id, op.actor.today);
            people::store::save(op, &[(Some(&before), &after)]).await?;
        }
        Ok(())
    }

    async fn describe(&self, showing: &Showing<'_>, shown: &mut Request) -> anyhow::Result<()> {
        let changes = changes_of(showing.db, &shown.id).await?;
        let text = |value: &DetailValue| showing.text(&spelt(value).unwrap_or_else(|| t::none().to_string()));
        let change = |it: &DetailChange| views::DetailChange {
            field: it.field,
            before: text(&it.before),
            after: text(&it.after),
            is_new: spelt(&it.before).is_none(),
            is_removed: spelt(&it.after).is_none(),
        };
        shown.title = showing.text(&title(&changes));
        shown.changes = changes.iter().map(change).collect();
        if shown.can_edit {
            shown.drafted =
                Some(people::store::get(showing.db, &showing.record.employee_id).await?.details().with(&changes));
        }
        Ok(())
    }

    async fn summarize(&self, showing: &Showing<'_>, shown: &mut WaitingRequest) -> anyhow::Result<()> {
        let changes = changes_of(showing.db, &shown.id).await?;
        let detail = |it: &DetailChange| {
            let to = spelt(&it.after).map(|value| showing.text(&clip(&value, DETAIL_BYTES)));
            let fact = DetailFact::Change { field: it.field, to };
            RequestDetail { amount: None, text: showing.text(&fact.words().to_string()), fact: Some(fact) }
        };
        shown.title = showing.text(&title(&changes));
        shown.changed = changes.iter().map(|change| change.field).collect();
        shown.details = changes.iter().map(detail).collect();
        Ok(())
    }
}

fn spelt(value: &DetailValue) -> Option<String> {
    Some(value.spelt()).filter(|text| !text.is_empty())
}

fn title(changes: &[DetailChange]) -> String {
    let details: Vec<Detail> = changes.iter().map(|change| change.field).collect();
    details.words().to_string()
}

/// The one that is drafted or awaits approval.
pub async fn open_of(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Option<RequestId>> {
    // For an `IN` here, SQLite would build a table on each call.
    let sql = "SELECT id FROM requests WHERE employee_id = $1 AND kind = 'profile_change'
        AND status NOT IN ('approved', 'rejected', 'withdrawn')";
    db.optional(sql, &params![employee]).await
}

pub async fn changes_of(db: &Reader, id: &RequestId) -> anyhow::Result<Vec<DetailChange>> {
    let Json(changes) = db.one("SELECT changes FROM profile_changes WHERE request_id = $1", &params![id]).await?;
    Ok(changes)
}

pub async fn save(tx: &Transaction, id: &RequestId, changes: &[DetailChange]) -> anyhow::Result<()> {
    let sql = "INSERT INTO profile_changes (request_id, changes) VALUES ($1, $2)
        ON CONFLICT (request_id) DO UPDATE SET changes = $2";
    tx.execute(sql, &params![id, Json(changes)]).await.map(drop)
}

/// Tells a person that the HR system had another value for a detail that they changed, and which one stands.
pub async fn note_contest(op: &Operation<'_>, id: &RequestId, field: Detail, was_replaced: bool) -> anyhow::Result<()> {
    let mut record = requests::store::get(op, id).await?;
    record.note(op.actor.today, Happening::Contested { field, was_replaced });
    requests::store::save(op, &mut record).await?;
    op.audit(if was_replaced { "request.overrule" } else { "request.uphold" }, id).await?;
    requests::routing::tell(op, &record, News::Contested, vec![record.employee_id.clone()]).await
}
