//! Erases a leaver. Their claims, and what they decided for others, pass to a nameless record that stands in for them.

use chrono::NaiveDate;
use mcp_app_kit::{Error, Result};
use portal_frontend::{pages::ErasurePlan, words as t};
use portal_model::{EmployeeId, Happening, Standing};

use super::{
    deletion,
    scrub::{
        Format::{self, Json as InJson, Text},
        Scrubber,
    },
};
use crate::{
    db::{Json, Reader},
    import::{
        erased,
        sources::{self, Source},
    },
    jobs, params,
    people::{Employee, accounts, store},
    portal::Operation,
    spelling,
};

/// The rest of a person's requests are deleted.
const KEPT_REQUESTS: &str = "(kind IN ('claim', 'trip') AND status <> 'draft')";
const OWN_ROWS: [&str; 9] = [
    "leave_balances",
    "absences",
    "roles",
    "confirmed_names",
    "grants",
    "identities",
    "leaver_passes",
    "download_links",
    "search_words",
];
/// What people type into requests, each with the column that has its request's id.
const IN_REQUESTS: [(&str, &str, Format, &str); 14] = [
    ("requests", "title", Text, "id"),
    ("request_events", "comment", Text, "request_id"),
    ("request_events", "facts", InJson, "request_id"),
    ("trips", "purpose", Text, "request_id"),
    ("receipts", "name", Text, "request_id"),
    ("claim_lines", "description", Text, "request_id"),
    ("claim_lines", "place", Text, "request_id"),
    ("claim_lines", "duplicate_key", Text, "request_id"),
    ("claim_lines", "entry", InJson, "request_id"),
    ("claim_lines", "working", InJson, "request_id"),
    ("claim_lines", "reduction", InJson, "request_id"),
    ("claims", "mentions", InJson, "request_id"),
    ("letters", "facts", InJson, "request_id"),
    ("letters", "template", Text, "request_id"),
];
/// Names of files and keys, and what HR has written.
const ELSEWHERE: [(&str, &str, Format); 18] = [
    ("oauth_clients", "name", Text),
    ("feed_faults", "name", Text),
    ("reminders", "subject", Text),
    ("employees", "private_fields", InJson),
    ("audit", "subject", Text),
    ("audit", "client", Text),
    ("grants", "client", Text),
    ("employees", "source", Text),
    ("leave_balances", "source", Text),
    ("pay_runs", "source", Text),
    ("pay_runs", "blocked_by", Text),
    ("documents", "title", Text),
    ("sources", "name", Text),
    ("arrivals", "name", Text),
    ("arrivals", "source", Text),
    ("line_notes", "explanation", Text),
    ("letter_templates", "template", Text),
    ("company_days", "name", Text),
];

/// Fails for somebody who cannot be erased yet.
pub async fn plan(db: &Reader, id: &EmployeeId) -> Result<ErasurePlan> {
    let account = accounts::find(db, id).await?.ok_or_else(|| Error::not_found(t::no_such_person(id.as_str())))?;
    if account.standing != Standing::Left {
        return Err(Error::conflict(t::only_leavers_are_erased(account.name)));
    }
    let sql = "SELECT id FROM requests WHERE employee_id = $1 AND kind = 'claim'
        AND status IN ('submitted', 'approved', 'exported') ORDER BY number";
    let unsettled: Vec<String> = db.all(sql, &params![id]).await?;
    if !unsettled.is_empty() {
        return Err(Error::conflict(t::settle_claims_first(unsettled.join(", "))));
    }
    let in_draft =
        "SELECT 1 FROM payslips JOIN pay_runs ON pay_runs.id = run_id WHERE employee_id = $1 AND status = 'draft'";
    if db.has_row(in_draft, &params![id]).await? {
        return Err(Error::conflict(t::release_pay_first()));
    }
    // Such a file may be about them, and may be the only copy of other people's pay.
    if db.has_row("SELECT 1 FROM arrivals WHERE state IN ('new', 'asks', 'faulty')", &[]).await? {
        return Err(Error::conflict(t::settle_files_first()));
    }
    let sql = format!(
        "SELECT (SELECT COUNT(DISTINCT id) FROM payslips WHERE employee_id = $1),
            (SELECT COUNT(*) FROM documents WHERE employee_id = $1),
            (SELECT COUNT(*) FROM requests WHERE employee_id = $1 AND NOT {KEPT_REQUESTS}),
            (SELECT COUNT(*) FROM requests WHERE employee_id = $1 AND {KEPT_REQUESTS}),
            (SELECT COUNT(*) FROM receipts WHERE request_id IN (SELECT id FROM requests WHERE employee_id = $1 AND {KEPT_REQUESTS})),
            (SELECT COUNT(*) FROM uploads) + (SELECT COUNT(*) FROM arrivals WHERE content IS NOT NULL)"
    );
    let (payslips, documents, other_requests, kept_requests, receipts, waiting_files) =
        db.one(&sql, &params![id]).await?;
    let person = store::get(db, id).await?;
    let others = Others::of(db, id).await?;
    let has_namesake = names_of(&person, &[]).iter().any(|name| others.share(name));
    let scrubber = Scrubber::new(&[addresses_of(&person), names_of(&person, &[])].concat());
    let mut policies: Vec<(String, String)> =
        db.all("SELECT title, passages FROM policies ORDER BY title", &[]).await?;
    policies.retain(|(_, text)| scrubber.text(text) != *text);
    let policies = policies.into_iter().map(|(title, _)| title).collect();
    let name = person.name;
    Ok(ErasurePlan {
        name,
        payslips,
        documents,
        other_requests,
        kept_requests,
        receipts,
        waiting_files,
        has_namesake,
        policies,
    })
}

/// The names and addresses of everyone else, which must stay wherever they are written.
struct Others(String);

impl Others {
    async fn of(db: &Reader, id: &EmployeeId) -> anyhow::Result<Self> {
        let others = store::all(db).await?.into_iter().filter(|it| it.id != *id);
        let texts = others.flat_map(|it| [names_of(&it, &[]), addresses_of(&it)].concat());
        Ok(Self(texts.map(|text| spelling::words(&text)).collect::<Vec<_>>().join(" | ")))
    }

    fn share(&self, text: &str) -> bool {
        spelling::has_phrase(&self.0, &spelling::words(text))
    }
}

/// In each order in which it is written. `in_sources` are the spellings that somebody has confirmed.
fn names_of(person: &Employee, in_sources: &[String]) -> Vec<String> {
    let parts: Vec<_> = person.name.split_whitespace().collect();
    let mut names = [std::slice::from_ref(&person.name), in_sources].concat();
    if let [first, .., last] = parts[..] {
        let preferred = person.details().preferred_name;
        let given = [first, &parts[..parts.len() - 1].join(" ")].map(String::from).into_iter().chain(preferred);
        names.extend(given.flat_map(|given| [format!("{given} {last}"), format!("{last} {given}")]));
    }
    names
}

fn addresses_of(person: &Employee) -> Vec<String> {
    let (now, imported) = (person.details(), person.personal.clone());
    let postal = [now.address, imported.address].into_iter().flatten();
    let with_street = postal.flat_map(|whole| {
        let street = whole
            .split([',', '\n'])
            .next()
            .filter(|it| it.contains(|it: char| it.is_ascii_digit()) && it.contains(' '));
        street.map(String::from).into_iter().chain([whole])
    });
    let others = [&person.email, &person.personal_email, &person.imported_personal_email, &now.phone, &imported.phone];
    others.into_iter().flatten().cloned().chain(with_street).collect()
}

/// The database's files are cleared soon after the commit.
pub async fn erase(op: &Operation<'_>, id: &EmployeeId) -> Result<()> {
    plan(op, id).await?;
    let person = store::get(op, id).await?;
    let left_on: NaiveDate = store::left_on(op, id).await?.max(person.leaves_on).unwrap_or(op.actor.today);
    let stand_in = add_stand_in(op, &person).await?;
    let (numbers, mut names) = forget_in_sources(op, id).await?;
    names.extend(op.all("SELECT name_key FROM confirmed_names WHERE employee_id = $1", &params![id]).await?);
    erased::remember(op, &person, (&numbers, &names), &stand_in, left_on.min(op.actor.today)).await?;
    delete_records(op, &person).await?;
    hand_over(op, id, &stand_in).await?;
    op.execute("DELETE FROM employees WHERE id = $1", &params![id]).await?;
    scrub(op, &person, &names_of(&person, &names), &stand_in).await?;
    op.audit("person.erase", &stand_in).await?;
    Ok(jobs::schedule(op, jobs::Kind::Compaction, "all", Some(op.actor.now)).await?)
}

/// It keeps what the ledger and the rules of retention need.
async fn add_stand_in(op: &Operation<'_>, person: &Employee) -> anyhow::Result<EmployeeId> {
    let name = format!("erased-{}", spelling::hex(&rand::random::<[u8; 4]>()));
    let Employee { country, currency, employer, cost_center, .. } = person.clone();
    let (id, standing, as_of) = (EmployeeId::new(&name), Standing::Left, op.actor.today);
    let stand_in =
        Employee { id, name, standing, as_of, country, currency, employer, cost_center, ..Employee::default() };
    store::save(op, &[(None, &stand_in)]).await?;
    Ok(stand_in.id)
}

/// Gives the numbers and the names by which sources knew them.
async fn forget_in_sources(op: &Operation<'_>, id: &EmployeeId) -> anyhow::Result<(Vec<String>, Vec<String>)> {
    let (mut numbers, mut names) = (Vec::new(), Vec::new());
    for source in sources::all(op).await? {
        let mut mapping = source.mapping.clone();
        numbers.extend(mapping.numbers.extract_if(.., |_, it| it == id.as_str()).map(|(number, _)| number));
        names.extend(mapping.people.extract_if(.., |_, it| it == id.as_str()).map(|(name, _)| name));
        mapping.earlier_last_days.remove(id.as_str());
        if mapping != source.mapping {
            sources::save(op, &Source { mapping, ..source }).await?;
        }
    }
    Ok((numbers, names))
}

async fn delete_records(op: &Operation<'_>, person: &Employee) -> anyhow::Result<()> {
    let own = params![person.id];
    deletion::payslips(op, "employee_id = $1", &own).await?;
    deletion::documents(op, "employee_id = $1", &own).await?;
    deletion::requests(op, &format!("employee_id = $1 AND NOT {KEPT_REQUESTS}"), &own).await?;
    for table in OWN_ROWS {
        op.execute(&format!("DELETE FROM {table} WHERE employee_id = $1"), &own).await?;
    }
    op.execute("DELETE FROM delegations WHERE approver_id = $1 OR delegate_id = $1", &own).await?;
    // Nothing can look inside these, and any of them may be about the person.
    for rows in [
        "uploads",
        "arrivals WHERE content IS NOT NULL",
        "document_contents WHERE id NOT IN (SELECT content_id FROM documents)",
        "jobs WHERE kind = 'leaver_link'",
    ] {
        op.execute(&format!("DELETE FROM {rows}"), &[]).await?;
    }
    let sql = "DELETE FROM jobs WHERE kind IN ('mail', 'webhook', 'standing', 'delegation') AND REPLACE(payload, $1, '') <> payload";
    op.execute(sql, &params![Json(&person.id)]).await.map(drop)
}

/// An ID may be an address or a name, so it goes too.
async fn hand_over(op: &Operation<'_>, id: &EmployeeId, stand_in: &EmployeeId) -> anyhow::Result<()> {
    // A key is whatever its caller chose.
    op.execute("UPDATE requests SET idempotency_key = NULL WHERE employee_id = $1", &params![id]).await?;
    let [plain, in_json] = [params![id, stand_in], params![Json(id), Json(stand_in)]];
    for (table, column) in [
        ("requests", "employee_id"),
        ("requests", "last_approver"),
        ("claim_lines", "employee_id"),
        ("request_events", "decider_id"),
        ("employees", "manager_id"),
        ("audit", "actor"),
    ] {
        op.execute(&format!("UPDATE {table} SET {column} = $2 WHERE {column} = $1"), &plain).await?;
    }
    let sql =
        "UPDATE requests SET approvers = REPLACE(approvers, $1, $2) WHERE REPLACE(approvers, $1, '') <> approvers";
    op.execute(sql, &in_json).await?;
    let sql = "SELECT request_id, position, facts FROM request_events WHERE REPLACE(facts, $1, '') <> facts";
    let events: Vec<(String, i64, Json<Happening>)> = op.all(sql, &params![Json(id)]).await?;
    let renamed = events.into_iter().map(|(request, position, Json(what))| {
        params![request, position, Json(what.map(|it| if it == id { stand_in.clone() } else { it.clone() }))]
    });
    let sql = "UPDATE request_events SET facts = $3 WHERE request_id = $1 AND position = $2";
    op.execute_each(sql, renamed.collect::<Vec<_>>()).await?;
    // The subjects of these are numbers, which an ID may be too.
    let sql = "UPDATE audit SET subject = $2 || SUBSTR(subject, LENGTH($1) + 1)
        WHERE SUBSTR(subject || ' ', 1, LENGTH($1) + 1) = $1 || ' '
        AND action NOT LIKE 'run.%' AND action NOT LIKE 'batch.%' AND action NOT LIKE 'rates.%' AND action NOT LIKE 'pay.%'";
    op.execute(sql, &plain).await.map(drop)
}

async fn scrub(op: &Operation<'_>, person: &Employee, names: &[String], stand_in: &EmployeeId) -> anyhow::Result<()> {
    let addresses = addresses_of(person);
    // In their own requests, a given or a family name alone is them too.
    let parts = person.name.split_whitespace().filter(|part| part.chars().count() > 2).map(String::from);
    let in_own = Scrubber::new(&[&addresses, names, &Vec::from_iter(parts)].concat());
    let others = Others::of(op, stand_in).await?;
    let anywhere =
        Scrubber::new(&Vec::from_iter(addresses.iter().chain(names).filter(|it| !others.share(it)).cloned()));
    for (table, column, format, request) in IN_REQUESTS {
        let is_own = format!("{request} IN (SELECT id FROM requests WHERE employee_id = '{stand_in}')");
        in_own.column(op, (table, column, format), &is_own).await?;
        anywhere.column(op, (table, column, format), "1 = 1").await?;
    }
    for column in ELSEWHERE {
        anywhere.column(op, column, "1 = 1").await?;
    }
    let sql = "SELECT country, topic, COALESCE(name, '') || ' ' || COALESCE(email, '') FROM contacts";
    let contacts: Vec<(String, String, String)> = op.all(sql, &[]).await?;
    let theirs = contacts.into_iter().filter(|it| anywhere.text(&it.2) != it.2).map(|it| params![it.0, it.1]);
    op.execute_each("DELETE FROM contacts WHERE country = $1 AND topic = $2", theirs.collect::<Vec<_>>())
        .await
        .map(drop)
}
