//! All of one person's documents in one list, which holds no amount.

use chrono::Datelike;
use mcp_app_kit::prelude::*;
use portal_frontend::views::{Documents, ListedDocument};
use portal_model::{DocumentKind, EmployeeId, RunKind};

use crate::{
    db::Reader,
    documents, letters,
    paging::{Page, PageInput},
    payroll,
    portal::{ByEmployee, Call, Portal},
};

const PAGE: usize = 20;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let about = "Lists the user's letters, contracts, tax forms and payslips, to download one or several.";
    app.widget(Tool::read("get_documents", about, Everyone).title("Documents"), get_documents)
}

async fn get_documents(call: Call, PageInput { page }: PageInput) -> Result<Documents> {
    Ok(of(&call.state.db.reader()?, &call.employee(), page.unwrap_or_default()).await?)
}

/// Payslips come last, since they would bury the rest.
pub async fn of(db: &Reader, owner: &EmployeeId, page: Page) -> anyhow::Result<Documents> {
    let (issued, papers, payslips, open_letters) = tokio::try_join!(
        letters::store::issued_to(db, owner),
        documents::store::papers(db, owner),
        payroll::store::dates(db, owner),
        letters::store::open_of(db, owner),
    )?;
    let mut payslip_years: Vec<_> = payslips.iter().map(|(_, date, _)| date.year()).collect();
    payslip_years.dedup();
    let dated = |kind, id: String, date: chrono::NaiveDate| ListedDocument {
        kind,
        id,
        title: None,
        year: date.year(),
        date: Some(date),
        is_extra_payment: false,
    };
    let issued = issued
        .into_iter()
        .map(|(id, purpose, date)| ListedDocument { title: Some(purpose), ..dated(DocumentKind::Letter, id, date) });
    let papers = papers.into_iter().map(|(id, kind, title, year)| ListedDocument {
        kind,
        id,
        title: Some(title),
        year,
        date: None,
        is_extra_payment: false,
    });
    let payslips = payslips.into_iter().map(|(id, date, kind)| ListedDocument {
        is_extra_payment: kind == RunKind::OffCycle,
        ..dated(DocumentKind::Payslip, id.to_string(), date)
    });
    let (documents, paging) = page.cut(PAGE, issued.chain(papers).chain(payslips));
    Ok(Documents { documents, paging, payslip_years, open_letters })
}
