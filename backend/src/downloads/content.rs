//! What a download link names, and who is entitled to it.

use std::sync::Arc;

use mcp_app_kit::{Caller, Code, Error, Result};
use poem::Response;
use portal_frontend::{views::ExpenseSearch, words as t};
use portal_model::{DocumentId, EmployeeId, LedgerFormat, ReceiptId, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{batch, payslips};
use crate::{
    browser,
    db::Blob,
    documents::{FileType, printing::Printed, store},
    handbook, letters,
    portal::Portal,
    requests, spelling, spreadsheet,
    travel::{Claims, claim::receipts, search},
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
    Expenses,
    Policy,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Target {
    pub kind: Kind,
    /// For `payslips`, a calendar year or `latest`.
    #[schemars(length(max = 64))]
    pub id: String,
    /// For a batch. Without it, the list of payments.
    pub format: Option<LedgerFormat>,
    /// For `expenses`, whose id is not read.
    pub search: Option<Box<ExpenseSearch>>,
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
            let (name, content) = receipt(portal, caller, id).await?;
            as_it_is(&name, content)
        }
        Kind::Batch => {
            let number = id.parse().ok().filter(|_| caller.has_role(Role::Finance.name())).ok_or_else(missing)?;
            batch::download(db, number, target.format).await
        }
        Kind::Expenses => {
            let (today, mut csv) = (portal.actor_for(caller, portal.now()).today, spreadsheet::new_download());
            search::write_file(db, caller, today, &target.search.clone().unwrap_or_default(), &mut csv).await?;
            FileType::CSV.download("expenses", csv)
        }
        Kind::Policy => {
            let (name, Blob(content)) =
                handbook::store::file(db, &EmployeeId::new(&caller.id), id).await?.ok_or_else(missing)?;
            let (stem, extension) = name.rsplit('/').next().and_then(|it| it.rsplit_once('.')).ok_or_else(missing)?;
            let name = format!("{}.{}", spelling::words(stem).replace(' ', "-"), spelling::key(extension));
            FileType::of(&content).unwrap_or(FileType::UNKNOWN).download_as(&name, content)
        }
        _ => own_document(portal, &EmployeeId::new(&caller.id), target, locale).await,
    }
}

/// With a name for it. Whoever may see its claim may have it.
pub async fn receipt(portal: &Portal, caller: &Caller, id: &str) -> Result<(String, Blob)> {
    let (claim, name, content) = receipts::store::file(&portal.db, &ReceiptId::new(id)).await?.ok_or_else(missing)?;
    let today = portal.actor_for(caller, portal.now()).today;
    match requests::store::visible_of_kind(&portal.db, &Claims, &claim, caller, today).await.map_err(Error::from) {
        Ok(_) => Ok((format!("{claim} {}", name.rsplit_once('.').unwrap_or_default().0), content)),
        Err(error) if error.code == Code::NotFound => Err(missing()),
        Err(error) => Err(error),
    }
}

/// What is this person's alone, and stays theirs when they leave.
pub async fn own_document(
    portal: &Arc<Portal>,
    owner: &EmployeeId,
    Target { kind, id, .. }: &Target,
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
        Kind::Receipt | Kind::Batch | Kind::Expenses | Kind::Policy => Err(missing()),
    }
}
