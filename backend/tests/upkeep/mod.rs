//! A portal that runs itself: the inbox, feeds, the status page, administration and privacy.

mod administration;
mod erasure;
mod fetching;
mod inbox;
mod records;
mod stage;
mod year;
