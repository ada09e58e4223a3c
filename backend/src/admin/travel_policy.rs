//! Turns the travel policy into a form's fields, and back.

use std::collections::{BTreeMap, BTreeSet};

use mcp_app_kit::prelude::*;
use portal_config::travel::{ByCurrency, Policy};
use portal_frontend::{pages::PolicyForm, words as t};
use portal_model::{Currency, MILEAGE, Money, PER_DIEM, Step};

use super::{ADMIN, ForPage, begin};
use crate::{
    db::Reader,
    portal::{Call, Portal},
    spelling,
    travel::policy::{self, Edited},
};

const MOST_CATEGORIES: usize = 20;
const LONGEST_CATEGORY: usize = 30;
const MOST_DAYS: u16 = 3650;

type Values = BTreeMap<String, String>;

pub fn tools(app: App<Portal>) -> App<Portal> {
    app.tool(Tool::read("get_travel_policy", "Shows the travel policy.", AnyRole(ADMIN)).for_own_pages(), get)
        .tool(Tool::write("save_travel_policy", "Changes the travel policy.", AnyRole(ADMIN)).for_own_pages(), save)
}

fn values_of(policy: &Policy) -> Values {
    let mut values = Values::from([("late".into(), policy.late_after_days.to_string())]);
    values.extend(policy.categories.iter().map(|it| (format!("category {it}"), "yes".into())));
    let limits = policy.limits.iter().map(|(category, amounts)| (format!("limit {category}"), amounts));
    for (name, amounts) in limits.chain([("receipt".into(), &policy.receipt_above)]) {
        values.extend(amounts.iter().map(|(currency, amount)| (format!("{name} {currency}"), amount.to_string())));
    }
    for (request, steps) in [("trip", &policy.steps.trip), ("claim", &policy.steps.claim)] {
        values.extend((1..).zip(steps).map(|(number, step)| (format!("{request} {number}"), step.to_string())));
    }
    values
}

async fn form(call: &Call, db: &Reader) -> anyhow::Result<PolicyForm> {
    let settings = &call.state.settings;
    let policy = policy::in_force(db, settings).await?;
    let mut categories = policy.categories.clone();
    categories.extend(settings.travel.categories.iter().filter(|it| !policy.categories.contains(it)).cloned());
    let sql = "SELECT DISTINCT currency, country FROM employees WHERE standing = 'active'";
    let of_staff = db.all::<(Option<Currency>, Option<String>)>(sql, &[]).await?.into_iter();
    let of_staff = of_staff.filter_map(|(own, country)| own.or_else(|| Currency::of_country(&country?)));
    let of_policy = policy.limits.values().chain([&policy.receipt_above]).flat_map(|it| it.keys().copied());
    let currencies: BTreeSet<_> = of_staff.chain(of_policy).chain([policy.currency]).map(|it| it.to_string()).collect();
    let values = values_of(&policy);
    let may_have_limit = |it: &&String| policy.limits.contains_key(*it) || ![MILEAGE, PER_DIEM].contains(&it.as_str());
    Ok(PolicyForm {
        revision: spelling::revision_of(serde_json::to_vec(&values)?),
        limited: categories.iter().filter(may_have_limit).cloned().collect(),
        categories,
        currencies: currencies.into_iter().collect(),
        set_by_it: settings.travel_in_file.clone(),
        values,
    })
}

async fn get(call: Call, _: NoInput) -> Result<ForPage<PolicyForm>> {
    Ok(ForPage { content: form(&call, &call.state.db).await? })
}

#[derive(Deserialize, JsonSchema)]
struct Typed {
    revision: i64,
    values: Values,
}

async fn save(call: Call, Typed { revision, values }: Typed) -> Result<ForPage<()>> {
    let op = begin(&call).await?;
    let form = form(&call, &op).await?;
    if form.revision != revision {
        return Err(Error::conflict(t::travel_policy_has_changed()));
    }
    let is_open = |part: &str| form.set_by_it.iter().all(|it| it != part);
    let mut edited = Edited::of(&*policy::in_force(&op, op.settings).await?);
    if is_open("steps") {
        (edited.trip_steps, edited.claim_steps) = (steps(&values, "trip")?, steps(&values, "claim")?);
    }
    if is_open("categories") {
        edited.categories = categories(&form, &values)?;
    }
    if is_open("limits") {
        let of = |category: &String| Ok((category.clone(), amounts(&form, &values, &format!("limit {category}"))?));
        edited.limits = form.limited.iter().map(of).collect::<Result<_>>()?;
        edited.limits.retain(|category, amounts| !amounts.is_empty() && edited.categories.contains(category));
    }
    if is_open("receipt_above") {
        edited.receipt_above = amounts(&form, &values, "receipt")?;
    }
    if is_open("late_after_days") {
        let days = values.get("late").and_then(|text| text.trim().parse().ok()).filter(|days| *days <= MOST_DAYS);
        edited.late_after_days =
            days.ok_or_else(|| Error::invalid("late", t::not_a_count_of_days(usize::from(MOST_DAYS))))?;
    }
    policy::save(&op, &edited).await?;
    Ok(ForPage { content: op.commit().await? })
}

fn steps(values: &Values, request: &str) -> Result<Vec<Step>> {
    let chosen =
        (1..=PolicyForm::MOST_STEPS).filter_map(|number| Step::named(values.get(&format!("{request} {number}"))?));
    let steps: Vec<_> = chosen.filter(|step| *step != Step::Payroll).collect();
    Some(steps).filter(|it| !it.is_empty()).ok_or_else(|| Error::invalid("", t::policy_needs_steps()))
}

fn categories(form: &PolicyForm, values: &Values) -> Result<Vec<String>> {
    let added =
        values.get("new category").map(|name| name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_"));
    let is_added = |name: &String| added.as_ref().is_some_and(|it| spelling::key(it) == spelling::key(name));
    let is_chosen = |name: &&String| values.contains_key(&format!("category {name}")) || is_added(name);
    let mut chosen: Vec<_> = form.categories.iter().filter(is_chosen).cloned().collect();
    chosen.extend(added.clone().filter(|it| !spelling::key(it).is_empty() && !form.categories.iter().any(is_added)));
    let fits =
        (1..=MOST_CATEGORIES).contains(&chosen.len()) && added.is_none_or(|it| it.chars().count() <= LONGEST_CATEGORY);
    fits.then_some(chosen).ok_or_else(|| Error::invalid("", t::policy_needs_categories(MOST_CATEGORIES)))
}

fn amounts(form: &PolicyForm, values: &Values, name: &str) -> Result<ByCurrency> {
    let typed = form
        .currencies
        .iter()
        .filter_map(|code| Some((Currency::typed(code)?, values.get(&format!("{name} {code}"))?)));
    let read = |(currency, text): (Currency, &String)| {
        let amount = text.trim().parse().ok().filter(|it| Money::exact(*it, currency).is_ok_and(|it| it.minor >= 0));
        Ok((currency, amount.ok_or_else(|| Error::invalid("", t::not_a_policy_amount(text, currency.code())))?))
    };
    typed.map(read).collect()
}
