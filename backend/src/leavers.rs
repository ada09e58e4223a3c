//! A leaver's way to their documents: a one-use link to their personal address, which is spent on a short session.
//!
//! Neither is a grant, so no tool, page or chat host takes one. Both are checked against the person's record at each use.

use anyhow::{Context, ensure};
use chrono::TimeDelta;
use mcp_app_kit::http::random_token;
use mcp_app_words::ENGLISH;
use portal_frontend::words as t;
use portal_model::{Actor, EmployeeId, Who};

use crate::{
    db::{Reader, Transaction},
    jobs::{self, Kind},
    notify::{LEAVERS_PAGE, mail},
    params,
    people::{Employee, store},
    portal::Portal,
    spelling::digest,
};

const MAILED_LINK_MINUTES: i64 = 30;
/// A link from the command has to be passed on by hand.
const HANDED_LINK_LIFE: TimeDelta = TimeDelta::days(3);
const SESSION_LIFE: TimeDelta = TimeDelta::hours(1);
/// Anyone can ask for a link, so this bounds the mail that one address can be sent.
const MOST_LIVE_LINKS: i64 = 3;
const LINK: &str = "link";
const SESSION: &str = "session";

pub fn actor(portal: &Portal, leaver: &EmployeeId) -> Actor {
    portal.actor(Who::Person(leaver.clone()), "leavers' page", portal.now())
}

async fn is_entitled(portal: &Portal, person: &Employee) -> anyhow::Result<bool> {
    let today = portal.settings.time_zone.or_own(person.time_zone.as_deref()).date_at(portal.now());
    person.may_fetch_documents(portal, today).await
}

async fn issue(
    portal: &Portal,
    tx: &Transaction,
    kind: &str,
    leaver: &Employee,
    life: TimeDelta,
) -> anyhow::Result<String> {
    let token = random_token();
    let sql =
        "INSERT INTO leaver_passes (hash, kind, employee_id, personal_email, expires_at) VALUES ($1, $2, $3, $4, $5)";
    tx.execute(
        sql,
        &params![digest(&token), kind, leaver.id, leaver.personal_email, (portal.now() + life).timestamp()],
    )
    .await?;
    Ok(token)
}

async fn holder(portal: &Portal, db: &Reader, kind: &str, token: &str) -> anyhow::Result<Option<Employee>> {
    let sql = "SELECT employee_id, personal_email FROM leaver_passes WHERE hash = $1 AND kind = $2 AND expires_at > $3";
    let pass: Option<(EmployeeId, Option<String>)> =
        db.optional(sql, &params![digest(token), kind, portal.now().timestamp()]).await?;
    let Some((id, address)) = pass else { return Ok(None) };
    let person = store::get(db, &id).await?;
    Ok((person.personal_email == address && is_entitled(portal, &person).await?).then_some(person))
}

fn link(portal: &Portal, token: &str) -> String {
    portal.settings.url(&format!("{LEAVERS_PAGE}/link?token={token}"))
}

/// Says nothing of whether the address is anyone's.
pub async fn ask_for_link(portal: &Portal, address: &str) -> anyhow::Result<()> {
    let mut entitled = Vec::new();
    for person in store::with_personal_email(&portal.db, address.trim()).await? {
        entitled.extend(is_entitled(portal, &person).await?.then_some(person.id));
    }
    // A rehire may have had two IDs, and so gets a link for each.
    for id in entitled {
        let tx = portal.db.begin_appending().await?;
        jobs::schedule(&tx, Kind::LeaverLink, &id, Some(portal.now())).await?;
        tx.commit().await?;
    }
    Ok(())
}

pub async fn mail_links_forever(portal: &Portal) {
    let worker = portal.worker(Kind::LeaverLink);
    worker.work_forever(|_, id| mail_link(portal, id)).await;
}

/// The link is made as it is sent, so that no job holds one.
async fn mail_link(portal: &Portal, id: EmployeeId) -> anyhow::Result<()> {
    let op = portal.begin(&portal.actor(Who::Stranger, "leavers' page", portal.now())).await?;
    let leaver = store::get(&op, &id).await?;
    let sql = "SELECT COUNT(*) FROM leaver_passes WHERE employee_id = $1 AND kind = $2 AND expires_at > $3";
    let live: i64 = op.one(sql, &params![id, LINK, portal.now().timestamp()]).await?;
    let Some(address) = leaver.personal_email.as_ref().filter(|_| live < MOST_LIVE_LINKS) else { return Ok(()) };
    let token = issue(portal, &op, LINK, &leaver, TimeDelta::minutes(MAILED_LINK_MINUTES)).await?;
    op.audit("sign_in.leaver_link", &id).await?;
    op.commit().await?;
    let language = leaver.language.as_deref().unwrap_or(ENGLISH);
    let subject = t::leaver_link_subject(&portal.settings.company_name).text(language);
    let body = format!("{}\n\n{}", link(portal, &token), t::leaver_link_advice(MAILED_LINK_MINUTES).text(language));
    let sent = mail::send(&portal.settings, &digest(random_token())[..32], address, &subject, &body).await;
    if sent.is_err() {
        forget(portal, &token).await?;
    }
    sent
}

/// For a leaver without an address, or a portal without mail.
pub async fn link_by_hand(portal: &Portal, actor: &Actor, id: &EmployeeId) -> anyhow::Result<String> {
    let op = portal.begin(actor).await?;
    let leaver = store::find(&op, id).await?.with_context(|| format!("no employee has the ID \"{id}\""))?;
    ensure!(is_entitled(portal, &leaver).await?, "{id} has not left, or left more than LEAVER_MONTHS ago");
    let token = issue(portal, &op, LINK, &leaver, HANDED_LINK_LIFE).await?;
    op.audit("sign_in.leaver_link", id).await?;
    op.commit().await?;
    Ok(link(portal, &token))
}

pub async fn is_live_link(portal: &Portal, token: &str) -> anyhow::Result<bool> {
    Ok(holder(portal, &portal.db, LINK, token).await?.is_some())
}

/// Gives the session's token, unless the link is spent or expired.
pub async fn spend_link(portal: &Portal, token: &str) -> anyhow::Result<Option<String>> {
    let Some(leaver) = holder(portal, &portal.db, LINK, token).await? else { return Ok(None) };
    let op = portal.begin(&actor(portal, &leaver.id)).await?;
    if op.execute("DELETE FROM leaver_passes WHERE hash = $1", &params![digest(token)]).await? == 0 {
        return Ok(None);
    }
    let session = issue(portal, &op, SESSION, &leaver, SESSION_LIFE).await?;
    op.audit("sign_in.leaver", &leaver.id).await?;
    op.commit().await?;
    Ok(Some(session))
}

pub async fn of_session(portal: &Portal, token: &str) -> anyhow::Result<Option<Employee>> {
    holder(portal, &portal.db, SESSION, token).await
}

pub async fn forget(portal: &Portal, token: &str) -> anyhow::Result<()> {
    portal.db.execute_alone("DELETE FROM leaver_passes WHERE hash = $1", &params![digest(token)]).await.map(drop)
}
