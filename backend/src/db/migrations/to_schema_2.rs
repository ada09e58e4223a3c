//! Moves schema 1's JSON bodies into rows, and its English into facts.

use std::collections::HashMap;

use anyhow::Context;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::schema_1_english as english;
use crate::{
    db::{Json, Transaction},
    params,
};

const REQUESTS_AT_ONCE: usize = 500;

pub async fn apply(tx: &Transaction) -> anyhow::Result<()> {
    tx.execute_script(include_str!("../../../migrations/0002_new_tables.sql")).await?;
    requests(tx).await?;
    run_totals(tx).await?;
    batch_totals(tx).await?;
    client_ids(tx).await?;
    notifications(tx).await?;
    tx.execute_script(include_str!("../../../migrations/0002_old_columns.sql")).await?;
    // PostgreSQL has no statistics for the new tables and columns, and would plan badly until it gathers some.
    if tx.is_postgres() {
        tx.execute_script("ANALYZE employees, requests, request_events, trips, claims, claim_lines").await?;
    }
    Ok(())
}

#[derive(Deserialize)]
struct Request {
    id: String,
    number: i64,
    employee_id: String,
    currency: String,
    body: Body,
    flags: Vec<String>,
    timeline: Vec<Event>,
    batch: Option<i64>,
    payslip_id: Option<String>,
    submission_order: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Body {
    Trip { purpose: String, start: String, end: String },
    Claim(Claim),
    ProfileChange(Value),
}

#[derive(Deserialize)]
struct Claim {
    trip_id: Option<String>,
    is_trip_approved: bool,
    lines: Vec<Line>,
    findings: Vec<String>,
    mentions: Value,
    is_out_of_batch: bool,
}

#[derive(Deserialize)]
struct Line {
    entry: Value,
    date: String,
    last_date: String,
    description: String,
    total: i64,
    working: Option<String>,
    distance: Option<String>,
    lodging_cap: Option<i64>,
    #[serde(rename = "likeness")]
    duplicate_key: String,
}

#[derive(Deserialize)]
struct Event {
    on: String,
    what: String,
    by: Option<String>,
    comment: Option<String>,
}

struct Names {
    by_id: HashMap<String, String>,
    /// `None` for a name that several people have.
    id_by_name: HashMap<String, Option<String>>,
}

impl Names {
    async fn load(tx: &Transaction) -> anyhow::Result<Self> {
        let by_id: HashMap<String, String> = tx.all("SELECT id, name FROM employees", &[]).await?.into_iter().collect();
        let mut id_by_name = HashMap::new();
        for (id, name) in &by_id {
            id_by_name.entry(name.clone()).and_modify(|known| *known = None).or_insert(Some(id.clone()));
        }
        Ok(Self { by_id, id_by_name })
    }

    fn mention(&self, name: &str) -> Value {
        self.id_by_name.get(name).and_then(Option::as_ref).map_or_else(|| json!({ "name": name }), |id| json!(id))
    }
}

async fn requests(tx: &Transaction) -> anyhow::Result<()> {
    let sql = "SELECT id, number, employee_id, currency, body, flags, timeline, batch, payslip_id,
            (SELECT MAX(turn) FROM claimed_days WHERE request_id = requests.id) AS submission_order
        FROM requests WHERE number > $1 ORDER BY number LIMIT $2";
    let names = Names::load(tx).await?;
    let mut last_number = 0;
    loop {
        let some: Vec<Request> = tx.all(sql, &params![last_number, REQUESTS_AT_ONCE]).await?;
        let Some(last) = some.last() else { return Ok(()) };
        last_number = last.number;
        for old in &some {
            request(tx, old, &names).await.with_context(|| format!("cannot read {}", old.id))?;
        }
    }
}

fn flags(sentences: &[String]) -> anyhow::Result<Json<Vec<Value>>> {
    let facts: Option<_> = sentences.iter().map(|sentence| english::flag(sentence)).collect();
    facts.map(Json).context("one of its flags is not one that the portal writes")
}

async fn request(tx: &Transaction, old: &Request, names: &Names) -> anyhow::Result<()> {
    if !old.flags.is_empty() {
        tx.execute("UPDATE requests SET flags = $2 WHERE id = $1", &params![old.id, flags(&old.flags)?]).await?;
    }
    let mut events = Vec::new();
    for (position, event) in (1_i64..).zip(&old.timeline) {
        let decider = event.by.as_deref().map(|id| (id, names.by_id.get(id).map_or("", String::as_str)));
        let facts = english::event(&event.what, decider, |name| names.mention(name));
        let facts = facts.context("its timeline has an entry that the portal does not write")?;
        events.push(params![old.id, position, event.on, facts["is"].as_str(), event.by, Json(&facts), event.comment]);
    }
    tx.execute_each("INSERT INTO request_events VALUES ($1, $2, $3, $4, $5, $6, $7)", events).await?;
    match &old.body {
        Body::Trip { purpose, start, end } => {
            let values = params![old.id, purpose, start, end, old.currency];
            tx.execute("INSERT INTO trips VALUES ($1, $2, $3, $4, $5)", &values).await.map(drop)
        }
        Body::ProfileChange(changes) => {
            tx.execute("INSERT INTO profile_changes VALUES ($1, $2)", &params![old.id, Json(changes)]).await.map(drop)
        }
        Body::Claim(body) => claim(tx, old, body).await,
    }
}

async fn claim(tx: &Transaction, old: &Request, claim: &Claim) -> anyhow::Result<()> {
    let values = params![
        old.id,
        claim.trip_id,
        claim.is_trip_approved,
        flags(&claim.findings)?,
        Json(&claim.mentions),
        old.submission_order,
        old.batch,
        old.payslip_id,
        claim.is_out_of_batch,
    ];
    tx.execute("INSERT INTO claims VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)", &values).await?;
    let mut rows = Vec::new();
    for (position, line) in (1_i64..).zip(&claim.lines) {
        let category = line.entry["category"].as_str().context("a line has no category")?;
        let working = line.working.as_ref().map_or(Some(Vec::new()), |text| english::working(text, category));
        let (description, place) =
            if category == "per_diem" { note_and_place(line) } else { (Some(line.description.as_str()), None) };
        rows.push(params![
            old.id,
            position,
            old.employee_id,
            line.date,
            line.last_date,
            category,
            description,
            place,
            line.total,
            line.distance,
            line.lodging_cap,
            line.duplicate_key,
            Json(&line.entry),
            Json(working.context("a line has a working that the portal does not write")?),
        ]);
    }
    let sql = "INSERT INTO claim_lines VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)";
    tx.execute_each(sql, rows).await.map(drop)
}

/// Schema 1 joined the two, as in `Per diem, Denver, CO`.
fn note_and_place(line: &Line) -> (Option<&str>, Option<&str>) {
    let note = line.entry["description"].as_str().map(str::trim).filter(|note| !note.is_empty());
    let place = line.description.strip_prefix(note.unwrap_or("Per diem")).and_then(|rest| rest.strip_prefix(", "));
    (note, place.filter(|place| *place != "Standard rate"))
}

fn tally(count: i64, minor: i64, currency: &str) -> Value {
    json!({ "count": count, "total": { "minor": minor, "currency": currency } })
}

async fn run_totals(tx: &Transaction) -> anyhow::Result<()> {
    let sql = "SELECT run_id, currency, COUNT(*), CAST(SUM(net) AS BIGINT) FROM payslips GROUP BY run_id, currency
        ORDER BY run_id, currency";
    let sums: Vec<(i64, String, i64, i64)> = tx.all(sql, &[]).await?;
    for run in sums.chunk_by(|one, next| one.0 == next.0) {
        let totals: Vec<_> = run.iter().map(|(_, currency, count, net)| tally(*count, *net, currency)).collect();
        tx.execute("UPDATE pay_runs SET totals = $2 WHERE id = $1", &params![run[0].0, Json(totals)]).await?;
    }
    Ok(())
}

async fn batch_totals(tx: &Transaction) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Total {
        claims: i64,
        total: String,
        currency: String,
    }
    let tallies = |totals: Vec<Total>| {
        let convert = |it: Total| Some(tally(it.claims, english::minor_units(&it.total)?, &it.currency));
        totals.into_iter().map(convert).collect::<Option<Vec<_>>>().map(Json).context("a batch's total is no amount")
    };
    let batches: Vec<(i64, _, _)> = tx.all("SELECT number, totals, paid_by_payslip FROM batches", &[]).await?;
    for (number, totals, paid_by_payslip) in batches {
        let values = params![number, tallies(totals)?, tallies(paid_by_payslip)?];
        tx.execute("UPDATE batches SET totals = $2, paid_by_payslip = $3 WHERE number = $1", &values).await?;
    }
    Ok(())
}

async fn client_ids(tx: &Transaction) -> anyhow::Result<()> {
    let sql = "SELECT id, oauth_request FROM grants WHERE oauth_request IS NOT NULL";
    for (id, mut asked) in tx.all::<(String, Map<String, Value>)>(sql, &[]).await? {
        if asked["client_name"] == "An unnamed app" {
            asked["client_name"] = "".into();
        }
        let values = params![id, asked["client_id"].as_str(), Json(&asked)];
        tx.execute("UPDATE grants SET client_id = $2, oauth_request = $3 WHERE id = $1", &values).await?;
    }
    Ok(())
}

async fn notifications(tx: &Transaction) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Recipient {
        id: String,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Message {
        Mail { to: String, subject: String, url: String },
        Webhook { event: String, request: String, recipients: Vec<Recipient> },
    }
    let unsent: Vec<(String, Message, i64, i64)> =
        tx.all("SELECT id, message, attempts, due_at FROM outbox", &[]).await?;
    for (id, message, attempts, due_at) in unsent {
        let (channel, news, request, recipients) = match &message {
            Message::Mail { to, subject, url } => {
                let sql = "SELECT id FROM employees WHERE email = $1 AND is_active = 1 LIMIT 1";
                ("mail", english::news(subject), url.rsplit('=').next(), tx.all::<String>(sql, &params![to]).await?)
            }
            Message::Webhook { event, request, recipients } => {
                let ids = recipients.iter().map(|recipient| recipient.id.clone()).collect();
                ("webhook", Some(event.as_str()), Some(request.as_str()), ids)
            }
        };
        let sql = "SELECT kind, employee_id FROM requests WHERE id = $1";
        let (kind, requester): (String, String) = tx.one(sql, &params![request]).await?;
        let payload =
            json!({ "news": news, "kind": kind, "request": request, "requester": requester, "recipients": recipients });
        let values = params![id, channel, Json(payload), attempts, due_at];
        tx.execute("INSERT INTO jobs VALUES ($1, $2, $3, $4, $5)", &values).await?;
    }
    Ok(())
}
