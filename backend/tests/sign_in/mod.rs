//! Sign-in through the wire, against a mock OpenID provider on loopback.

pub mod actors;

mod admin_page;
mod answer_pages;
mod clients;
mod codes;
mod consent;
mod discovery;
mod doctor;
mod finance_pages;
mod hosts;
mod identity;
mod languages;
mod leavers;
mod provider_check;
mod provider_faults;
mod records;
mod screens;
mod tokens;
mod web_session;
mod wording;
