//! The travel policy. `travel.toml` explains each field.

use std::collections::BTreeMap;

use anyhow::ensure;
use portal_model::{Currency, Step};
use rust_decimal::Decimal;
use serde::Deserialize;

pub type ByCurrency = BTreeMap<Currency, Decimal>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    pub scheme: String,
    pub mileage_scheme: String,
    pub currency: Currency,
    pub categories: Vec<String>,
    pub late_after_days: u16,
    pub receipt_above: ByCurrency,
    pub limits: BTreeMap<String, ByCurrency>,
    pub steps: Steps,
    pub opening_distance: BTreeMap<String, BTreeMap<String, Decimal>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Steps {
    pub trip: Vec<Step>,
    pub claim: Vec<Step>,
    pub profile_change: Vec<Step>,
}

impl Policy {
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        let Steps { trip, claim, profile_change } = &self.steps;
        ensure!(
            [trip, claim, profile_change].iter().all(|steps| !steps.is_empty()),
            "each of travel.steps needs a step"
        );
        let names_payroll = [trip, claim, profile_change].iter().any(|steps| steps.contains(&Step::Payroll));
        ensure!(!names_payroll, "a step in travel.steps is manager, finance or admin");
        let is_known = |category: &&String| self.categories.contains(category) || *category == "meals";
        match self.limits.keys().find(|category| !is_known(category)) {
            Some(category) => anyhow::bail!("travel.limits names {category}, which is not in travel.categories"),
            None => Ok(()),
        }
    }
}
