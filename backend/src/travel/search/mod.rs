//! `find_expenses`: the lines of the claims that someone may see, as totals, as a list and as a file.

mod filter;

use std::io::Write;

use chrono::NaiveDate;
use filter::Filter;
use mcp_app_kit::{Caller, Error, Result};
use portal_frontend::{
    TypedText,
    views::{ClaimTotal, ExpenseGroup, ExpenseSearch, Expenses, FoundClaim, Grouping},
    words as t,
};
use portal_model::{Currency, EmployeeId, RequestId, Standing, Status, Vat};
use serde::Deserialize;

use crate::{
    db::Reader,
    paging::{Page, clip},
    portal::{ByEmployee, Call},
    requests, spreadsheet,
};

const PAGE: usize = 12;
const MOST_GROUPS: usize = 24;
const MOST_ROWS_IN_FILE: usize = 100_000;
const COST_CENTER: &str = "COALESCE(line.cost_center, person.cost_center, '')";

pub async fn find(call: Call, search: ExpenseSearch) -> Result<Expenses> {
    let db = &call.state.db.reader()?;
    let filter = Filter::new(&search, &requests::store::viewer(db, &call.caller, call.today()).await?)?;
    let page = Page::typed(&search.page.unwrap_or(1).to_string());
    let group_by = search.group_by.unwrap_or(Grouping::Category);
    let (totals, mut groups, claims) =
        tokio::try_join!(totals(db, &filter), groups(db, &filter, group_by), claims(db, &filter, page))?;
    let has_more_groups = groups.len() > MOST_GROUPS;
    groups.truncate(MOST_GROUPS);
    if group_by == Grouping::Month {
        groups.sort_by(|one, other| (one.currency, &one.name).cmp(&(other.currency, &other.name)));
    } else {
        groups.sort_by_key(|it| it.currency);
    }
    let (claims, paging) = page.take(PAGE, claims.into_iter().map(|row| row.shown(&call.employee())));
    let categories = super::policy::in_force(db, &call.state.settings).await?.categories.clone();
    Ok(Expenses {
        notice: TypedText::NOTICE.into(),
        totals,
        group_by,
        groups,
        has_more_groups,
        claims,
        paging,
        search,
        categories,
    })
}

const SUMS: &str = "requests.currency, COUNT(DISTINCT requests.id), CAST(SUM(line.total) AS BIGINT)";

async fn totals(db: &Reader, Filter { sql, values }: &Filter) -> anyhow::Result<Vec<ClaimTotal>> {
    let sums: Vec<(Currency, usize, i64)> =
        db.all(&format!("SELECT {SUMS} {sql} GROUP BY 1 ORDER BY 1"), values).await?;
    Ok(sums
        .into_iter()
        .map(|(currency, claims, sum)| ClaimTotal { claims, total: currency.amount(sum), currency })
        .collect())
}

/// The largest, or the latest months.
async fn groups(db: &Reader, Filter { sql, values }: &Filter, by: Grouping) -> anyhow::Result<Vec<ExpenseGroup>> {
    let (name, key, order) = match by {
        Grouping::Category => ("line.category", "", "4 DESC, 1"),
        Grouping::Month => ("SUBSTR(line.date, 1, 7)", "", "1 DESC"),
        Grouping::Person => ("person.name", ", person.id", "4 DESC, 1"),
        Grouping::CostCenter => (COST_CENTER, "", "4 DESC, 1"),
        Grouping::Status => ("requests.status", "", "4 DESC, 1"),
    };
    let sql = format!("SELECT {name}, {SUMS} {sql} GROUP BY 1, 2{key} ORDER BY {order} LIMIT {}", MOST_GROUPS + 1);
    let sums: Vec<(String, Currency, usize, i64)> = db.all(&sql, values).await?;
    Ok(sums
        .into_iter()
        .map(|(name, currency, claims, sum)| ExpenseGroup { name, claims, total: currency.amount(sum), currency })
        .collect())
}

#[derive(Deserialize)]
struct ClaimRow {
    id: RequestId,
    employee_id: EmployeeId,
    title: String,
    name: String,
    standing: Standing,
    status: Status,
    currency: Currency,
    total: i64,
    date: NaiveDate,
}

impl ClaimRow {
    fn shown(self, viewer: &EmployeeId) -> FoundClaim {
        FoundClaim {
            id: self.id,
            title: TypedText::new(&clip(&self.title, 60), self.employee_id == *viewer),
            requester: self.name,
            has_left: !self.standing.has_access(),
            status: self.status,
            total: self.currency.amount(self.total),
            currency: self.currency,
            date: self.date,
        }
    }
}

async fn claims(db: &Reader, Filter { sql, values }: &Filter, page: Page) -> anyhow::Result<Vec<ClaimRow>> {
    let sql = format!(
        "SELECT requests.id AS id, requests.employee_id AS employee_id, title, name, standing, status,
            requests.currency AS currency, CAST(SUM(line.total) AS BIGINT) AS total, MAX(line.date) AS date
        {sql} GROUP BY requests.id, person.id ORDER BY MAX(line.date) DESC, number DESC LIMIT {} OFFSET {}",
        PAGE + 1,
        page.offset(PAGE)
    );
    db.all(&sql, values).await
}

#[derive(Deserialize)]
struct FileRow {
    claim: String,
    status: String,
    employee_id: String,
    name: String,
    date: String,
    category: String,
    description: String,
    cost_center: String,
    currency: Currency,
    total: i64,
    vat: Vec<Vat>,
}

pub async fn write_file(
    db: &Reader,
    caller: &Caller,
    today: NaiveDate,
    search: &ExpenseSearch,
    out: impl Write,
) -> Result<()> {
    let Filter { sql, values } = Filter::new(search, &requests::store::viewer(db, caller, today).await?)?;
    let sql = format!(
        "SELECT requests.id AS claim, status, requests.employee_id AS employee_id, name, date, category,
            COALESCE(description, place, '') AS description, {COST_CENTER} AS cost_center, requests.currency AS currency,
            line.total AS total, vat
        {sql} ORDER BY number, position LIMIT {}",
        MOST_ROWS_IN_FILE + 1
    );
    let rows: Vec<FileRow> = db.all(&sql, &values).await?;
    if rows.len() > MOST_ROWS_IN_FILE {
        return Err(Error::conflict(t::too_many_lines_for_file(MOST_ROWS_IN_FILE)));
    }
    let header = [
        "Claim",
        "Status",
        "Employee ID",
        "Name",
        "Date",
        "Category",
        "Description",
        "Cost Center",
        "Amount",
        "VAT",
        "Currency",
    ];
    let mut csv = spreadsheet::Writer::new(out, &header)?;
    for it in rows {
        let [total, vat] =
            [it.total, it.vat.iter().map(|part| part.vat).sum()].map(|minor| it.currency.amount(minor).to_string());
        csv.row(&[
            &it.claim,
            &it.status,
            &it.employee_id,
            &it.name,
            &it.date,
            &it.category,
            &it.description,
            &it.cost_center,
            &total,
            &vat,
            it.currency.code(),
        ])?;
    }
    Ok(csv.finish()?)
}
