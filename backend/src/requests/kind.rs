use async_trait::async_trait;
use mcp_app_kit::Result;
use portal_config::Settings;
use portal_frontend::{
    TypedText,
    views::{Request, WaitingRequest},
};
use portal_model::{RequestKind, Role, Status, Step};

use super::Record;
use crate::{db::Reader, portal::Operation};

/// What is particular to one kind of request. It keeps its contents in tables of its own, by the request's id.
#[async_trait]
pub trait Kind: Sync {
    fn name(&self) -> RequestKind;

    /// What its ids start with.
    fn letter(&self) -> char;

    async fn steps(&self, op: &Operation<'_>) -> anyhow::Result<Vec<Step>>;

    fn overseers(&self) -> Overseers;

    fn can_be_withdrawn_once_approved(&self) -> bool {
        false
    }

    /// Who still has work to do on a request that needs no more decisions.
    fn finisher(&self, _status: Status) -> Option<Role> {
        None
    }

    async fn needs_approval(&self, _op: &Operation<'_>, _record: &Record) -> anyhow::Result<bool> {
        Ok(true)
    }

    /// Runs when someone approves, with the salary that they typed. It may refuse the approval.
    async fn prepare_approval(&self, _op: &Operation<'_>, _record: &Record, _salary: Option<&str>) -> Result<()> {
        Ok(())
    }

    /// May refuse the submission, or work the contents out afresh.
    async fn prepare_submission(&self, _op: &Operation<'_>, _record: &mut Record) -> Result<()> {
        Ok(())
    }

    /// Runs after each submission, decision and withdrawal, before the record is saved.
    async fn follow_status(&self, op: &Operation<'_>, record: &mut Record) -> Result<()>;

    /// Adds its contents to a request's view.
    async fn describe(&self, showing: &Showing<'_>, shown: &mut Request) -> anyhow::Result<()>;

    /// Adds the gist of its contents to a row of an approver's queue.
    async fn summarize(&self, showing: &Showing<'_>, shown: &mut WaitingRequest) -> anyhow::Result<()>;
}

/// Who may see a submitted request, besides its owner and its approvers.
#[derive(Clone, Copy)]
pub struct Overseers {
    pub manager: bool,
    pub role: Option<Role>,
}

/// A record that is being shown to one viewer.
pub struct Showing<'a> {
    pub db: &'a Reader,
    pub settings: &'a Settings,
    pub record: &'a Record,
    pub is_own: bool,
}

impl Showing<'_> {
    /// For text that the request's owner typed.
    pub fn text(&self, text: &str) -> TypedText {
        TypedText::new(text, self.is_own)
    }
}

#[derive(Clone, Copy)]
pub struct Kinds(pub &'static [&'static dyn Kind]);

impl Kinds {
    pub fn of(self, record: &Record) -> &'static dyn Kind {
        *self.0.iter().find(|kind| kind.name() == record.kind).expect("`server` lists every kind")
    }
}
