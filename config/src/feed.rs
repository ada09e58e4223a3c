//! A report that the portal fetches. `defaults.toml` explains each field.

use anyhow::ensure;
use serde::Deserialize;

use crate::{Secret, settings::is_private};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Feed {
    /// Some vendors put a key in it.
    pub url: Secret,
    pub user: Option<Secret>,
    pub password: Option<Secret>,
    pub token: Option<Secret>,
    pub accept: String,
    pub every_minutes: u16,
    pub timeout_seconds: u16,
}

impl Default for Feed {
    fn default() -> Self {
        let (url, user, password, token) = Default::default();
        let accept = "application/json".into();
        Self { url, user, password, token, accept, every_minutes: 24 * 60, timeout_seconds: 300 }
    }
}

impl Feed {
    pub(crate) fn check(&self, name: &str) -> anyhow::Result<()> {
        let is_fit = self.url.expose().parse().is_ok_and(|url| is_private(&url));
        ensure!(is_fit, "feeds.{name}.url must be https or on localhost");
        let has_basic = self.user.is_some() || self.password.is_some();
        ensure!(
            !has_basic || self.token.is_none(),
            "feeds.{name} takes a user and a password, or a token, but not both"
        );
        ensure!(self.password.is_none() || self.user.is_some(), "feeds.{name} has a password, but no user");
        ensure!(self.every_minutes >= 5, "feeds.{name}.every_minutes must be at least 5");
        ensure!((1..=600).contains(&self.timeout_seconds), "feeds.{name}.timeout_seconds must be from 1 to 600");
        Ok(())
    }
}
