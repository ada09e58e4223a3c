//! The travel policy in force for one person, worded as a document of the handbook.

use chrono::NaiveDate;
use mcp_app_kit::Result;
use portal_config::Settings;
use portal_frontend::{Phrase, Worded, category, scheme_name, spelling, words as t};
use portal_model::{Audience, EmployeeId, MILEAGE, Money, PER_DIEM, Passage, Step};

use super::{index::Index, store::Policy, terms::Language};
use crate::{
    db::Reader,
    travel::{self, rates},
};

/// A document in `language`, or else one in each.
pub async fn index(
    db: &Reader,
    settings: &Settings,
    reader: &EmployeeId,
    today: NaiveDate,
    language: Option<Language>,
) -> Result<Index> {
    let sections = sections(db, settings, reader, today).await?;
    let document = |language: &str| {
        let passage = |(heading, sentences): &(Phrase, Vec<Phrase>)| Passage {
            heading: heading.text(language),
            text: Phrase::joined(sentences, " ").text(language),
            links: Vec::new(),
        };
        let policy = Policy {
            id: format!("travel-{language}"),
            name: String::new(),
            title: t::travel_policy().text(language),
            audience: Audience::default(),
            imported_on: today,
            digest: String::new(),
            text_bytes: 0,
        };
        (policy, sections.iter().map(passage).collect())
    };
    Ok(Index::new(
        Language::ALL
            .into_iter()
            .filter(|it| language.is_none_or(|only| only == *it))
            .map(Language::tag)
            .map(document)
            .collect(),
    ))
}

fn approvers(steps: &[Step]) -> Phrase {
    let words = steps.iter().map(|step| step.role().map_or_else(t::policy_your_manager, |role| role.words()));
    words.reduce(t::policy_and_then).unwrap_or_else(t::policy_your_manager)
}

async fn sections(
    db: &Reader,
    settings: &Settings,
    reader: &EmployeeId,
    today: NaiveDate,
) -> Result<Vec<(Phrase, Vec<Phrase>)>> {
    let (policy, traveller) =
        (travel::policy::in_force(db, settings).await?, travel::traveller(db, settings, reader).await?);
    let currency = traveller.currency;
    let money = |major| Some(spelling::sum(Money::rounded(major, currency)?));
    let offers = |name: &str| policy.categories.iter().any(|it| it == name);

    let mut limits: Vec<_> = policy
        .limits
        .iter()
        .filter_map(|(name, limits)| Some(t::policy_limit(category(name), money(*limits.get(&currency)?)?)))
        .collect();
    limits.push(if limits.is_empty() { t::policy_no_limits() } else { t::policy_over_limit() });
    limits.push(t::policy_categories(Phrase::joined(policy.categories.iter().map(category), ", ")));
    let receipts = policy.receipt_above.get(&currency).and_then(|above| money(*above));
    let receipts = receipts.map_or_else(t::policy_receipts_always, t::policy_receipts_above);
    let approval = t::policy_approval(approvers(&policy.steps.trip), approvers(&policy.steps.claim));
    let mut sections = vec![
        (t::policy_limits(), limits),
        (t::receipts(), vec![receipts, t::policy_missing_receipt()]),
        (t::policy_deadline(), vec![t::policy_late_after(usize::from(policy.late_after_days))]),
        (t::policy_approval_heading(), vec![approval]),
    ];
    if offers(MILEAGE) {
        let terms = rates::mileage::terms_on(db, settings, None, &traveller, today).await?;
        let per_unit = |rate| {
            Phrase::joined(
                [spelling::number(rate), Phrase::verbatim(format!("{}/{}", terms.currency, terms.unit))],
                " ",
            )
        };
        let bands = terms.rate.iter().flat_map(|it| &it.bands);
        let bands =
            bands.map(|it| t::policy_mileage_band(spelling::number(it.after), terms.unit.name(), per_unit(it.rate)));
        let rate =
            terms.rate.as_ref().map_or_else(t::policy_no_mileage_rate, |it| t::policy_mileage(per_unit(it.rate)));
        sections.push((category(MILEAGE), [rate].into_iter().chain(bands).collect()));
    }
    if let Some((id, scheme)) = rates::schemes::per_diem(settings, None, &traveller)?.filter(|_| offers(PER_DIEM)) {
        sections.push((category(PER_DIEM), vec![t::policy_per_diem(scheme_name(id, scheme.name.as_deref()))]));
    }
    Ok(sections)
}
