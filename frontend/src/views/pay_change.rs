use askama::Template;
use mcp_app_kit::View;
use portal_model::{Amount, Currency, LineKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{PayslipSummary, line_name};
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
    pub previous: PayslipSummary,
    /// Largest first. Their effects add up exactly to `net_change`. The payroll data does not say why a line changed.
    pub changes: Vec<LineChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LineChange {
    pub kind: LineKind,
    pub description: String,
    pub before: Amount,
    pub after: Amount,
    /// What the change did to net pay.
    pub effect: Amount,
}

impl PayChange {
    const CHANGES_IN_BRIEF: usize = 5;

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
        let mut text = format!(
            "Net pay was {} on {} and {} on {}: a change of {}.",
            money(previous.net),
            spelling::date(previous.pay_date),
            money(current.net),
            spelling::date(current.pay_date),
            spelling::change(self.net_change, self.currency),
        );
        for LineChange { description, before, after, effect, .. } in self.changes.iter().take(Self::CHANGES_IN_BRIEF) {
            let effect = spelling::change(effect, self.currency);
            text += &format!(" {description}: {} to {} ({effect}).", money(*before), money(*after));
        }
        if self.changes.len() > Self::CHANGES_IN_BRIEF {
            text += &format!(" {} smaller lines changed too.", self.changes.len() - Self::CHANGES_IN_BRIEF);
        }
        text + if self.changes.is_empty() { " No line changed." } else { " Payroll can say why." }
    }
}
