use std::{collections::BTreeMap, convert::Infallible, fmt, path::PathBuf, str::FromStr};

use anyhow::{Context, bail, ensure};
use chrono::TimeDelta;
use portal_model::Detail;
use url::Url;

use crate::{
    Feed, Layers, PayDays, TimeZone, Webhook,
    rates::{MileageScheme, Scheme},
    travel::Policy,
};

/// Text that hides itself from `Debug`.
#[derive(Clone, Default, serde::Deserialize)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl FromStr for Secret {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self(text.into()))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("<secret>")
    }
}

#[derive(Clone, Debug)]
pub struct Oidc {
    /// As typed, because a provider's issuer must match to the letter.
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Secret,
    /// In lower case, without an @.
    pub trusted_domains: Vec<String>,
    pub asks_for_offline_access: bool,
}

/// `defaults.toml`, `travel.toml` and `rates.toml` explain each field.
#[derive(Clone, Debug)]
pub struct Settings {
    pub host: String,
    pub port: u16,
    pub frontend_host: String,
    pub frontend_port: u16,
    pub public_url: Url,
    pub frontend_url: Url,
    pub frontend_internal_url: Option<Url>,
    pub database_url: Secret,
    pub company_name: String,
    pub support_contact: Option<String>,
    pub time_zone: TimeZone,
    pub pay_days: Option<PayDays>,
    pub keeps_pay_from_model: bool,
    pub changes_without_approval: Vec<Detail>,
    pub leaver_months: u32,
    pub font_folders: Vec<PathBuf>,
    pub allowed_hosts: Vec<String>,
    pub allowed_origins: Vec<String>,
    pub frame_ancestors: Option<String>,
    pub rate_limit_per_minute: u32,
    pub single_template: bool,
    pub oidc: Option<Oidc>,
    pub oauth_redirect_uris: Vec<String>,
    pub uses_client_documents: bool,
    pub access_token_life: TimeDelta,
    pub sign_in_life: TimeDelta,
    pub web_session_life: TimeDelta,
    /// The server's URL and the sender.
    pub smtp: Option<(Secret, String)>,
    pub webhook: Option<Webhook>,
    pub json_logs: bool,
    pub log_level: String,
    pub metrics_token: Option<Secret>,
    pub inbox: Option<PathBuf>,
    /// By the name of the source that each one feeds.
    pub feeds: BTreeMap<String, Feed>,
    /// Before what an admin has changed in the browser.
    pub travel: Policy,
    /// The parts of `travel` that the settings file has, and that the browser therefore leaves alone.
    pub travel_in_file: Vec<String>,
    pub schemes: BTreeMap<String, Scheme>,
    pub mileage: BTreeMap<String, MileageScheme>,
}

impl Settings {
    pub fn new(layers: &Layers) -> anyhow::Result<Self> {
        let port = layers.required("port")?;
        let frontend_port = layers.required("frontend_port")?;
        let count = |name| layers.required::<std::num::NonZeroU16>(name).map(|count| i64::from(count.get()));
        let settings = Self {
            host: layers.required("host")?,
            port,
            frontend_host: layers.required("frontend_host")?,
            frontend_port,
            public_url: site(layers, "public_url", port)?,
            frontend_url: site(layers, "frontend_url", frontend_port)?,
            frontend_internal_url: layers.optional("frontend_internal_url")?,
            database_url: layers.optional("database_url")?.unwrap_or_else(|| Secret("sqlite://data/portal.db".into())),
            company_name: layers.required("company_name")?,
            support_contact: layers.optional("support_contact")?,
            time_zone: layers.optional("time_zone")?.unwrap_or_else(TimeZone::of_this_machine),
            pay_days: layers.optional("pay_days")?,
            keeps_pay_from_model: one_of(layers, "pay_in_chat", &["model", "widget"])? == "widget",
            changes_without_approval: changes_without_approval(layers)?,
            leaver_months: layers.required::<u8>("leaver_months")?.into(),
            font_folders: layers.list("font_folders").into_iter().map(PathBuf::from).collect(),
            allowed_hosts: layers.list("allowed_hosts"),
            allowed_origins: layers.list("allowed_origins"),
            frame_ancestors: layers.optional("frame_ancestors")?,
            rate_limit_per_minute: layers.required("rate_limit_per_minute")?,
            single_template: layers.required("single_template")?,
            oidc: oidc(layers)?,
            oauth_redirect_uris: layers.list("oauth_redirect_uris"),
            uses_client_documents: layers.required("oauth_client_documents")?,
            access_token_life: TimeDelta::minutes(count("access_token_minutes")?),
            sign_in_life: TimeDelta::days(count("sign_in_days")?),
            web_session_life: TimeDelta::hours(count("web_session_hours")?),
            smtp: layers
                .optional("smtp_url")?
                .map(|url| anyhow::Ok((url, layers.required("mail_from")?)))
                .transpose()?,
            webhook: Webhook::from_layers(layers)?,
            json_logs: one_of(layers, "log_format", &["text", "json"])? == "json",
            log_level: one_of(layers, "log_level", &["error", "warn", "info", "debug"])?,
            metrics_token: layers.optional("metrics_token")?,
            inbox: layers.optional("inbox")?,
            feeds: layers.table("feeds")?,
            travel: layers.table("travel")?,
            travel_in_file: layers.travel_in_file.clone(),
            schemes: layers.table("schemes")?,
            mileage: layers.table("mileage")?,
        };
        settings.check()?;
        Ok(settings)
    }

    fn check(&self) -> anyhow::Result<()> {
        let Policy { scheme, mileage_scheme, .. } = &self.travel;
        ensure!(self.public_url.path() == "/", "PUBLIC_URL must have no path: give the address without /mcp");
        ensure!(self.schemes.contains_key(scheme), "travel.scheme is {scheme:?}, but there is no [schemes.{scheme}]");
        ensure!(self.mileage.contains_key(mileage_scheme), "travel.mileage_scheme names no [mileage.{mileage_scheme}]");
        if let Some(origin) =
            self.allowed_origins.iter().find(|it| Url::parse(it).ok().is_none_or(|url| url.path() != "/"))
        {
            bail!("ALLOWED_ORIGINS holds {origin:?}: write each origin like https://example.com");
        }
        self.feeds.iter().try_for_each(|(name, feed)| feed.check(name))?;
        if let Some(oidc) = &self.oidc {
            ensure!(is_private(&self.public_url), "with company sign-in, PUBLIC_URL must be https or on localhost");
            ensure!(is_private(&oidc.issuer.parse()?), "OIDC_ISSUER must be https or on localhost");
        }
        self.travel.check()?;
        self.schemes.iter().try_for_each(|(name, scheme)| scheme.check(name))
    }

    /// The public URL of one of the backend's routes; `path` starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.public_url.as_str().trim_end_matches('/'))
    }
}

pub(crate) fn is_private(url: &Url) -> bool {
    url.scheme() == "https" || matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

fn site(layers: &Layers, name: &str, port: u16) -> anyhow::Result<Url> {
    let url: Url = layers.optional(name)?.unwrap_or(format!("http://localhost:{port}").parse()?);
    ensure!(["http", "https"].contains(&url.scheme()), "{} must start with http:// or https://", name.to_uppercase());
    Ok(url)
}

fn one_of(layers: &Layers, name: &str, choices: &[&str]) -> anyhow::Result<String> {
    let choice = layers.required::<String>(name)?.to_lowercase();
    ensure!(choices.contains(&choice.as_str()), "{} must be one of {}", name.to_uppercase(), choices.join(", "));
    Ok(choice)
}

fn changes_without_approval(layers: &Layers) -> anyhow::Result<Vec<Detail>> {
    let allowed =
        |name: &String| Detail::named(name).filter(|it| matches!(it, Detail::Phone | Detail::EmergencyContacts));
    let details = layers.list("changes_without_approval").iter().map(allowed).collect::<Option<_>>();
    details.context("CHANGES_WITHOUT_APPROVAL can hold phone and emergency_contacts")
}

fn oidc(layers: &Layers) -> anyhow::Result<Option<Oidc>> {
    layers.optional::<Url>("oidc_issuer")?;
    match (layers.optional("oidc_issuer")?, layers.optional("oidc_client_id")?, layers.optional("oidc_client_secret")?)
    {
        (Some(issuer), Some(client_id), Some(client_secret)) => {
            let domains = layers.list("oidc_trusted_domains").into_iter();
            Ok(Some(Oidc {
                issuer,
                client_id,
                client_secret,
                trusted_domains: domains.map(|domain| domain.trim_start_matches('@').to_ascii_lowercase()).collect(),
                asks_for_offline_access: layers.required("oidc_offline_access")?,
            }))
        }
        (None, None, None) => Ok(None),
        _ => bail!("set all of OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_CLIENT_SECRET, or none"),
    }
}
