use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{
    Amount, Contact, Currency, GROSS_ONLY_LINE, Labelled, LineKind, PayslipId, ROUNDING_LINE, UNLISTED_LINE,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contact;
use crate::{Worded, chart, spelling, words as t};

/// One payslip, with the figures of the provider's own.
#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/payslip.html")]
pub struct Payslip {
    pub id: PayslipId,
    pub pay_date: NaiveDate,
    pub period_start: Option<NaiveDate>,
    pub period_end: Option<NaiveDate>,
    pub is_off_cycle: bool,
    /// It is released, and its pay date is still to come.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_upcoming: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub employer: Option<String>,
    /// Hours, rates and tax codes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Labelled>,
    pub currency: Currency,
    pub net: Amount,
    pub gross: Amount,
    pub taxes: Amount,
    pub deductions: Amount,
    /// Counted in gross pay, but not paid out.
    pub non_cash: Amount,
    pub reimbursed: Amount,
    /// What reached the bank. More than `net` when reimbursements come on top of it.
    pub paid: Amount,
    pub lines: Vec<PayLine>,
    pub year_to_date: YearToDate,
    /// Against the regular payslip before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub net_change: Option<Amount>,
    /// Whom to ask about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<Contact>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PayLine {
    pub kind: LineKind,
    pub description: String,
    /// Taxes and deductions are positive when they reduce pay.
    pub amount: Amount,
    pub year_to_date: Amount,
    /// It stands for several small lines of its kind.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_merged: bool,
    /// The lines that it stands for were all on earlier payslips only.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_ended: bool,
    /// Payroll's own words for what it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

impl Worded for PayLine {
    fn words(&self) -> Phrase {
        match (self.is_merged, self.has_ended) {
            (true, true) => t::earlier_lines(),
            (true, false) => t::other_lines(),
            (false, _) => line_name(&self.description),
        }
    }
}

/// The provider names every line but those that the portal adds.
pub(crate) fn line_name(description: &str) -> Phrase {
    match description {
        GROSS_ONLY_LINE => t::gross_pay(),
        UNLISTED_LINE => t::not_itemised(),
        ROUNDING_LINE => t::rounding(),
        _ => Phrase::verbatim(description),
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct YearToDate {
    /// The tax year, as in 2027 or 2026/27.
    pub year: String,
    pub gross: Amount,
    pub taxes: Amount,
    pub deductions: Amount,
    pub net: Amount,
    /// The portal's payslips do not account for the whole year, so the true figures may differ.
    pub is_partial: bool,
}

pub(crate) struct Share {
    pub label: Phrase,
    pub class: &'static str,
    pub amount: Amount,
    pub span: chart::Span,
}

impl Payslip {
    pub fn heading(&self) -> Phrase {
        let day = spelling::date(self.pay_date);
        if self.is_upcoming { t::to_be_paid_on(day) } else { t::paid_on(day) }
    }

    fn query_link(&self) -> Option<Phrase> {
        let change = self.net_change.map(|it| t::query_change(spelling::change(it, self.currency)));
        contact::pay_query(self.ask.as_ref()?, self.pay_date, spelling::money(self.net, self.currency), change)
    }

    /// Where gross pay went.
    pub(crate) fn shares(&self) -> Vec<Share> {
        let all = [
            (t::net_pay(), "net", self.net),
            (t::taxes(), "tax", self.taxes),
            (t::deductions(), "deduction", self.deductions),
            (t::non_cash(), "non-cash", self.non_cash),
        ];
        let spans = chart::stacked(&all.each_ref().map(|(.., amount)| *amount));
        let shares = all.into_iter().zip(spans);
        let shares = shares.map(|((label, class, amount), span)| Share { label, class, amount, span });
        shares.filter(|share| !share.amount.is_zero()).collect()
    }

    pub(crate) fn origin_of_net(&self) -> Phrase {
        let [gross, reimbursed] = [self.gross, self.reimbursed].map(|amount| spelling::money(amount, self.currency));
        match () {
            () if self.paid != self.net => t::net_plus_reimbursed(gross, reimbursed),
            () if !self.reimbursed.is_zero() => t::net_with_reimbursed(gross, reimbursed),
            () => t::net_from_gross(gross),
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = (LineKind, &[PayLine])> {
        self.lines.chunk_by(|one, next| one.kind == next.kind).map(|lines| (lines[0].kind, lines))
    }
}

impl View for Payslip {
    const NAME: &str = "payslip";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/payslip.json"))
    }

    fn text(&self) -> String {
        let money = |amount: Amount| spelling::money(amount, self.currency);
        let total = &self.year_to_date;
        let on_top = (self.paid != self.net).then(|| format!(" {} was reimbursed on top.", money(self.reimbursed)));
        format!(
            "{} {} {}: {}, from {} gross, with {} in taxes and {} in deductions.{} Net for {} to date: {}{}.{}",
            if self.is_off_cycle { "Extra payment, net," } else { "Net pay" },
            if self.is_upcoming { "to be paid on" } else { "on" },
            spelling::date(self.pay_date),
            money(self.net),
            money(self.gross),
            money(self.taxes),
            money(self.deductions),
            on_top.unwrap_or_default(),
            total.year,
            money(total.net),
            if total.is_partial { " (partial: earlier payslips may be missing)" } else { "" },
            self.ask.as_ref().map(|it| format!(" {}.", contact::in_text(it))).unwrap_or_default(),
        )
    }
}
