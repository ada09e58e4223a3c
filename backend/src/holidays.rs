//! The days that one person has off: their region's public holidays, as the company has amended them.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use mcp_app_kit::{Error, Result};
use portal_config::holidays;
use portal_frontend::{views::Holiday, words as t};
use portal_model::{CompanyDay, DayKind};

use crate::{db::Reader, params, portal::Operation, spelling};

const MOST_COMPANY_DAYS: usize = 2000;
const LONGEST_NAME: usize = 80;

pub struct Calendar {
    pub region: Option<&'static str>,
    days: BTreeMap<NaiveDate, Holiday>,
}

/// Of a region written as `BY`, `DE-BY`, `Bayern` or `Bavaria`.
pub fn region_code(country: &str, text: &str) -> Option<&'static str> {
    let key = spelling::key(text.strip_prefix(country).and_then(|rest| rest.strip_prefix('-')).unwrap_or(text));
    holidays::regions(country).find_map(|(code, mut names)| {
        (code.eq_ignore_ascii_case(&key) || names.any(|name| spelling::key(name) == key)).then_some(code)
    })
}

pub async fn company_days(db: &Reader, from: NaiveDate, to: NaiveDate) -> anyhow::Result<Vec<CompanyDay>> {
    let sql = "SELECT day, country, region, kind, name FROM company_days WHERE day >= $1 AND day <= $2
        ORDER BY day, country, region";
    db.all(sql, &params![from, to]).await
}

impl Calendar {
    /// `company` is in the order of [`company_days`], so that the more particular of two for one day comes last.
    pub fn new(
        country: Option<&str>,
        region: Option<&str>,
        company: &[CompanyDay],
        from: NaiveDate,
        to: NaiveDate,
    ) -> Self {
        let country = country.unwrap_or_default();
        let region = region.and_then(|text| region_code(country, text));
        let mut days = BTreeMap::new();
        for it in holidays::of(country, region) {
            for &date in it.days.iter().filter(|day| (from..=to).contains(day)) {
                let german_name = it.german.map(String::from);
                days.insert(date, Holiday { date, name: it.english.into(), german_name, is_company_day: false });
            }
        }
        let is_theirs = |it: &&CompanyDay| {
            ["", country].contains(&it.country.as_str()) && ["", region.unwrap_or("")].contains(&it.region.as_str())
        };
        for it in company.iter().filter(is_theirs).filter(|it| (from..=to).contains(&it.day)) {
            let is_company_day = it.kind == DayKind::Company;
            let own = Holiday { date: it.day, name: it.name.clone(), german_name: None, is_company_day };
            match it.kind {
                DayKind::Working => _ = days.remove(&it.day),
                DayKind::Public => _ = days.insert(it.day, own),
                DayKind::Company => _ = days.entry(it.day).or_insert(own),
            }
        }
        Self { region, days }
    }

    pub fn between(&self, from: NaiveDate, to: NaiveDate) -> Vec<Holiday> {
        self.days.range(from..=to).map(|(_, it)| it.clone()).collect()
    }

    pub fn is_public_holiday(&self, day: NaiveDate) -> bool {
        self.days.get(&day).is_some_and(|it| !it.is_company_day)
    }

    /// For someone who works from Monday to Friday.
    pub fn is_working_day(&self, day: NaiveDate) -> bool {
        !is_weekend(day) && !self.days.contains_key(&day)
    }
}

pub fn is_weekend(day: NaiveDate) -> bool {
    day.weekday().number_from_monday() > 5
}

pub async fn add(op: &Operation<'_>, typed: CompanyDay) -> Result<()> {
    let CompanyDay { day, country, region, kind, name } = typed;
    let country = match country.as_str() {
        "" => "",
        text => spelling::country(text).ok_or_else(|| Error::invalid("country", t::not_a_country(text)))?,
    };
    let region = match region.as_str() {
        "" => "",
        text => region_code(country, text).ok_or_else(|| Error::invalid("region", t::not_a_region(text)))?,
    };
    if !spelling::date::YEARS.contains(&day.year()) {
        return Err(Error::invalid("day", t::not_a_date(day.to_string())));
    }
    if !(1..=LONGEST_NAME).contains(&name.trim().chars().count()) {
        return Err(Error::invalid("name", t::name_the_day(LONGEST_NAME)));
    }
    if op.one::<usize>("SELECT COUNT(*) FROM company_days", &[]).await? >= MOST_COMPANY_DAYS {
        return Err(Error::conflict(t::too_many_company_days(MOST_COMPANY_DAYS)));
    }
    let sql = "INSERT INTO company_days (day, country, region, kind, name) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (day, country, region) DO UPDATE SET kind = $4, name = $5";
    op.execute(sql, &params![day, country, region, kind, name.trim()]).await?;
    Ok(op.audit("holiday.add", format!("{day} {country} {region}").trim()).await?)
}

pub async fn remove(op: &Operation<'_>, day: NaiveDate, country: &str, region: &str) -> anyhow::Result<()> {
    let sql = "DELETE FROM company_days WHERE day = $1 AND country = $2 AND region = $3";
    op.execute(sql, &params![day, country, region]).await?;
    op.audit("holiday.remove", format!("{day} {country} {region}").trim()).await
}
