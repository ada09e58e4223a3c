//! The allowances that the company's people use, and that run out soon.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};
use portal_frontend::pages::Concern;
use portal_model::{EmployeeId, MILEAGE, PER_DIEM};

use crate::{
    params,
    portal::Portal,
    travel::{
        self,
        rates::{schemes, store},
    },
};

const NOTICE: Days = Days::new(60);

pub async fn ending(portal: &Portal, today: NaiveDate) -> anyhow::Result<Vec<Concern>> {
    let (db, settings) = (&portal.db, &portal.settings);
    let (policy, tables) = (travel::policy::in_force(db, settings).await?, store::tables(db).await?);
    let last_of_table = |name: &str| tables.iter().filter(|it| it.0 == name).map(|it| it.2).max();
    let mut last_days = BTreeMap::new();
    let one_of_each_country = "SELECT MIN(id) FROM employees WHERE standing = 'active' GROUP BY country";
    for id in db.all::<EmployeeId>(one_of_each_country, &[]).await? {
        let traveller = travel::traveller(db, settings, &id).await?;
        if let Some((id, scheme)) = schemes::mileage(settings, None, &traveller)? {
            last_days.insert((MILEAGE, id, None), scheme.rates.iter().map(|it| it.to).max());
        }
        if let Some((id, scheme)) = schemes::per_diem(settings, None, &traveller)? {
            let abroad = scheme.abroad.as_ref().and_then(|it| last_of_table(it.table.name()));
            let ends = [scheme.rates.iter().map(|it| it.to).max().max(last_of_table(id)), last_of_table(id), abroad];
            last_days.insert((PER_DIEM, id, scheme.name.as_ref()), ends.into_iter().flatten().min());
        }
    }
    let mut ending = Vec::new();
    for ((category, scheme, name), shipped) in last_days {
        let sql = "SELECT MAX(last_day) FROM entered_rates WHERE category = $1 AND scheme = $2";
        let last_day = shipped.max(db.one(sql, &params![category, scheme]).await?);
        let is_offered = policy.categories.iter().any(|it| it == category);
        if let Some(last_day) = last_day.filter(|last| is_offered && *last <= today + NOTICE) {
            let (category, scheme, name) = (category.into(), scheme.clone(), name.cloned());
            ending.push(Concern::RatesEnd { category, scheme, name, last_day, has_ended: last_day < today });
        }
    }
    Ok(ending)
}
