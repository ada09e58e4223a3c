use chrono::NaiveDate;
use mcp_app_kit::prelude::*;
use portal_config::Settings;
use portal_frontend::views::{PayChange, Payroll, Payslip};
use portal_model::{Contact, Matter, RunKind};

use super::{
    explanation,
    view::{Detail, History, Span, summary},
};
use crate::{
    contacts::Contacts,
    documents,
    paging::Page,
    portal::{ByEmployee, Call, Portal},
};

const HISTORY_PAGE: usize = 12;

pub fn tools(app: App<Portal>, settings: &Settings) -> App<Portal> {
    let payroll = "Shows the user's latest payslip, year-to-date totals, pay history, tax forms and next pay day. \
        Call it for any general question about their pay.";
    let payslip =
        "Shows one of the user's payslips with every line, and offers it as a download. The latest by default.";
    let change = "Call this when the user asks why their pay is different. Lists each line that differs from the \
        regular payslip before, its effect on net pay, and any extra payment. The data holds no reasons, so do not offer any.";
    let reading = |name, about| {
        let tool = Tool::read(name, about, Everyone);
        if settings.keeps_pay_from_model { tool.confidential() } else { tool }
    };
    app.widget(reading("get_payroll", payroll).title("Payroll").status("Opening your pay…", "Your pay"), get_payroll)
        .widget(reading("get_payslip", payslip).title("Payslip"), get_payslip)
        .widget(reading("explain_pay_change", change).status("Comparing payslips…", "Compared"), explain_pay_change)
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
    let history = History::load(db, &call.employee(), year.map_or(Span::Latest, |_| Span::All), today).await?;
    let forms_until = year.unwrap_or(i32::MAX);
    let years: Vec<_> = history.years().collect();
    let year = year.or(years.first().copied()).unwrap_or_else(|| history.year_on(today));
    let latest = history.latest(|payslip| history.year_of(payslip) == year);
    let in_year = history.newest_first().filter(|payslip| history.year_of(payslip) == year);
    let (summaries, paging) = page.unwrap_or_default().cut(HISTORY_PAGE, in_year);
    // A page is in no transcript, so it has room for every line.
    let detail = if call.caller.is_on_web_page { Detail::Whole } else { Detail::Brief };
    let (tax_forms, has_more_tax_forms) = documents::store::latest_tax_forms(db, &call.employee(), forms_until).await?;
    Ok(Payroll {
        payslip: latest.map(|payslip| history.payslip(payslip, detail)).transpose()?,
        year,
        years,
        has_split_years: history.has_split_years(),
        next_pay_day: history.next_pay_day(db, settings.pay_days.as_ref()).await?,
        months: latest.map(|payslip| history.months(payslip)).unwrap_or_default(),
        history: summaries.into_iter().map(summary).collect::<anyhow::Result<_>>()?,
        paging,
        tax_forms,
        has_more_tax_forms,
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
    let history = History::load(&call.state.db, &call.employee(), span, call.today()).await?;
    let stored = history.find(id.as_deref(), pay_date)?;
    let before = explanation::regular_before(&history, stored).filter(|_| stored.run_kind == RunKind::Regular);
    let net_change = before.map(|before| stored.currency.amount(stored.net - before.net));
    let payslip = Payslip { net_change, ask: whom_to_ask(&call).await?, ..history.payslip(stored, Detail::Whole)? };
    call.state.read_log.record(&call.actor(), "pay.read_payslip", &payslip.id).await?;
    Ok(payslip)
}

async fn explain_pay_change(call: Call, Chosen { pay_date, id }: Chosen) -> Result<PayChange> {
    let history = History::load(&call.state.db, &call.employee(), Span::All, call.today()).await?;
    let usual = explanation::latest_to_explain(&history).filter(|_| id.is_none() && pay_date.is_none());
    let current = usual.map_or_else(|| history.find(id.as_deref(), pay_date), Ok)?;
    let change = explanation::of(&call.state.db, &call.employee(), &history, current).await?;
    call.state.read_log.record(&call.actor(), "pay.read_change", &change.current.id).await?;
    Ok(PayChange { ask: whom_to_ask(&call).await?, ..change })
}

async fn whom_to_ask(call: &Call) -> anyhow::Result<Option<Contact>> {
    Ok(Contacts::of(&call.state.db, &call.state.settings, &call.employee()).await?.about(Matter::PayrollQuery))
}
