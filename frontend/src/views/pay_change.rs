use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Amount, Contact, Currency, LineKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{PayslipSummary, contact, line_name};
use crate::{chart, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/pay-change.html")]
pub struct PayChange {
    /// Of the current payslip.
    #[serde(default)]
    pub id: Option<portal_model::PayslipId>,
    pub net_change: Amount,
    pub currency: Currency,
    pub current: PayslipSummary,
    /// The regular payslip before. Null where `current` is an extra payment, whose own net is `net_change`.
    pub previous: Option<PayslipSummary>,
    /// Largest first. Their effects add up exactly to `net_change`. The payroll data does not say why a line changed.
    pub changes: Vec<LineChange>,
    /// Paid apart from both payslips, on or after the earlier one's date. They are no part of `net_change`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extra_payments: Vec<PayslipSummary>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_extra_payments: Option<usize>,
    /// Paid beside net pay, and so no part of `net_change`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reimbursed_on_top: Option<Reimbursed>,
    /// The pay dates of those of the two payslips that payroll has corrected since their release.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<NaiveDate>,
    /// Whom to ask about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<Contact>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Reimbursed {
    pub before: Amount,
    pub after: Amount,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LineChange {
    pub kind: LineKind,
    pub description: String,
    pub before: Amount,
    pub after: Amount,
    /// What the change did to net pay.
    pub effect: Amount,
    /// Payroll's own words for what the line is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

impl PayChange {
    const CHANGES_IN_BRIEF: usize = 5;

    /// What else bears on the amount that reached the bank.
    fn mentions(&self) -> Vec<Phrase> {
        let extra = |it: &PayslipSummary| {
            t::extra_payment_beside(spelling::money(it.net, it.currency), spelling::date(it.pay_date))
        };
        let on_top = self
            .reimbursed_on_top
            .iter()
            .flat_map(|it| [(it.after, Some(&self.current)), (it.before, self.previous.as_ref())]);
        let reimbursed = on_top.filter(|(amount, _)| !amount.is_zero()).filter_map(|(amount, payslip)| {
            Some(t::reimbursed_beside(spelling::money(amount, self.currency), spelling::date(payslip?.pay_date)))
        });
        let corrected = self.corrected.iter().map(|day| t::payslip_was_corrected(spelling::date(day)));
        let extras = self.extra_payments.iter().map(extra).chain(self.more_extra_payments.map(t::more_extra_payments));
        extras.chain(reimbursed).chain(corrected).collect()
    }

    fn query_link(&self) -> Option<Phrase> {
        let money = |amount| spelling::money(amount, self.currency);
        let line = |it: &LineChange| t::query_line(line_name(&it.description), money(it.before), money(it.after));
        let lines = self.changes.iter().take(Self::CHANGES_IN_BRIEF).map(line);
        let changes = [t::query_change(spelling::change(self.net_change, self.currency))].into_iter().chain(lines);
        let changes = changes.filter(|_| self.previous.is_some());
        contact::pay_query(self.ask.as_ref()?, self.current.pay_date, money(self.current.net), changes)
    }

    fn bars(&self) -> Vec<chart::Span> {
        chart::waterfall(&self.changes.iter().map(|change| change.effect).collect::<Vec<_>>())
    }
}

impl View for PayChange {
    const NAME: &str = "pay-change";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/pay-change.json"))
    }

    fn text(&self) -> String {
        let money = |amount: Amount| spelling::money(amount, self.currency);
        let Self { current, previous, .. } = self;
        let (net, day) = (money(current.net), spelling::date(current.pay_date));
        let mut text = match previous {
            Some(previous) => format!(
                "Regular net pay was {} on {} and {net} on {day}: a change of {}.",
                money(previous.net),
                spelling::date(previous.pay_date),
                spelling::change(self.net_change, self.currency),
            ),
            None => format!("An extra payment of {net} net on {day}, beside regular pay."),
        };
        for LineChange { description, before, after, effect, .. } in self.changes.iter().take(Self::CHANGES_IN_BRIEF) {
            let effect = spelling::change(effect, self.currency);
            text += &match previous {
                Some(_) => format!(" {description}: {} to {} ({effect} net).", money(*before), money(*after)),
                None => format!(" {description}: {effect}."),
            };
        }
        if self.changes.len() > Self::CHANGES_IN_BRIEF {
            text += &format!(" {} smaller lines changed too.", self.changes.len() - Self::CHANGES_IN_BRIEF);
        }
        text += if self.changes.is_empty() { " No line changed." } else { " Payroll can say why." };
        text.extend(self.ask.as_ref().map(|it| format!(" {}.", contact::in_text(it))));
        self.mentions().iter().fold(text, |text, mention| format!("{text} {mention}"))
    }
}
