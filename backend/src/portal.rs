//! What every tool, route and command shares.

use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
};

use chrono::{DateTime, NaiveDate, Utc};
use mcp_app_kit::{Caller, Clock};
use portal_config::Settings;
use portal_frontend::{Phrase, words as t};
use portal_model::{Actor, EmployeeId, Who};
use portal_pdf::Fonts;

use crate::{
    audit::{self, ReadLog},
    db::{Database, Purpose, Transaction},
    jobs::{self, Worker},
};

/// Room for a 5 MB receipt in base64.
pub const BODY_LIMIT: usize = 7 << 20;

pub struct Portal {
    pub db: Database,
    pub settings: Settings,
    pub is_demo: bool,
    pub clock: Clock,
    pub(crate) read_log: ReadLog,
    pub(crate) fonts: Fonts,
    http: OnceLock<reqwest::Client>,
}

impl Portal {
    pub async fn open(settings: Settings, purpose: Purpose, clock: Clock) -> anyhow::Result<Arc<Self>> {
        let db = Database::open(settings.database_url.expose(), purpose).await?;
        let read_log = ReadLog::start(db.clone());
        let fonts = Fonts::new([settings.font_folders.clone(), Fonts::system_folders()].concat());
        Ok(Arc::new(Self {
            fonts,
            db,
            settings,
            is_demo: purpose == Purpose::Demo,
            clock,
            read_log,
            http: OnceLock::new(),
        }))
    }

    pub fn now(&self) -> DateTime<Utc> {
        (self.clock)()
    }

    /// Their day is the company's.
    pub fn actor(&self, who: Who, client: &str, now: DateTime<Utc>) -> Actor {
        Actor { who, client: client.into(), now, today: self.settings.time_zone.date_at(now) }
    }

    /// Their day is that of their own time zone.
    pub(crate) fn actor_for(&self, caller: &Caller, now: DateTime<Utc>) -> Actor {
        let today = self.settings.time_zone.or_own(caller.time_zone.as_deref()).date_at(now);
        Actor { who: Who::Person(EmployeeId::new(&caller.id)), client: caller.client.clone(), now, today }
    }

    pub(crate) async fn begin(&self, actor: &Actor) -> anyhow::Result<Operation<'_>> {
        Ok(Operation { tx: self.db.begin().await?, settings: &self.settings, actor: actor.clone() })
    }

    /// The portal itself, at this moment.
    pub(crate) fn schedule(&self, client: &str) -> Actor {
        self.actor(Who::Schedule, client, self.now())
    }

    pub(crate) fn worker(&self, kind: jobs::Kind) -> Worker<'_> {
        Worker { db: &self.db, clock: &self.clock, kind }
    }

    /// For addresses from the settings. It is built once and only when needed, since loading the system's roots is slow.
    pub(crate) fn http(&self) -> anyhow::Result<&reqwest::Client> {
        if let Some(client) = self.http.get() {
            return Ok(client);
        }
        let client = mcp_app_kit::http::client().build()?;
        Ok(self.http.get_or_init(|| client))
    }
}

/// Whom people are told to ask.
pub fn support_contact(settings: &Settings) -> Phrase {
    settings.support_contact.as_ref().map_or_else(t::your_hr_team, Phrase::verbatim)
}

/// One transaction, and who makes it. Its audit entries and notifications commit with it, or not at all.
pub struct Operation<'a> {
    tx: Transaction,
    pub settings: &'a Settings,
    pub actor: Actor,
}

impl Operation<'_> {
    pub async fn audit(&self, action: &str, subject: &str) -> anyhow::Result<()> {
        audit::record(&self.tx, &self.actor, action, subject).await
    }

    pub async fn commit(self) -> anyhow::Result<()> {
        self.tx.commit().await
    }
}

impl Deref for Operation<'_> {
    type Target = Transaction;

    fn deref(&self) -> &Transaction {
        &self.tx
    }
}

pub type Call = mcp_app_kit::Call<Portal>;

/// A tool's call, in the portal's own terms.
pub(crate) trait ByEmployee {
    fn employee(&self) -> EmployeeId;
    fn actor(&self) -> Actor;
    fn today(&self) -> NaiveDate;
    fn begin(&self) -> impl Future<Output = anyhow::Result<Operation<'_>>> + Send;
}

impl ByEmployee for Call {
    fn employee(&self) -> EmployeeId {
        EmployeeId::new(&self.caller.id)
    }

    fn actor(&self) -> Actor {
        self.state.actor_for(&self.caller, self.now)
    }

    fn today(&self) -> NaiveDate {
        self.actor().today
    }

    async fn begin(&self) -> anyhow::Result<Operation<'_>> {
        self.state.begin(&self.actor()).await
    }
}
