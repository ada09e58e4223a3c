//! How a person's first and last day change their standing.

use chrono::{Months, NaiveDate};
use portal_model::Standing;

use super::{Employee, store};
use crate::portal::Portal;

/// Only news from the HR system brings a leaver back: no date does.
pub fn standing_on(
    today: NaiveDate,
    before: Standing,
    starts_on: Option<NaiveDate>,
    leaves_on: Option<NaiveDate>,
) -> Standing {
    let is_past_last_day = leaves_on.is_some_and(|last| last < today);
    let ended_earlier_employment = leaves_on.is_some() && leaves_on < starts_on;
    let has_started = starts_on.is_none_or(|first| first <= today);
    let is_in_earlier_employment = ended_earlier_employment && before == Standing::Active && !is_past_last_day;
    if before == Standing::Left || (is_past_last_day && !ended_earlier_employment) {
        Standing::Left
    } else if has_started || is_in_earlier_employment {
        Standing::Active
    } else if ended_earlier_employment || before == Standing::Returning {
        Standing::Returning
    } else {
        Standing::Joining
    }
}

impl Employee {
    pub fn standing_on(&self, today: NaiveDate) -> Standing {
        standing_on(today, self.standing, self.starts_on, self.leaves_on)
    }

    /// Whether they have left, and recently enough to still get at their documents.
    pub async fn may_fetch_documents(&self, portal: &Portal, today: NaiveDate) -> anyhow::Result<bool> {
        let months = portal.settings.leaver_months;
        if months == 0 || self.standing_on(today).has_access() {
            return Ok(false);
        }
        let ended_latest_employment = |last: &NaiveDate| Some(*last) >= self.starts_on || self.starts_on > Some(today);
        let stated = self.leaves_on.filter(|last| *last <= today && ended_latest_employment(last));
        let last_day = stated.or(store::left_on(&portal.db, &self.id).await?);
        Ok(last_day.is_some_and(|last| today <= last + Months::new(months)))
    }

    /// The next day on which their standing may differ.
    pub fn next_change_after(&self, today: NaiveDate) -> Option<NaiveDate> {
        let days = [self.starts_on, self.leaves_on.and_then(|last| last.succ_opt())];
        days.into_iter().flatten().filter(|day| *day > today && self.standing != Standing::Left).min()
    }
}

#[cfg(test)]
mod tests {
    use chrono::Days;
    use proptest::{option, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    #[test]
    fn standing_changes_only_on_the_announced_days_and_nobody_outstays_their_last() {
        let day = |number| NaiveDate::default() + Days::new(number);
        let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
        proptest!(config, |(standing in select(Standing::ALL), first in option::of(0..12u64), last in option::of(0..12u64))| {
            let mut person = Employee { standing, starts_on: first.map(day), leaves_on: last.map(day), ..Default::default() };
            person.standing = person.standing_on(day(3));
            let first_seen = person.clone();
            for today in 4..15 {
                let announced = person.next_change_after(day(today - 1));
                let now = person.standing_on(day(today));
                prop_assert!(now == person.standing || announced == Some(day(today)));
                prop_assert_eq!(now, first_seen.standing_on(day(today)), "a late job gives the same result");
                let is_back = first > last && first <= Some(today);
                prop_assert!(!(now.has_access() && last.is_some_and(|last| last < today)) || is_back);
                person.standing = now;
            }
        });
    }
}
