use anyhow::Context;
use chrono::{DateTime, TimeDelta, Utc};
use mcp_app_kit::http::random_token;
use portal_frontend::views::TaxForm;
use portal_model::{Actor, DocumentId, DocumentKind, EmployeeId, PayslipId};

use crate::{
    audit,
    db::{Bind, Blob, Database, Reader, Transaction, Value},
    paging::clip,
    params, spelling,
};

const TAX_FORMS_SHOWN: usize = 6;
const LONGEST_IMPORT: TimeDelta = TimeDelta::days(1);

/// Those of `year` and earlier, since a year's forms are issued after it ends, and whether there are more.
pub async fn latest_tax_forms(db: &Reader, employee: &EmployeeId, year: i32) -> anyhow::Result<(Vec<TaxForm>, bool)> {
    let sql = "SELECT id, title, year FROM documents WHERE employee_id = $1 AND payslip_id IS NULL AND year <= $2
        AND kind = 'tax_form' ORDER BY year DESC, title LIMIT $3";
    let forms: Vec<(DocumentId, String, i32)> = db.all(sql, &params![employee, year, TAX_FORMS_SHOWN + 1]).await?;
    let has_more = forms.len() > TAX_FORMS_SHOWN;
    let shown = forms.into_iter().take(TAX_FORMS_SHOWN);
    Ok((shown.map(|(id, title, year)| TaxForm { id, title: clip(&title, 40), year }).collect(), has_more))
}

/// The id, kind, title and year of all but payslips, the latest first.
pub async fn papers(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Vec<(String, DocumentKind, String, i32)>> {
    let sql = "SELECT id, kind, title, year FROM documents WHERE employee_id = $1 AND payslip_id IS NULL
        ORDER BY year DESC, title, id";
    db.all(sql, &params![employee]).await
}

/// Its title, year and content.
pub async fn paper(db: &Reader, employee: &EmployeeId, id: &DocumentId) -> anyhow::Result<Option<(String, i32, Blob)>> {
    let sql = "SELECT title, year, content FROM documents JOIN document_contents ON document_contents.id = content_id
        WHERE documents.id = $1 AND employee_id = $2 AND payslip_id IS NULL";
    db.optional(sql, &params![id, employee]).await
}

pub async fn of_payslip(db: &Reader, employee: &EmployeeId, payslip: &PayslipId) -> anyhow::Result<Option<Blob>> {
    let sql = "SELECT content FROM documents JOIN document_contents ON document_contents.id = content_id
        WHERE employee_id = $1 AND payslip_id = $2";
    db.optional(sql, &params![employee, payslip]).await
}

/// The id, year and title of each. A payslip's title has its date.
pub async fn list(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Vec<(String, String, String)>> {
    let sql = "SELECT id, CAST(year AS TEXT), title || COALESCE(' ' || (SELECT MAX(pay_date) FROM payslips
            WHERE employee_id = $1 AND payslips.id = payslip_id), '')
        FROM documents WHERE employee_id = $1 ORDER BY 2, 3";
    db.all(sql, &params![employee]).await
}

/// Gives the ID of the employee whose it was.
pub async fn remove(db: &Database, actor: &Actor, id: &DocumentId) -> anyhow::Result<EmployeeId> {
    let tx = db.begin().await?;
    let employee: Option<EmployeeId> =
        tx.optional("SELECT employee_id FROM documents WHERE id = $1", &params![id]).await?;
    let employee =
        employee.context("there is no such document. `employee-portal document list ID` shows a person's")?;
    delete(&tx, id).await?;
    audit::record(&tx, actor, "documents.remove", &format!("{employee} {id}")).await?;
    tx.commit().await?;
    Ok(employee)
}

#[derive(Clone, PartialEq)]
pub struct NewDocument {
    pub employee: EmployeeId,
    pub kind: DocumentKind,
    pub payslip: Option<PayslipId>,
    pub title: String,
    pub year: i32,
}

impl NewDocument {
    /// One document for each payslip, and for each form of a year. Another paper never replaces one of its name.
    pub fn id(&self, digest: &str) -> DocumentId {
        let subject = match (&self.payslip, self.kind) {
            (Some(payslip), _) => payslip.to_string(),
            (None, DocumentKind::TaxForm) => format!("{} {}", self.year, spelling::key(&self.title)),
            (None, _) => digest.into(),
        };
        DocumentId::new(&spelling::digest(format!("{}\n{subject}", self.employee))[..16])
    }
}

pub async fn digest_of(db: &Reader, id: &DocumentId) -> anyhow::Result<Option<String>> {
    db.optional("SELECT digest FROM documents WHERE id = $1", &params![id]).await
}

/// A file that is stored, but that nobody can reach until a document names it.
pub struct StoredContent {
    id: String,
    digest: String,
}

/// Commits at once, so that a large import never holds the write lock for long.
pub async fn store_contents(
    db: &Database,
    files: Vec<Vec<u8>>,
    now: DateTime<Utc>,
) -> anyhow::Result<Vec<StoredContent>> {
    let describe = |content| StoredContent { id: random_token(), digest: spelling::digest(content) };
    let stored: Vec<_> = files.iter().map(describe).collect();
    let row = |(stored, content): (&StoredContent, Vec<u8>)| {
        [stored.id.value(), Value::Integer(now.timestamp()), Value::Bytes(content)]
    };
    let rows: Vec<_> = stored.iter().zip(files).map(row).collect();
    let tx = db.begin_appending().await?;
    tx.insert_all("document_contents", "id, stored_at, content", rows).await?;
    tx.commit().await?;
    Ok(stored)
}

/// Adds a document, or gives it another file. The file that it had is left for [`prune_contents`].
pub async fn save(tx: &Transaction, document: &NewDocument, content: &StoredContent) -> anyhow::Result<()> {
    let NewDocument { employee, kind, payslip, title, year } = document;
    let sql = "INSERT INTO documents (id, employee_id, payslip_id, title, year, digest, kind, content_id)
        SELECT $1, $2, $3, $4, $5, $6, $8, id FROM document_contents WHERE id = $7
        ON CONFLICT (id) DO UPDATE SET digest = $6, content_id = $7";
    let values =
        params![document.id(&content.digest), employee, payslip, title, year, content.digest, content.id, kind];
    anyhow::ensure!(tx.execute(sql, &values).await? == 1, "the import took more than a day. Run it again");
    Ok(())
}

async fn delete(tx: &Transaction, id: &DocumentId) -> anyhow::Result<()> {
    let content = "DELETE FROM document_contents WHERE id = (SELECT content_id FROM documents WHERE id = $1)";
    tx.execute(content, &params![id]).await?;
    tx.execute("DELETE FROM documents WHERE id = $1", &params![id]).await.map(drop)
}

/// Deletes the files that no document names: replaced ones, and those of an import that was stopped.
pub async fn prune_contents(db: &Database, now: DateTime<Utc>) -> anyhow::Result<()> {
    let sql = "SELECT id FROM document_contents
        WHERE NOT EXISTS (SELECT 1 FROM documents WHERE content_id = document_contents.id) AND stored_at < $1";
    for id in db.all::<String>(sql, &params![(now - LONGEST_IMPORT).timestamp()]).await? {
        db.execute_alone("DELETE FROM document_contents WHERE id = $1", &params![id]).await?;
    }
    Ok(())
}
