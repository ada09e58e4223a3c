//! What the portal holds after an import, read straight from its database.

use employee_portal::db::{Database, Purpose};
use serde::de::DeserializeOwned;

use crate::support::Company;

pub fn rows<T: DeserializeOwned + Send>(company: &Company, sql: &str) -> Vec<T> {
    let read =
        async { Database::open(&company.database.url, Purpose::Real).await.unwrap().all(sql, &[]).await.unwrap() };
    tokio::runtime::Runtime::new().unwrap().block_on(read)
}

/// A text expression over `employees`, for everyone in order of ID. Null is the empty text.
pub fn of_people(company: &Company, expression: &str) -> Vec<String> {
    rows(company, &format!("SELECT COALESCE(CAST({expression} AS TEXT), '') FROM employees ORDER BY id"))
}

/// The payslips that employees can see, as `mina 2027-01-29 USD 309400`.
pub fn released(company: &Company) -> Vec<String> {
    let sql = "SELECT employee_id || ' ' || payslips.pay_date || ' ' || currency || ' ' || CAST(net AS TEXT)
        FROM payslips JOIN pay_runs ON pay_runs.id = run_id WHERE status = 'released'
        ORDER BY employee_id, payslips.pay_date, net";
    rows(company, sql)
}

/// One employee's released lines, as `tax Medicare 5800`.
pub fn lines(company: &Company, employee: &str) -> Vec<String> {
    let sql = format!(
        "SELECT lines FROM payslips JOIN pay_runs ON pay_runs.id = run_id
        WHERE status = 'released' AND employee_id = '{employee}' ORDER BY run_id"
    );
    let parse = |slip: String| serde_json::from_str::<Vec<(String, String, i64)>>(&slip).unwrap();
    rows(company, &sql)
        .into_iter()
        .flat_map(parse)
        .map(|(kind, description, amount)| format!("{kind} {description} {amount}"))
        .collect()
}
