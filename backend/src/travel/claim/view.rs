use portal_frontend::{
    Worded,
    views::{self, DetailFact, PerDiemName, Receipt, RequestDetail},
};
use portal_model::{ClaimLine, Entry, PER_DIEM};
use serde_json::{Map, Value, json};

use super::{receipts, store, total_of};
use crate::{
    paging::clip,
    payroll, people,
    requests::{DETAIL_BYTES, Showing},
    travel::rates::schemes,
};

pub async fn claim(showing: &Showing<'_>) -> anyhow::Result<views::Claim> {
    let &Showing { db, settings, record, is_own } = showing;
    let claim = store::get(db, &record.id).await?;
    let can_edit = is_own && record.status.is_editable();
    let line = |line: ClaimLine| {
        let name = Name { category: &line.entry.category, description: &line.description, place: &line.place };
        let (description, per_diem) = name.shown(showing, usize::MAX);
        views::ClaimLine {
            date: line.date,
            description,
            per_diem,
            total: total_of(record).currency.amount(line.total),
            working: (!line.working.is_empty()).then(|| line.working.words().to_string()),
            working_facts: line.working,
            entered: if can_edit { entered(&line.entry) } else { Map::new() },
            category: line.entry.category,
        }
    };
    let receipt = |it: receipts::store::Receipt| Receipt { name: showing.text(&it.name), id: it.id, line: it.line };
    let payslip_id = match claim.payslip_id {
        Some(id) if is_own && payroll::store::is_released(db, &record.employee_id, &id).await? => Some(id),
        _ => None,
    };
    let home = people::store::country_of(db, &record.employee_id).await?;
    Ok(views::Claim {
        trip_id: claim.trip_id,
        lines: store::lines(db, &record.id).await?.into_iter().map(line).collect(),
        receipts: receipts::store::of(db, &record.id).await?.into_iter().map(receipt).collect(),
        payslip_id,
        categories: if can_edit { settings.travel.categories.clone() } else { Vec::new() },
        distance_unit: schemes::mileage(settings, None, home.as_deref())?.1.unit.to_string(),
    })
}

pub async fn details(showing: &Showing<'_>) -> anyhow::Result<Vec<RequestDetail>> {
    let detail = |line: store::BriefLine| {
        let name = Name { category: &line.category, description: &line.description, place: &line.place };
        let (text, per_diem) = name.shown(showing, DETAIL_BYTES);
        let amount = Some(total_of(showing.record).currency.amount(line.total));
        RequestDetail { amount, text, fact: per_diem.map(DetailFact::PerDiem) }
    };
    Ok(store::brief_lines(showing.db, &showing.record.id).await?.into_iter().map(detail).collect())
}

/// What a line is called.
struct Name<'a> {
    category: &'a str,
    description: &'a Option<String>,
    place: &'a Option<String>,
}

impl Name<'_> {
    /// In English, and for a per diem also in parts. Each typed part is cut to `bytes`.
    fn shown(&self, showing: &Showing, bytes: usize) -> (portal_frontend::TypedText, Option<PerDiemName>) {
        let text = |typed: &Option<String>| typed.as_ref().map(|typed| showing.text(&clip(typed, bytes)));
        if self.category != PER_DIEM {
            return (text(self.description).unwrap_or_default(), None);
        }
        let name = PerDiemName { note: text(self.description), place: text(self.place) };
        (showing.text(&name.words().to_string()), Some(name))
    }
}

/// The entry's fields that the view has no field of its own for.
fn entered(entry: &Entry) -> Map<String, Value> {
    let Value::Object(mut entered) = json!(entry) else { return Map::new() };
    let is_shown_apart = |field: &str| match field {
        "description" => entry.category != PER_DIEM,
        _ => ["date", "category"].contains(&field),
    };
    entered.retain(|field, value| !value.is_null() && !is_shown_apart(field));
    entered
}
