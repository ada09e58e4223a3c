use std::str::FromStr;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use jiff::{Timestamp, tz};

/// Says which day it is in one place. The zones' rules are built in, so a bare container needs no files for them.
#[derive(Clone, Debug)]
pub struct TimeZone(tz::TimeZone);

impl FromStr for TimeZone {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let zone = tz::TimeZone::get(name.trim()).ok().filter(|zone| !zone.is_unknown());
        zone.map(Self).ok_or_else(|| "it is no IANA time zone, such as Europe/Berlin".into())
    }
}

impl TimeZone {
    pub fn of_this_machine() -> Self {
        Self(tz::TimeZone::try_system().unwrap_or(tz::TimeZone::UTC))
    }

    pub fn name(&self) -> Option<&str> {
        self.0.iana_name()
    }

    /// A person's own zone if they have one, or else this one.
    pub fn or_own(&self, own: Option<&str>) -> Self {
        own.and_then(|name| name.parse().ok()).unwrap_or_else(|| self.clone())
    }

    pub fn date_at(&self, moment: DateTime<Utc>) -> NaiveDate {
        self.time_at(moment).date()
    }

    pub fn time_at(&self, moment: DateTime<Utc>) -> NaiveDateTime {
        let offset = self.0.to_offset(Timestamp::from_second(moment.timestamp()).unwrap_or(Timestamp::MAX));
        (moment + TimeDelta::seconds(offset.seconds().into())).naive_utc()
    }

    pub fn start_of(&self, date: NaiveDate) -> DateTime<Utc> {
        let midnight = date.and_time(NaiveTime::MIN).and_utc();
        let local = tz::Offset::UTC.to_datetime(Timestamp::from_second(midnight.timestamp()).unwrap_or(Timestamp::MAX));
        let start = self.0.to_timestamp(local).ok();
        start.and_then(|start| DateTime::from_timestamp(start.as_second(), 0)).unwrap_or(midnight)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_day_starts_exactly_when_the_date_changes() {
        // Clocks in Santiago and Beirut change at midnight.
        let zones = vec!["America/Chicago", "America/Santiago", "Asia/Beirut", "Asia/Kathmandu", "Pacific/Kiritimati"];
        let config = ProptestConfig {
            cases: 4000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        };
        proptest!(config, |(name in select(zones), days in 20_000..20_800i64)| {
            let zone: TimeZone = name.parse().unwrap();
            let date = NaiveDate::default() + TimeDelta::days(days);
            let start = zone.start_of(date);
            prop_assert_eq!(zone.date_at(start), date);
            prop_assert!(zone.date_at(start - TimeDelta::seconds(1)) < date);
        });
    }
}
