//! What a download link names, and who is entitled to it.

use std::sync::Arc;

use mcp_app_kit::{Caller, Code, Error, Result};
use poem::Response;
use portal_frontend::words as t;
use portal_model::{DocumentId, EmployeeId, ReceiptId, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::payslips;
use crate::{
    browser,
    db::Blob,
    documents::{FileType, printing::Printed, store},
    letters,
    portal::Portal,
    repayment::batches,
    requests::{self, Kinds},
    spreadsheet,
    travel::{Claims, claim::receipts},
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Payslip,
    Payslips,
    TaxForm,
    Document,
    Letter,
    Receipt,
    Batch,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Target {
    pub kind: Kind,
    /// For `payslips`, a calendar year or `latest`.
    #[schemars(length(max = 64))]
    pub id: String,
}

impl Target {
    pub fn for_audit(&self) -> String {
        format!("{:?} {}", self.kind, self.id).to_lowercase()
    }
}

pub(super) fn missing() -> Error {
    Error::not_found(t::no_such_file())
}

fn as_it_is(name: &str, Blob(content): Blob) -> Result<Response> {
    FileType::of(&content).ok_or_else(missing)?.download(name, content)
}

pub(super) fn printed(name: &str, printed: Printed, locale: &str) -> Result<Response> {
    match printed {
        Printed::Pdf(content) => FileType::PDF.download(name, content),
        Printed::Page(page) => browser::page(&page, locale),
    }
}

/// Fails, as for something that does not exist, unless `caller` may have it now.
pub async fn of(portal: &Arc<Portal>, caller: &Caller, target: &Target, locale: &str) -> Result<Response> {
    let (db, id) = (&portal.db, &target.id);
    match target.kind {
        Kind::Receipt => {
            let (claim, name, content) = receipts::store::file(db, &ReceiptId::new(id)).await?.ok_or_else(missing)?;
            let today = portal.actor_for(caller, portal.now()).today;
            match requests::store::visible(db, Kinds(&[&Claims]), &claim, caller, today).await.map_err(Error::from) {
                Ok(_) => as_it_is(&format!("{claim} {}", name.rsplit_once('.').unwrap_or_default().0), content),
                Err(error) if error.code == Code::NotFound => Err(missing()),
                Err(error) => Err(error),
            }
        }
        Kind::Batch => {
            let number = id.parse().ok().filter(|_| caller.has_role(Role::Finance.name())).ok_or_else(missing)?;
            let batch = batches::get(db, number).await?;
            let mut csv = spreadsheet::new_download();
            batches::write_file(db, Some(batch.number), &mut csv).await?;
            FileType::CSV.download(&format!("reimbursements {number}"), csv)
        }
        _ => own_document(portal, &EmployeeId::new(&caller.id), target, locale).await,
    }
}

/// What is this person's alone, and stays theirs when they leave.
pub async fn own_document(
    portal: &Arc<Portal>,
    owner: &EmployeeId,
    Target { kind, id }: &Target,
    locale: &str,
) -> Result<Response> {
    match kind {
        Kind::Payslip => payslips::one(portal, owner, id, locale).await,
        Kind::Payslips => payslips::several(portal, owner, id, locale).await,
        Kind::TaxForm | Kind::Document => {
            let (title, year, content) =
                store::paper(&portal.db, owner, &DocumentId::new(id)).await?.ok_or_else(missing)?;
            as_it_is(&if title.contains(&year.to_string()) { title } else { format!("{title} {year}") }, content)
        }
        Kind::Letter => {
            let sheet = letters::issued(&portal.db, owner, id).await?.ok_or_else(missing)?;
            printed(&sheet.title.clone(), Printed::of(portal, sheet).await?, locale)
        }
        Kind::Receipt | Kind::Batch => Err(missing()),
    }
}
