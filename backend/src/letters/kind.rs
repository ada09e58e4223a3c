//! The two kinds of request that ask for a letter. Its purpose is the request's title.

use anyhow::Context;
use async_trait::async_trait;
use mcp_app_kit::{Error, Result};
use portal_frontend::{
    views::{self, Request, RequestDetail, WaitingRequest},
    words as t,
};
use portal_model::{RequestKind, Role, Status, Step};

use super::store;
use crate::{
    paging::clip,
    people::roles,
    portal::Operation,
    requests::{Kind, Overseers, Record, Showing},
};

const LETTER_BYTES_IN_QUEUE: usize = 500;

#[derive(PartialEq)]
pub enum Letters {
    Plain,
    WithSalary,
}

impl Letters {
    fn deciders(&self) -> Role {
        if *self == Self::WithSalary { Role::Payroll } else { Role::Admin }
    }

    /// The salary is in the download alone, so that no result and no chat holds it.
    async fn preview(&self, showing: &Showing<'_>) -> anyhow::Result<Vec<String>> {
        let letter = store::find(showing.db, &showing.record.id).await?.context("a letter has no contents")?;
        Ok(letter.paragraphs((*self == Self::WithSalary).then_some("•••••"), str::to_owned))
    }
}

#[async_trait]
impl Kind for Letters {
    fn name(&self) -> RequestKind {
        if *self == Self::WithSalary { RequestKind::SalaryLetter } else { RequestKind::Letter }
    }

    fn letter(&self) -> char {
        'L'
    }

    async fn steps(&self, _: &Operation<'_>) -> anyhow::Result<Vec<Step>> {
        Ok(vec![if *self == Self::WithSalary { Step::Payroll } else { Step::Admin }])
    }

    fn overseers(&self) -> Overseers {
        Overseers { manager: false, role: Some(self.deciders()) }
    }

    async fn prepare_submission(&self, op: &Operation<'_>, record: &mut Record) -> Result<()> {
        Ok(store::write(op, record).await?)
    }

    async fn prepare_approval(&self, op: &Operation<'_>, record: &Record, salary: Option<&str>) -> Result<()> {
        match salary.map(str::trim).filter(|salary| salary.contains(char::is_numeric)) {
            _ if *self == Self::Plain => Ok(()),
            Some(salary) => Ok(store::set_salary(op, &record.id, salary).await?),
            None => Err(Error::invalid("salary", t::type_the_salary())),
        }
    }

    async fn follow_status(&self, op: &Operation<'_>, record: &mut Record) -> Result<()> {
        if record.status == Status::Approved {
            store::issue(op, &record.id, op.actor.today).await?;
        }
        Ok(())
    }

    async fn describe(&self, showing: &Showing<'_>, shown: &mut Request) -> anyhow::Result<()> {
        let is_undecided = shown.can_edit || shown.status == Status::Submitted;
        let deciders = roles::holders_of(showing.db, self.deciders()).await?;
        shown.letter = Some(views::Letter {
            paragraphs: self.preview(showing).await?.iter().map(|paragraph| showing.text(paragraph)).collect(),
            lacks_approver: is_undecided && deciders.iter().all(|it| *it == showing.record.employee_id),
        });
        Ok(())
    }

    async fn summarize(&self, showing: &Showing<'_>, shown: &mut WaitingRequest) -> anyhow::Result<()> {
        let text = showing.text(&clip(&self.preview(showing).await?.join(" "), LETTER_BYTES_IN_QUEUE));
        shown.details.push(RequestDetail { amount: None, text, fact: None });
        Ok(())
    }
}
