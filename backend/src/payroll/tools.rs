use chrono::NaiveDate;
use mcp_app_kit::prelude::*;
use portal_frontend::views::{PayChange, Payroll, Payslip};
use portal_model::RunKind;

use super::view::{Detail, History, Span, summary};
use crate::{
    documents,
    paging::Page,
    portal::{ByEmployee, Call, Portal},
};

const HISTORY_PAGE: usize = 12;
const YEARS_SHOWN: usize = 8;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let payroll = "Shows the user's latest payslip, year-to-date totals, pay history, tax forms and next pay day. \
        Call it for any general question about their pay.";
    let payslip =
        "Shows one of the user's payslips with every line, and offers it as a download. The latest by default.";
    let change = "Call this when the user asks why their pay is different. Lists each line that differs from the \
        payslip before, and its effect on net pay. The data holds no reasons, so do not offer any.";
    app.widget(
        Tool::read("get_payroll", payroll, Everyone).title("Payroll").status("Opening your pay…", "Your pay"),
        get_payroll,
    )
    .widget(Tool::read("get_payslip", payslip, Everyone).title("Payslip"), get_payslip)
    .widget(
        Tool::read("explain_pay_change", change, Everyone).status("Comparing payslips…", "Compared"),
        explain_pay_change,
    )
}

#[derive(Deserialize, JsonSchema)]
struct Year {
    /// The calendar year in which the tax year starts. That of the latest payslip by default.
    #[schemars(range(min = 1900, max = 2200))]
    year: Option<i32>,
    /// Of that year's payslips.
    page: Option<Page>,
}

async fn get_payroll(call: Call, chosen: Year) -> Result<Payroll> {
    let payroll = payroll(&call, chosen).await?;
    call.state.read_log.record(&call.actor(), "pay.read_year", &payroll.year.to_string()).await?;
    Ok(payroll)
}

async fn payroll(call: &Call, Year { year, page }: Year) -> Result<Payroll> {
    let db = &call.state.db.reader()?;
    let settings = &call.state.settings;
    let today = call.today();
    let history = History::load(db, &call.employee(), year.map_or(Span::Latest, |_| Span::All)).await?;
    let forms_until = year.unwrap_or(i32::MAX);
    let years: Vec<_> = history.years().take(YEARS_SHOWN).collect();
    let year = year.or(years.first().copied()).unwrap_or_else(|| history.year_on(today));
    let latest = history.latest(|payslip| history.year_of(payslip) == year);
    let in_year = history.newest_first().filter(|payslip| history.year_of(payslip) == year);
    let (summaries, paging) = page.unwrap_or_default().cut(HISTORY_PAGE, in_year.map(summary));
    let day_after_pay = history.newest_first().next().and_then(|payslip| payslip.pay_date.succ_opt());
    Ok(Payroll {
        payslip: latest.map(|payslip| history.payslip(payslip, Detail::Brief)).transpose()?,
        year,
        years,
        next_pay_day: history
            .pay_days()
            .or(settings.pay_days.clone())
            .and_then(|days| days.first_on_or_after(today.max(day_after_pay.unwrap_or(today)))),
        months: latest.map(|payslip| history.months(payslip)).unwrap_or_default(),
        history: summaries,
        paging,
        tax_forms: documents::store::tax_forms(db, &call.employee(), forms_until).await?,
    })
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    pay_date: Option<NaiveDate>,
    /// From an earlier result. It tells apart two payslips of one date.
    #[schemars(length(max = 64))]
    id: Option<String>,
}

async fn get_payslip(call: Call, Chosen { pay_date, id }: Chosen) -> Result<Payslip> {
    let span = if id.is_none() && pay_date.is_none() { Span::Latest } else { Span::All };
    let history = History::load(&call.state.db, &call.employee(), span).await?;
    let payslip = history.payslip(history.find(id.as_deref(), pay_date)?, Detail::Whole)?;
    call.state.read_log.record(&call.actor(), "pay.read_payslip", &payslip.id).await?;
    Ok(payslip)
}

async fn explain_pay_change(call: Call, Chosen { pay_date, id }: Chosen) -> Result<PayChange> {
    let history = History::load(&call.state.db, &call.employee(), Span::All).await?;
    let usual =
        history.latest(|payslip| payslip.run_kind == RunKind::Regular).filter(|_| id.is_none() && pay_date.is_none());
    let current = usual.map_or_else(|| history.find(id.as_deref(), pay_date), Ok)?;
    let change = history.change(current)?;
    call.state.read_log.record(&call.actor(), "pay.read_change", &change.current.id).await?;
    Ok(change)
}
