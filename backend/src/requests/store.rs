use std::collections::{BTreeSet, HashMap};

use chrono::NaiveDate;
use mcp_app_kit::{Caller, Error};
use portal_frontend::words as t;
use portal_model::{EmployeeId, Event, Happening, Holder, RequestId, Role};
use serde::{Deserialize, Deserializer};

use super::{Kind, Kinds, Overseers, Record, Viewer, delegation};
use crate::{
    db::{Bind, Json, Reader, Transaction, Value},
    params,
    portal::Operation,
};

/// Four digits from the start, so that an id in a payslip line cannot be taken for something else.
pub const FIRST_NUMBER: i64 = 1001;
/// Nobody further up a reporting line than this is asked to approve.
const MOST_LEVELS: i32 = 30;
const PEOPLE_AT_ONCE: usize = 64;

/// What a [`Record`] is read from.
pub const COLUMNS: &str = "id, number, kind, requests.employee_id, title, status, revision, requests.total, \
    requests.currency, flags, steps, approvers, waiting_on, waiting_since, \
    (SELECT name FROM employees WHERE employees.id = requests.employee_id) AS requester, \
    (SELECT standing FROM employees WHERE employees.id = requests.employee_id) AS requester_standing";

impl Bind for Holder {
    fn value(&self) -> Value {
        Value::Text(match self {
            Self::Person(id) => format!("person:{id}"),
            Self::Role(role) => format!("role:{role}"),
            Self::Nobody => "nobody".into(),
        })
    }
}

pub fn read_holder<'de, D: Deserializer<'de>>(column: D) -> Result<Option<Holder>, D::Error> {
    let holder = |text: &str| match text.split_once(':') {
        Some(("person", id)) => Holder::Person(EmployeeId::new(id)),
        other => other.and_then(|(_, role)| Role::named(role)).map_or(Holder::Nobody, Holder::Role),
    };
    Ok(Option::<&str>::deserialize(column)?.map(holder))
}

/// For an id as it was typed.
pub async fn find(db: &Reader, id: &str) -> anyhow::Result<Option<Record>> {
    db.optional(&format!("SELECT {COLUMNS} FROM requests WHERE id = $1"), &params![RequestId::typed(id)]).await
}

/// For an id that another row vouches for.
pub async fn get(db: &Reader, id: &RequestId) -> anyhow::Result<Record> {
    Ok(find(db, id).await?.ok_or_else(missing)?)
}

/// One that the caller may not see answers like one that does not exist.
fn missing() -> Error {
    Error::not_found(t::no_such_request())
        .for_programs("There is no such request. get_travel lists yours, and get_approvals those that wait for you.")
}

pub async fn own(db: &Reader, id: &str, employee: &EmployeeId) -> anyhow::Result<Record> {
    Ok(find(db, id).await?.filter(|record| record.employee_id == *employee).ok_or_else(missing)?)
}

pub async fn visible(
    db: &Reader,
    kinds: Kinds,
    id: &str,
    caller: &Caller,
    today: NaiveDate,
) -> anyhow::Result<(Record, Viewer)> {
    let record = find(db, id).await?.ok_or_else(missing)?;
    let overseers = kinds.of(&record).overseers();
    if_visible(db, record, overseers, caller, today).await
}

pub async fn visible_of_kind(
    db: &Reader,
    kind: &dyn Kind,
    id: &str,
    caller: &Caller,
    today: NaiveDate,
) -> anyhow::Result<(Record, Viewer)> {
    let record = find(db, id).await?.filter(|record| record.kind == kind.name()).ok_or_else(missing)?;
    if_visible(db, record, kind.overseers(), caller, today).await
}

async fn if_visible(
    db: &Reader,
    record: Record,
    overseers: Overseers,
    caller: &Caller,
    today: NaiveDate,
) -> anyhow::Result<(Record, Viewer)> {
    if record.employee_id.as_str() == caller.id {
        let owner = Viewer::owner_of(&record);
        return Ok((record, owner));
    }
    let sql = "SELECT above.id FROM employees JOIN employees AS above ON above.id = employees.manager_id
        WHERE employees.id = $1 AND above.standing = 'active'";
    let requester = params![record.employee_id];
    let (manager, viewer) = tokio::try_join!(db.optional::<EmployeeId>(sql, &requester), viewer(db, caller, today))?;
    let may_see = record.may_see(&viewer, overseers, manager.as_ref());
    Ok(may_see.then_some((record, viewer)).ok_or_else(missing)?)
}

pub async fn viewer(db: &Reader, caller: &Caller, today: NaiveDate) -> anyhow::Result<Viewer> {
    let id = EmployeeId::new(&caller.id);
    Ok(Viewer {
        roles: caller.roles.iter().filter_map(|name| Role::named(name)).collect(),
        stands_in_for: delegation::approvers_covered_by(db, &id, today).await?,
        id,
    })
}

/// A draft with the next number, which is not stored yet.
pub async fn blank(db: &Reader, kind: &dyn Kind, owner: &EmployeeId) -> anyhow::Result<Record> {
    let sql = "SELECT (SELECT MAX(number) FROM requests), name FROM employees WHERE id = $1";
    let (last, name): (Option<i64>, String) = db.one(sql, &params![owner]).await?;
    Ok(Record::new(kind, last.map_or(FIRST_NUMBER, |last| last + 1), owner, name))
}

/// Writes the record as its next revision, with its new events.
pub async fn save(op: &Operation<'_>, it: &mut Record) -> anyhow::Result<()> {
    it.revision += 1;
    let sql = "INSERT INTO requests (id, number, kind, employee_id, title, status, revision, total, currency, flags,
            is_unflagged, steps, approvers, last_approver, waiting_on, waiting_since, updated_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
        ON CONFLICT (id) DO UPDATE SET title = $5, status = $6, revision = $7, total = $8, currency = $9, flags = $10,
            is_unflagged = $11, steps = $12, approvers = $13, last_approver = $14, waiting_on = $15,
            waiting_since = $16, updated_at = $17";
    let values = params![
        it.id,
        it.number,
        it.kind,
        it.employee_id,
        it.title,
        it.status,
        it.revision,
        it.total,
        it.currency,
        Json(&it.flags),
        it.flags.is_empty(),
        Json(&it.steps),
        Json(&it.approvers),
        it.approvers.last().map_or("", EmployeeId::as_str),
        it.waiting_on,
        it.waiting_since,
        op.actor.now.timestamp(),
    ];
    op.execute(sql, &values).await?;
    let sql = "INSERT INTO request_events (request_id, position, day, kind, decider_id, facts, comment)
        VALUES ($1, (SELECT COALESCE(MAX(position), 0) + 1 FROM request_events WHERE request_id = $1), $2, $3, $4, $5, $6)";
    for Event { day, what, comment } in std::mem::take(&mut it.new_events) {
        op.execute(sql, &params![it.id, day, what.name(), what.decider(), Json(&what), comment]).await?;
    }
    Ok(())
}

pub struct Timeline {
    /// Oldest first.
    pub events: Vec<Event>,
    /// How many came before those.
    pub earlier: usize,
    /// Of those who decided.
    pub names: HashMap<EmployeeId, String>,
}

pub async fn latest_events(db: &Reader, id: &RequestId, limit: usize) -> anyhow::Result<Timeline> {
    let sql = "SELECT position, day, facts, comment, (SELECT name FROM employees WHERE id = decider_id)
        FROM request_events WHERE request_id = $1 ORDER BY position DESC LIMIT $2";
    let rows: Vec<(usize, _, Json<Happening>, _, _)> = db.all(sql, &params![id, limit]).await?;
    let earlier = rows.last().map_or(0, |(position, ..)| position - 1);
    let mut timeline = Timeline { events: Vec::new(), earlier, names: HashMap::new() };
    for (_, day, Json(what), comment, name) in rows.into_iter().rev() {
        timeline.names.extend(what.decider().cloned().zip(name));
        timeline.events.push(Event { day, what, comment });
    }
    Ok(timeline)
}

/// The request that this key created, and the digest of the arguments that it was created from.
pub async fn created_with(
    db: &Reader,
    employee: &EmployeeId,
    key: &str,
) -> anyhow::Result<Option<(RequestId, String)>> {
    let sql = "SELECT id, idempotency_digest FROM requests WHERE employee_id = $1 AND idempotency_key = $2";
    db.optional(sql, &params![employee, key]).await
}

pub async fn remember_key(tx: &Transaction, id: &RequestId, key: &str, digest: &str) -> anyhow::Result<()> {
    let sql = "UPDATE requests SET idempotency_key = $2, idempotency_digest = $3 WHERE id = $1";
    tx.execute(sql, &params![id, key, digest]).await.map(drop)
}

pub async fn has_requests(db: &Reader, employee: &EmployeeId) -> anyhow::Result<bool> {
    db.has_row("SELECT 1 FROM requests WHERE employee_id = $1 LIMIT 1", &params![employee]).await
}

pub async fn waiting_on(db: &Reader, holder: &Holder) -> anyhow::Result<Vec<RequestId>> {
    db.all("SELECT id FROM requests WHERE waiting_on = $1", &params![holder]).await
}

/// The submitted requests of these people, and of everyone whose reporting line passes through one of them.
pub async fn submitted_at_or_below(db: &Reader, people: &[&EmployeeId]) -> anyhow::Result<BTreeSet<RequestId>> {
    let slots: Vec<_> = (1..=PEOPLE_AT_ONCE).map(|slot| format!("${slot}")).collect();
    let sql = format!(
        "WITH RECURSIVE below (id, depth) AS (
            SELECT id, 0 FROM employees WHERE id IN ({})
            UNION ALL SELECT report.id, depth + 1
            FROM below JOIN employees AS report ON report.manager_id = below.id WHERE depth < {MOST_LEVELS})
        SELECT requests.id FROM below JOIN requests ON employee_id = below.id WHERE status = 'submitted'",
        slots.join(", ")
    );
    let mut found = BTreeSet::new();
    for some in people.chunks(PEOPLE_AT_ONCE) {
        let ids: Vec<_> = (0..PEOPLE_AT_ONCE).map(|at| some.get(at).value()).collect();
        found.extend(db.all::<RequestId>(&sql, &ids).await?);
    }
    Ok(found)
}

/// A request's place in a queue: unflagged, since, number. Its id follows.
pub type QueueEntry = (bool, NaiveDate, i64, RequestId);

/// The start of one queue, less what `viewer` is plainly involved in. Requests with no approver are all listed, so
/// that an admin sees their own stuck one.
pub async fn queue(db: &Reader, holder: &Holder, viewer: &EmployeeId, limit: usize) -> anyhow::Result<Vec<QueueEntry>> {
    let sql = "SELECT is_unflagged, waiting_since, number, id FROM requests
        WHERE waiting_on = $1 AND (waiting_on = 'nobody' OR (employee_id <> $2 AND last_approver <> $2))
        ORDER BY is_unflagged, waiting_since, number LIMIT $3";
    db.all(sql, &params![holder, viewer, limit]).await
}

/// Nearest first. Leavers and joiners are passed over.
pub async fn active_managers_of(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Vec<EmployeeId>> {
    let sql = format!(
        "WITH RECURSIVE chain (id, manager_id, standing, depth) AS (
            SELECT id, manager_id, standing, 0 FROM employees WHERE id = $1
            UNION ALL SELECT above.id, above.manager_id, above.standing, depth + 1
            FROM chain JOIN employees AS above ON above.id = chain.manager_id WHERE depth < {MOST_LEVELS})
        SELECT id FROM chain WHERE depth > 0 AND standing = 'active' ORDER BY depth"
    );
    db.all(&sql, &params![employee]).await
}
