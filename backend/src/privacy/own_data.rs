//! All that the portal holds about one person, and when their pay was read.

use std::io::Write;

use chrono::{DateTime, TimeDelta, Utc};
use portal_model::EmployeeId;
use serde_json::json;

use super::archive::Archive;
use crate::{
    audit,
    db::{Json, Reader},
    params,
    payroll::Line,
    people, spreadsheet,
};

pub const READS_SHOWN_FOR: TimeDelta = TimeDelta::days(90);

/// The moment and the app of each, the latest first. Nobody but its owner can read a person's pay.
pub async fn pay_reads(
    db: &Reader,
    owner: &EmployeeId,
    now: DateTime<Utc>,
    offset: usize,
    limit: usize,
) -> anyhow::Result<Vec<(i64, String, String)>> {
    let sql = "SELECT at_micros, client, action FROM audit WHERE at_micros >= $2 AND actor = $1
        AND (action LIKE 'pay.read%' OR action = 'person.export' OR (action = 'document.download'
            AND (subject LIKE 'payslip%' OR subject LIKE 'taxform%' OR subject LIKE 'document%' OR subject LIKE 'letter%')))
        ORDER BY at_micros DESC LIMIT $3 OFFSET $4";
    db.all(sql, &params![owner, (now - READS_SHOWN_FOR).timestamp_micros(), limit, offset]).await
}

/// Pay that has not been released is not yet theirs to see.
pub async fn write(db: &Reader, id: &EmployeeId, out: impl Write) -> anyhow::Result<()> {
    let (mut archive, own) = (Archive::new(db, out), params![id]);
    serde_json::to_writer_pretty(archive.start("profile.json")?, &profile(db, id).await?)?;
    write_pay(db, id, archive.csv("pay-lines")?).await?;
    let sql = "SELECT id, pay_date, period_start, period_end, run_kind, employer, net, currency, details
        FROM released_payslips WHERE employee_id = $1 ORDER BY pay_date, id";
    let header =
        ["Payslip", "Pay Date", "Period Start", "Period End", "Kind", "Employer", "Amount", "Currency", "Details"];
    archive.table("payslips", header, sql, &own).await?;
    let sql = "SELECT leave_type, balance, unit, as_of, figures FROM leave_balances WHERE employee_id = $1";
    archive.table("leave", ["Leave Type", "Balance", "Unit", "As Of", "Details"], sql, &own).await?;
    let sql = "SELECT leave_type, first_day, last_day, amount, unit, is_approved FROM absences WHERE employee_id = $1 ORDER BY 2";
    archive
        .table("absences", ["Leave Type", "Start Date", "End Date", "Length", "Unit", "Approved"], sql, &own)
        .await?;
    let theirs = "SELECT id FROM requests AS theirs WHERE theirs.employee_id = $1";
    archive.requests(theirs, &own).await?;
    let sql = format!("SELECT request_id, purpose, first_day, last_day FROM trips WHERE request_id IN ({theirs})");
    archive.table("trips", ["Request", "Purpose", "Start Date", "End Date"], &sql, &own).await?;
    let sql = format!("SELECT request_id, changes FROM profile_changes WHERE request_id IN ({theirs})");
    archive.table("profile-changes", ["Request", "Changes"], &sql, &own).await?;
    let sql = format!(
        "SELECT request_id, issued_on, facts, CASE WHEN issued_on IS NOT NULL THEN salary END FROM letters
        WHERE request_id IN ({theirs})"
    );
    archive.table("letters", ["Request", "Issued", "Details", "Salary"], &sql, &own).await?;
    let sql = "SELECT delegate_id, from_date, to_date FROM delegations WHERE approver_id = $1";
    archive.table("stand-in", ["Employee ID", "From", "To"], sql, &own).await?;
    let listing = "SELECT content_id, title || ' ' || year FROM documents WHERE employee_id = $1
        AND (payslip_id IS NULL OR payslip_id IN (SELECT id FROM released_payslips WHERE employee_id = $1)) ORDER BY year, title";
    archive.files("documents", "document_contents", listing, &own).await?;
    let filter = audit::Filter { actor: Some(id.to_string()), ..audit::Filter::default() };
    audit::export(db, &filter, false, archive.csv("activity")?).await?;
    archive.finish()
}

async fn profile(db: &Reader, id: &EmployeeId) -> anyhow::Result<serde_json::Value> {
    let it = people::store::get(db, id).await?;
    let apps: Vec<String> = db.all("SELECT client FROM grants WHERE employee_id = $1", &params![id]).await?;
    let account: Option<(String, String)> =
        db.optional("SELECT issuer, subject FROM identities WHERE employee_id = $1", &params![id]).await?;
    Ok(json!({
        "id": it.id, "name": it.name, "email": it.email, "personal_email": it.personal_email,
        "job_title": it.job_title, "department": it.department, "manager_id": it.manager_id, "employer": it.employer,
        "standing": it.standing, "hire_date": it.hire_date, "first_day": it.starts_on, "last_day": it.leaves_on,
        "country": it.country, "region": it.region, "location": it.location, "currency": it.currency,
        "cost_center": it.cost_center, "payroll_number": it.payroll_number, "time_zone": it.time_zone,
        "language": it.language, "details": it.details(), "details_in_hr_system": it.personal,
        "other_fields": it.private_fields, "roles": people::roles::of(db, id).await?, "signed_in_through": apps,
        "company_account": account, "as_of": it.as_of,
    }))
}

async fn write_pay(db: &Reader, id: &EmployeeId, out: impl Write) -> anyhow::Result<()> {
    let sql =
        "SELECT id, pay_date, currency, lines FROM released_payslips WHERE employee_id = $1 ORDER BY pay_date, id";
    let payslips: Vec<(String, String, portal_model::Currency, Json<Vec<Line>>)> = db.all(sql, &params![id]).await?;
    let mut csv = spreadsheet::Writer::new(out, &["Payslip", "Pay Date", "Kind", "Description", "Amount", "Currency"])?;
    for (payslip, pay_date, currency, Json(lines)) in payslips {
        for Line { kind, description, amount, .. } in lines {
            let amount = currency.minor(amount).major().to_string();
            csv.row(&[&payslip, &pay_date, kind.name(), &description, &amount, currency.code()])?;
        }
    }
    csv.finish()
}
