//! Payslips as files: the provider's own where there is one, and else ours.

use std::{
    io::{Cursor, Write},
    sync::Arc,
};

use chrono::Datelike;
use mcp_app_kit::{Error, Result};
use poem::Response;
use portal_frontend::{views::Documents, words as t};
use portal_model::EmployeeId;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::content::{missing, printed};
use crate::{
    db::Blob,
    documents::{
        FileType,
        printing::{Printed, isolated},
        store,
    },
    payroll::{
        StoredPayslip, sheet,
        view::{Detail, History, Span},
    },
    people,
    portal::Portal,
};

const MOST_BYTES_IN_ONE_FILE: usize = 48 << 20;

struct Payslips<'a> {
    portal: &'a Arc<Portal>,
    owner: &'a EmployeeId,
    history: History,
    locale: &'a str,
}

impl<'a> Payslips<'a> {
    async fn load(portal: &'a Arc<Portal>, owner: &'a EmployeeId, locale: &'a str) -> anyhow::Result<Self> {
        let today = portal.settings.time_zone.date_at(portal.now());
        Ok(Self { portal, owner, locale, history: History::load(&portal.db, owner, Span::All, today).await? })
    }

    fn name(&self, payslip: &StoredPayslip) -> String {
        format!("{} {}", t::payslip().text(self.locale), payslip.pay_date)
    }

    async fn providers(&self, payslip: &StoredPayslip) -> anyhow::Result<Option<(FileType, Vec<u8>)>> {
        let stored = store::of_payslip(&self.portal.db, self.owner, &payslip.id).await?;
        Ok(stored.map(|Blob(content)| (FileType::of(&content).unwrap_or(FileType::PDF), content)))
    }

    async fn ours(&self, payslip: &StoredPayslip) -> anyhow::Result<Printed> {
        let slip = self.history.payslip(payslip, Detail::Whole)?;
        let person =
            format!("{} ({})", isolated(&people::store::name_of(&self.portal.db, self.owner).await?), self.owner);
        let company = slip.employer.as_ref().unwrap_or(&self.portal.settings.company_name);
        Printed::of(self.portal, sheet::payslip(company, &person, &slip, self.locale)).await
    }
}

pub async fn one(portal: &Arc<Portal>, owner: &EmployeeId, id: &str, locale: &str) -> Result<Response> {
    let payslips = Payslips::load(portal, owner, locale).await?;
    let payslip = payslips.history.find(Some(id), None)?;
    match payslips.providers(payslip).await? {
        Some((file_type, content)) => file_type.download(&payslips.name(payslip), content),
        None => printed(&payslips.name(payslip), payslips.ours(payslip).await?, locale),
    }
}

/// A ZIP, because a provider's payslip may be signed, encrypted or an image. `which` is a year, or `latest`.
pub async fn several(portal: &Arc<Portal>, owner: &EmployeeId, which: &str, locale: &str) -> Result<Response> {
    let payslips = Payslips::load(portal, owner, locale).await?;
    let all = payslips.history.newest_first();
    let chosen: Vec<_> = match which {
        "latest" => all.take(Documents::LATEST_PAYSLIPS).collect(),
        year => all.filter(|it| it.pay_date.year().to_string() == year).collect(),
    };
    let name = format!("{} {}", t::payslips().text(locale), chosen.first().ok_or_else(missing)?.pay_date);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut bytes = 0;
    for of_one_date in chosen.chunk_by(|one, next| one.pay_date == next.pay_date) {
        for (at, payslip) in of_one_date.iter().rev().enumerate() {
            let (file_type, content) = match payslips.providers(payslip).await? {
                Some(file) => file,
                None => payslips.ours(payslip).await?.into_file(locale)?,
            };
            bytes += content.len();
            if bytes > MOST_BYTES_IN_ONE_FILE {
                return Err(Error::conflict(t::too_many_payslips()));
            }
            let name = if at == 0 { payslips.name(payslip) } else { format!("{} {}", payslips.name(payslip), at + 1) };
            add(&mut archive, &file_type.file_name(&name), &content)?;
        }
    }
    FileType::ZIP.download(&name, archive.finish().map_err(anyhow::Error::new)?.into_inner())
}

fn add(archive: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, content: &[u8]) -> anyhow::Result<()> {
    archive.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
    Ok(archive.write_all(content)?)
}
