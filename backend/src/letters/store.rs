use std::collections::BTreeMap;

use chrono::NaiveDate;
use portal_frontend::{spelling::date, views::OpenLetter, words as t};
use portal_model::{EmployeeId, RequestId};
use serde::Deserialize;

use super::template::{self, SALARY};
use crate::{
    db::{Json, Reader, Transaction},
    params, people,
    portal::Operation,
    requests::Record,
};

const OPEN_LETTERS_SHOWN: usize = 10;

#[derive(Deserialize)]
pub struct Letter {
    pub language: String,
    template: String,
    pub facts: BTreeMap<String, String>,
    pub salary: Option<String>,
    pub issued_on: Option<NaiveDate>,
}

impl Letter {
    pub fn paragraphs(&self, salary: Option<&str>, spelt: impl Fn(&str) -> String) -> Vec<String> {
        let value_of =
            |blank: &str| if blank == SALARY { salary } else { self.facts.get(blank).map(String::as_str) }.map(&spelt);
        template::fill(&self.template, value_of)
    }
}

pub async fn find(db: &Reader, id: &RequestId) -> anyhow::Result<Option<Letter>> {
    db.optional("SELECT * FROM letters WHERE request_id = $1", &params![id]).await
}

/// Words it from today's template and record. Nothing changes it once it is submitted.
pub async fn write(op: &Operation<'_>, record: &Record) -> anyhow::Result<()> {
    let owner = people::store::get(op, &record.employee_id).await?;
    let language = t::language_tag().text(owner.language.as_deref().unwrap_or_default());
    let facts = [
        ("name", Some(owner.name)),
        ("employee_id", Some(owner.id.to_string())),
        ("employer", owner.employer.or_else(|| Some(op.settings.company_name.clone()))),
        ("job_title", owner.job_title),
        ("department", owner.department),
        ("start_date", owner.starts_on.or(owner.hire_date).map(|day| date(day).text(&language))),
        ("purpose", Some(record.title.clone())),
    ];
    let facts: BTreeMap<_, _> = facts.into_iter().filter_map(|(blank, value)| Some((blank, value?))).collect();
    let sql = "INSERT INTO letters (request_id, language, template, facts) VALUES ($1, $2, $3, $4)
        ON CONFLICT (request_id) DO UPDATE SET language = $2, template = $3, facts = $4";
    let template = template::in_force(op, &language).await?;
    op.execute(sql, &params![record.id, language, template, Json(facts)]).await.map(drop)
}

pub async fn set_salary(tx: &Transaction, id: &RequestId, salary: &str) -> anyhow::Result<()> {
    tx.execute("UPDATE letters SET salary = $2 WHERE request_id = $1", &params![id, salary]).await.map(drop)
}

pub async fn issue(tx: &Transaction, id: &RequestId, today: NaiveDate) -> anyhow::Result<()> {
    tx.execute("UPDATE letters SET issued_on = $2 WHERE request_id = $1", &params![id, today]).await.map(drop)
}

/// The id, purpose and date of each, the latest first.
pub async fn issued_to(db: &Reader, owner: &EmployeeId) -> anyhow::Result<Vec<(String, String, NaiveDate)>> {
    let sql = "SELECT id, title, issued_on FROM requests JOIN letters ON request_id = id
        WHERE employee_id = $1 AND issued_on IS NOT NULL ORDER BY issued_on DESC, number DESC";
    db.all(sql, &params![owner]).await
}

/// A rejected one is among them until its owner has asked again.
pub async fn open_of(db: &Reader, owner: &EmployeeId) -> anyhow::Result<Vec<OpenLetter>> {
    let sql = "SELECT id, title AS purpose, status FROM requests JOIN letters ON request_id = id
        WHERE employee_id = $1 AND issued_on IS NULL AND status <> 'withdrawn' AND (status <> 'rejected' OR number =
            (SELECT MAX(number) FROM requests JOIN letters ON request_id = id WHERE employee_id = $1))
        ORDER BY number DESC LIMIT $2";
    db.all(sql, &params![owner, OPEN_LETTERS_SHOWN]).await
}
