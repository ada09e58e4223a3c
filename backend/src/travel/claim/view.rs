use portal_config::rates::MileageScheme;
use portal_frontend::{
    TypedText, Worded,
    views::{self, DetailFact, PerDiemName, Receipt, RequestDetail},
};
use portal_model::{ClaimLine, Entry, PER_DIEM, Status};
use serde_json::{Map, Value, json};

use super::{receipts, store, total_of};
use crate::{
    paging::clip,
    payroll,
    requests::{DETAIL_BYTES, Showing},
    travel::{policy, rates::mileage, traveller},
};

const ATTENDEES_BYTES: usize = 500;

pub async fn claim(showing: &Showing<'_>) -> anyhow::Result<views::Claim> {
    let &Showing { db, settings, record, is_own } = showing;
    // At once, so that PostgreSQL's round trips overlap.
    let (claim, lines, receipts, traveller) = tokio::try_join!(
        store::get(db, &record.id),
        store::lines(db, &record.id),
        receipts::store::of(db, &record.id),
        traveller(db, settings, &record.employee_id),
    )?;
    let can_edit = is_own && record.status.is_editable();
    let currency = total_of(record).currency;
    let line = |line: ClaimLine| {
        let name = Name { category: &line.entry.category, description: &line.description, place: &line.place };
        let (description, per_diem) = name.shown(showing, usize::MAX);
        views::ClaimLine {
            date: line.date,
            description,
            per_diem,
            total: currency.amount(line.total),
            awaits_rate: line.awaited_rate().is_some(),
            vat: Some(line.vat.iter().map(|part| part.vat).sum())
                .filter(|_| !line.vat.is_empty())
                .map(|vat| currency.amount(vat)),
            cost_center: line.entry.cost_center.as_deref().map(|typed| showing.text(typed)),
            attendees: line
                .entry
                .attendees
                .as_ref()
                .filter(|it| !it.is_empty())
                .map(|names| showing.text(&clip(&names.join(", "), ATTENDEES_BYTES))),
            reduced: line.reduction.as_ref().map(|it| views::Reduced {
                claimed: currency.amount(it.claimed),
                reason: TypedText::new(&it.reason, false),
            }),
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
    let usual = mileage::terms_of(settings, None, &traveller)?;
    let is_other_choice = |(id, it): &(&String, &MileageScheme)| {
        can_edit
            && **id != usual.scheme
            && it.country.is_some()
            && it.country == usual.country
            && id.starts_with(&usual.scheme)
    };
    Ok(views::Claim {
        batch: claim.batch.filter(|_| record.status == Status::Exported),
        other_mileage_schemes: settings.mileage.iter().filter(is_other_choice).map(|(id, _)| id.clone()).collect(),
        trip_id: claim.trip_id,
        lines: lines.into_iter().map(line).collect(),
        receipts: receipts.into_iter().map(receipt).collect(),
        payslip_id,
        categories: if can_edit { policy::in_force(db, settings).await?.categories.clone() } else { Vec::new() },
        distance_unit: usual.unit.to_string(),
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
    fn shown(&self, showing: &Showing, bytes: usize) -> (TypedText, Option<PerDiemName>) {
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
