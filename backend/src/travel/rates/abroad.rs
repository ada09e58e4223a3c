//! The rate of one day abroad, from the German or the American table.

use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_config::rates::{Abroad, ForeignTable, Tier};
use portal_frontend::{spelling::date, words as t};
use portal_model::{CountryName, PER_DIEM, RatePlace};
use rust_decimal::{Decimal, prelude::ToPrimitive};

use super::{
    Unpriced,
    day_rates::{DayRate, Rates, choices},
    entered,
    localities::Locality,
    places, store,
};
use crate::{portal::support_contact, spelling};

/// What the State Department's rate for all unlisted countries is stored under.
pub const ALL_OTHERS: &str = "*";

/// Germany cuts a meal by a share of the full day's rate. The United States have a table for that.
fn tier(abroad: &Abroad, full_day: Decimal, part_day: Option<Decimal>) -> Tier {
    let percent = |share: i64| full_day * Decimal::new(share, 2);
    let listed =
        full_day.to_usize().filter(|_| full_day.is_integer()).and_then(|it| abroad.meals.get(it.checked_sub(1)?));
    let [breakfast, lunch, dinner] = match abroad.table {
        ForeignTable::Bmf => [20, 40, 40].map(percent),
        ForeignTable::State => listed.map_or_else(|| [15, 25, 40].map(percent), |meals| meals.map(Decimal::from)),
    };
    let floor = full_day - breakfast - lunch - dinner;
    Tier { full_day, part_day: part_day.unwrap_or(percent(75)), breakfast, lunch, dinner, floor }
}

impl Rates<'_> {
    /// With no `destination`, the country's general rate.
    pub async fn abroad(
        &self,
        abroad: &Abroad,
        country: &str,
        destination: &str,
        day: NaiveDate,
    ) -> Result<DayRate, Unpriced> {
        let listed_in = async |code| store::localities(self.db, abroad.table.name(), code, day).await;
        let name_of = |code: &str, general: Option<&Locality>| CountryName {
            english: spelling::country_name(code),
            german: general.filter(|_| abroad.table == ForeignTable::Bmf).map(|it| it.name.clone()),
        };
        let Some(mut listed) = listed_in(country).await? else {
            let entered = entered::on(self.db, PER_DIEM, self.id, Some(country), day).await?;
            let entered = entered.ok_or_else(|| self.no_rate(Some(country), day))?;
            let place = RatePlace::General { country: name_of(country, None) };
            let tier = Some(tier(abroad, entered.rate, entered.part_day));
            return Ok(DayRate { tier, lodging: entered.lodging, source: entered.source, place });
        };
        let stand_in =
            abroad.stand_ins.iter().find(|(_, codes)| codes.iter().any(|it| it == country)).map(|(code, _)| code);
        let stand_in = stand_in.or(abroad.unlisted.as_ref()).map_or(ALL_OTHERS, String::as_str);
        let is_unlisted = listed.places.is_empty();
        if is_unlisted {
            listed = listed_in(stand_in)
                .await?
                .filter(|it| !it.places.is_empty())
                .ok_or_else(|| self.no_rate(Some(country), day))?;
        }
        // Germany lists Hong Kong as a place in China.
        let keys = [
            places::key(destination),
            if is_unlisted { places::key(&spelling::country_name(country)) } else { String::new() },
        ];
        let own = listed.places.iter().find(|it| it.cities.iter().any(|city| keys.contains(city)));
        let general = listed.places.iter().find(|it| it.cities.is_empty());
        let (locality, place) = match (own, general, &listed.places[..]) {
            (Some(only), ..) | (None, None, [only]) if stand_in != ALL_OTHERS || !is_unlisted => {
                (only, RatePlace::Listed { name: only.name.clone() })
            }
            (_, Some(general), _) if !is_unlisted => {
                (general, RatePlace::General { country: name_of(country, Some(general)) })
            }
            (_, _, [first, ..]) if is_unlisted => {
                let rate_of = (stand_in != ALL_OTHERS).then(|| name_of(stand_in, general));
                (general.unwrap_or(first), RatePlace::StandIn { rate_of })
            }
            (.., all) => {
                return Err(Error::invalid(
                    "destination",
                    t::place_not_listed(choices(all.iter().map(|it| it.name.as_str()))),
                )
                .into());
            }
        };
        let season = locality.seasons.iter().find(|season| season.holds(day));
        let season = season.ok_or_else(|| {
            Error::nothing_yet(t::no_season(&locality.name, date(day), support_contact(self.settings)))
        })?;
        let (lodging, source) = match abroad.table {
            // Its figure for a night is a flat amount that may be paid without a receipt, and no cap.
            ForeignTable::Bmf => (None, listed.valid_from.format("BMF %Y").to_string()),
            ForeignTable::State => {
                (Some(season.lodging), listed.valid_from.format("U.S. Department of State, %Y-%m").to_string())
            }
        };
        Ok(DayRate { tier: Some(tier(abroad, season.full_day, season.part_day)), lodging, source, place })
    }
}
