//! What a download link names, and who is entitled to it.

use mcp_app_kit::{Caller, Code, Error, Result};
use poem::Response;
use portal_frontend::{pages::PrintablePayslip, words as t};
use portal_model::{DocumentId, EmployeeId, ReceiptId, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    browser,
    db::Blob,
    documents::{FileType, store},
    payroll::{
        pdf,
        view::{Detail, History, Span},
    },
    people,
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
pub async fn of(portal: &Portal, caller: &Caller, Target { kind, id }: &Target, locale: &str) -> Result<Response> {
    let db = &portal.db;
    let employee = EmployeeId::new(&caller.id);
    let missing = || Error::not_found(t::no_such_file());
    let as_it_is = |name: &str, Blob(content)| FileType::of(&content).ok_or_else(missing)?.download(name, content);
    match kind {
        Kind::Payslip => payslip(portal, &employee, id, locale).await,
        Kind::TaxForm => {
            let (title, year, content) =
                store::tax_form(db, &employee, &DocumentId::new(id)).await?.ok_or_else(missing)?;
            as_it_is(&format!("{title} {year}"), content)
        }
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
    }
}

/// The provider's own document if there is one, else a PDF of ours, else a page to print.
async fn payslip(portal: &Portal, employee: &EmployeeId, id: &str, locale: &str) -> Result<Response> {
    let history = History::load(&portal.db, employee, Span::All).await?;
    let payslip = history.find(Some(id), None)?;
    let name = format!("{} {}", t::payslip().text(locale), payslip.pay_date);
    if let Some(Blob(content)) = store::of_payslip(&portal.db, employee, &payslip.id).await? {
        return FileType::of(&content).unwrap_or(FileType::PDF).download(&name, content);
    }
    let slip = history.payslip(payslip, Detail::Whole)?;
    let person = format!("{} ({employee})", people::store::name_of(&portal.db, employee).await?);
    let company = slip.employer.as_ref().unwrap_or(&portal.settings.company_name);
    let page = PrintablePayslip { company, employee: &person, slip: &slip };
    match pdf::payslip(&page, locale)? {
        Some(content) => FileType::PDF.download(&name, content),
        None => browser::page(&page, locale),
    }
}
