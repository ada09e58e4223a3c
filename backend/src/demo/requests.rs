//! Trips and claims in each state, made by calling the tools as each person on earlier days.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use anyhow::Context;
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use mcp_app_kit::{Dispatcher, http::Shutdown};
use portal_model::EmployeeId;
use serde_json::{Value, json};

use crate::{
    Portal, server,
    sign_in::{self, DEMO_PEOPLE},
};

const MINA: &str = DEMO_PEOPLE[0].id;
const HUGO: &str = DEMO_PEOPLE[1].id;
const CLEO: &str = DEMO_PEOPLE[2].id;
/// A PNG of one pixel stands for each receipt.
const RECEIPT: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8/5+hHgAHggJ/PchI7wAAAABJRU5ErkJggg==";

struct Story<'a> {
    portal: &'a Portal,
    dispatcher: Arc<Dispatcher>,
    end: DateTime<Utc>,
    days_before: Arc<AtomicI64>,
}

impl<'a> Story<'a> {
    fn ending(portal: &'a Arc<Portal>, end: DateTime<Utc>) -> anyhow::Result<Self> {
        let days_before = Arc::new(AtomicI64::new(0));
        let days = days_before.clone();
        let clock = Arc::new(move || end - TimeDelta::days(days.load(Ordering::Relaxed)));
        Ok(Self {
            portal,
            dispatcher: server::assemble(portal).clock(clock).build(&Shutdown::default())?.1,
            end,
            days_before,
        })
    }

    fn day(&self, days_before: i64) -> NaiveDate {
        self.portal.settings.time_zone.date_at(self.end - TimeDelta::days(days_before))
    }

    async fn call(&self, days_before: i64, who: &str, tool: &str, arguments: Value) -> anyhow::Result<Value> {
        self.days_before.store(days_before, Ordering::Relaxed);
        let caller = sign_in::caller_with_access(self.portal, &EmployeeId::new(who), "demo")
            .await?
            .context("the demo lacks a person")?;
        let reply = self.dispatcher.call(&Arc::new(caller), tool, arguments).await;
        reply.with_context(|| format!("the demo's {tool} failed"))?.data()
    }

    fn line(&self, days_before: i64, category: &str, description: &str, amount: &str) -> Value {
        json!({ "date": self.day(days_before), "category": category, "description": description, "amount": amount })
    }

    async fn submit(&self, days_before: i64, who: &str, draft: Value) -> anyhow::Result<Value> {
        self.call(days_before, who, "submit_request", json!({ "id": draft["id"] })).await
    }

    async fn claim(&self, days_before: i64, who: &str, title: &str, lines: &[Value]) -> anyhow::Result<Value> {
        let draft = self.call(days_before, who, "save_claim", json!({ "title": title, "lines": lines })).await?;
        self.submit(days_before, who, draft).await
    }

    async fn trip(
        &self,
        days_before: i64,
        who: &str,
        (destination, purpose, cost): (&str, &str, &str),
        leaves: i64,
    ) -> anyhow::Result<Value> {
        let (start, end) = (self.day(leaves), self.day(leaves - 2));
        let trip = json!({
            "destination": destination,
            "purpose": purpose,
            "start": start,
            "end": end,
            "estimated_cost": cost,
        });
        self.call(days_before, who, "save_trip", trip).await
    }

    async fn decide(
        &self,
        days_before: i64,
        who: &str,
        request: Value,
        decision: &str,
        comment: &str,
    ) -> anyhow::Result<Value> {
        let click =
            json!({ "id": request["id"], "revision": request["revision"], "decision": decision, "comment": comment });
        self.call(days_before, who, "decide_request", click).await
    }

    async fn approve_claim(&self, days_before: i64, claim: Value) -> anyhow::Result<Value> {
        self.decide(days_before - 1, CLEO, self.decide(days_before, HUGO, claim, "approve", "").await?, "approve", "")
            .await
    }
}

/// Gives the id and total of the claim that the pay day's payslip is to pay.
pub async fn before_pay_day(portal: &Arc<Portal>, pay_day: DateTime<Utc>) -> anyhow::Result<(String, String)> {
    let story = Story::ending(portal, pay_day)?;
    let trip = story.trip(40, MINA, ("Austin, TX", "Embedded systems meetup", "640.00"), 25).await?;
    story.call(36, MINA, "withdraw_request", json!({ "id": story.submit(40, MINA, trip).await?["id"] })).await?;
    let claim =
        story.claim(30, MINA, "Headphones", &[story.line(31, "other", "Noise-cancelling headphones", "69.00")]).await?;
    story.decide(29, HUGO, claim, "reject", "IT has a pair for you, so no need to buy your own.").await?;
    let lines =
        [story.line(19, "ground", "Train to Milwaukee and back", "54.00"), story.line(19, "meals", "Lunch", "31.40")];
    let claim = story.approve_claim(15, story.claim(17, MINA, "Supplier audit, Milwaukee", &lines).await?).await?;
    story.call(8, CLEO, "create_batch", json!({})).await?;
    story.call(0, CLEO, "mark_batch_paid", json!({ "number": 1 })).await?;
    Ok((claim["id"].as_str().unwrap_or_default().into(), claim["total"].as_str().unwrap_or_default().into()))
}

pub async fn recent(portal: &Arc<Portal>, now: DateTime<Utc>) -> anyhow::Result<()> {
    let story = Story::ending(portal, now)?;
    let drive = json!({
        "date": story.day(20),
        "category": "mileage",
        "description": "To the Rockford lab and back",
        "distance": "172",
    });
    story.approve_claim(16, story.claim(18, MINA, "EMC testing, Rockford", &[drive]).await?).await?;
    story.call(6, CLEO, "create_batch", json!({})).await?;

    let trip = story.trip(26, MINA, ("Denver, CO", "Commissioning at a customer's plant", "1150.00"), 11).await?;
    let trip = story.decide(24, HUGO, story.submit(26, MINA, trip).await?, "approve", "").await?;
    let (start, end) = (format!("{}T07:00", story.day(11)), format!("{}T20:30", story.day(9)));
    let lines = [
        story.line(11, "airfare", "Return flight to Denver", "318.40"),
        story.line(11, "ground", "Taxi from the airport", "58.75"),
        json!({ "category": "per_diem", "destination": "Denver, CO", "start": start, "end": end }),
    ];
    let claim = story
        .call(3, MINA, "save_claim", json!({ "title": "Denver commissioning", "trip_id": trip["id"], "lines": lines }))
        .await?;
    story
        .call(
            3,
            MINA,
            "attach_receipt",
            json!({ "id": claim["id"], "upload": { "name": "flight.png", "base64": RECEIPT }, "line": 1 }),
        )
        .await?;
    story.decide(1, HUGO, story.submit(3, MINA, claim).await?, "approve", "").await?;

    story
        .approve_claim(
            5,
            story.claim(7, MINA, "Test fixtures", &[story.line(8, "other", "Cables and probes", "47.90")]).await?,
        )
        .await?;
    let claim =
        story.claim(6, MINA, "Team lunch", &[story.line(7, "meals", "Lunch after the release", "72.60")]).await?;
    story.decide(3, HUGO, claim, "return", "Please add who was there.").await?;
    let trip = story.trip(2, MINA, ("Boston, MA", "Sensors conference", "1480.00"), -24).await?;
    story.submit(2, MINA, trip).await?;
    story
        .call(
            0,
            MINA,
            "save_claim",
            json!({ "title": "Taxi to the Evanston site", "lines": [story.line(1, "ground", "Taxi", "28.50")] }),
        )
        .await?;

    story
        .claim(
            4,
            "E1009",
            "Customer dinner",
            &[
                story.line(6, "meals", "Dinner with two customers", "164.20"),
                story.line(6, "ground", "Taxi home", "22.00"),
            ],
        )
        .await?;
    let abroad = json!({
        "date": story.day(12),
        "category": "ground",
        "description": "Train to Hannover",
        "amount": "58.00",
        "currency": "EUR",
        "rate": "1.10",
    });
    story.claim(3, "E1011", "Trade fair, Hannover", &[abroad]).await?;
    let change = story.call(1, "E1008", "update_my_info", json!({ "address": "9 Sample Street, Springfield" })).await?;
    story.submit(1, "E1008", change).await.map(drop)
}
