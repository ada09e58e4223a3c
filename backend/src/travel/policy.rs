//! The travel policy in force: the settings', with what an admin has saved for the parts that the settings file lacks.

use std::{borrow::Cow, collections::BTreeMap};

use portal_config::{
    Settings,
    travel::{ByCurrency, Policy, Steps},
};
use portal_model::Step;
use serde::{Deserialize, Serialize};

use crate::{
    db::{Json, Reader},
    params,
    portal::Operation,
};

/// The database stores this type, so a field may be added and never changed.
#[derive(Serialize, Deserialize)]
pub struct Edited {
    pub categories: Vec<String>,
    pub late_after_days: u16,
    pub receipt_above: ByCurrency,
    pub limits: BTreeMap<String, ByCurrency>,
    pub trip_steps: Vec<Step>,
    pub claim_steps: Vec<Step>,
}

impl Edited {
    pub fn of(policy: &Policy) -> Self {
        let Policy { categories, late_after_days, receipt_above, limits, steps, .. } = policy.clone();
        Self { categories, late_after_days, receipt_above, limits, trip_steps: steps.trip, claim_steps: steps.claim }
    }
}

pub async fn in_force<'a>(db: &Reader, settings: &'a Settings) -> anyhow::Result<Cow<'a, Policy>> {
    let Some(Json(edited)) = db.optional::<Json<Edited>>("SELECT edited FROM travel_policy", &[]).await? else {
        return Ok(Cow::Borrowed(&settings.travel));
    };
    let Edited { categories, late_after_days, receipt_above, limits, trip_steps: trip, claim_steps: claim } = edited;
    let base = settings.travel.clone();
    fn unless_in_file<T>(settings: &Settings, key: &str, in_file: T, edited: T) -> T {
        if settings.travel_in_file.iter().any(|it| it == key) { in_file } else { edited }
    }
    Ok(Cow::Owned(Policy {
        categories: unless_in_file(settings, "categories", base.categories, categories),
        late_after_days: unless_in_file(settings, "late_after_days", base.late_after_days, late_after_days),
        receipt_above: unless_in_file(settings, "receipt_above", base.receipt_above, receipt_above),
        limits: unless_in_file(settings, "limits", base.limits, limits),
        steps: unless_in_file(settings, "steps", base.steps.clone(), Steps { trip, claim, ..base.steps }),
        ..base
    }))
}

pub async fn save(op: &Operation<'_>, edited: &Edited) -> anyhow::Result<()> {
    op.execute("DELETE FROM travel_policy", &[]).await?;
    op.execute("INSERT INTO travel_policy (edited) VALUES ($1)", &params![Json(edited)]).await?;
    op.audit("travel_policy.save", "").await
}
