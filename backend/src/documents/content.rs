//! What a download link names, and who is entitled to it.

use mcp_app_kit::{Caller, Code, Error, Result};
use poem::Response;
use portal_frontend::pages::PrintablePayslip;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileType, pdf, store};
use crate::{
    Portal, approvals,
    db::Blob,
    payroll::view::{Detail, History, Span},
    people::{self, roles::FINANCE},
    travel, web,
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Payslip,
    TaxForm,
    Receipt,
    Batch,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Target {
    pub kind: Kind,
    #[schemars(length(max = 64))]
    pub id: String,
}

/// Fails, as for something that does not exist, unless `caller` may have it now.
pub async fn of(portal: &Portal, caller: &Caller, Target { kind, id }: &Target) -> Result<Response> {
    let (db, missing) = (&portal.db, || Error::not_found("There is no such file."));
    let as_it_is = |name: &str, Blob(content)| FileType::of(&content).ok_or_else(missing)?.download(name, content);
    match kind {
        Kind::Payslip => payslip(portal, &caller.id, id).await,
        Kind::TaxForm => {
            let (title, year, content) = store::tax_form(db, &caller.id, id).await?.ok_or_else(missing)?;
            as_it_is(&format!("{title} {year}"), content)
        }
        Kind::Receipt => {
            let (claim, name, content) = travel::store::receipt(db, id).await?.ok_or_else(missing)?;
            let viewer = approvals::store::viewer(db, caller, portal.now().date_naive()).await?;
            match approvals::store::visible(db, &claim, &viewer).await.map_err(Error::from) {
                Err(error) if error.code == Code::NotFound => Err(missing()),
                seen => as_it_is(&format!("{} {}", seen?.id, name.rsplit_once('.').unwrap_or_default().0), content),
            }
        }
        Kind::Batch => {
            let number = id.parse().ok().filter(|_| caller.has_role(FINANCE)).ok_or_else(missing)?;
            let batch = travel::repayment::batch(db, number).await?;
            let mut csv = crate::spreadsheet::new_download();
            travel::repayment::write_batch(db, Some(batch.number), &mut csv).await?;
            FileType::CSV.download(&format!("reimbursements {number}"), csv)
        }
    }
}

/// The provider's own document if there is one, else a PDF of ours, else a page to print.
async fn payslip(portal: &Portal, employee: &str, id: &str) -> Result<Response> {
    let history = History::load(&portal.db, employee, Span::All).await?;
    let head = history.find(Some(id), None)?;
    let name = format!("payslip {}", head.pay_date);
    if let Some(Blob(content)) = store::of_payslip(&portal.db, employee, id).await? {
        return FileType::of(&content).unwrap_or(FileType::PDF).download(&name, content);
    }
    let slip = history.payslip(head, Detail::Whole)?;
    let person = format!("{} ({employee})", people::store::name_of(&portal.db, employee).await?);
    let page = PrintablePayslip { company: &portal.settings.company_name, employee: &person, slip: &slip };
    match pdf::payslip(&page)? {
        Some(content) => FileType::PDF.download(&name, content),
        None => web::page(&page),
    }
}
