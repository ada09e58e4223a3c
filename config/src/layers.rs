//! Merges the places that a setting can come from, and refuses names that nothing reads.

use std::{collections::BTreeMap, fmt::Display, fs, io::ErrorKind, path::Path, str::FromStr};

use anyhow::{Context, anyhow, bail};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

const FILE: &str = "config/portal.toml";
const DEFAULTS: [&str; 3] =
    [include_str!("../defaults.toml"), include_str!("../travel.toml"), include_str!("../rates.toml")];
/// `.env` is shared with the model bridges and with Docker Compose.
const FOREIGN_PREFIXES: [&str; 6] = ["OPENAI_", "ANTHROPIC_", "MCP_APPS_", "POSTGRES_", "COMPOSE_", "PORTAL_"];

/// Settings as written, before they are given types.
pub struct Layers {
    values: Table,
    pub(crate) travel_in_file: Vec<String>,
}

impl Layers {
    pub fn defaults(is_demo: bool) -> Self {
        let demo = is_demo.then_some(include_str!("../demo.toml"));
        let mut merged = Table::new();
        for text in DEFAULTS.into_iter().chain(demo) {
            merge(&mut merged, text.parse().expect("the built-in defaults are valid TOML"));
        }
        Self { values: merged, travel_in_file: Vec::new() }
    }

    /// Defaults, then `config/portal.toml` and `.env` under `folder`, then `environment`.
    pub fn load(is_demo: bool, folder: &Path, environment: BTreeMap<String, String>) -> anyhow::Result<Self> {
        let mut layers = Self::defaults(is_demo);
        if let Some(text) = read_if_present(&folder.join(FILE))? {
            layers = layers.with_toml(&text).with_context(|| format!("in {FILE}"))?;
        }
        let dotenv = read_if_present(&folder.join(".env"))?.unwrap_or_default();
        for pair in dotenvy::from_read_iter(dotenv.as_bytes()) {
            // dotenvy's own message repeats the line, which may hold a secret.
            let (name, value) = pair.map_err(|_| anyhow!("cannot read .env: quote each value that has a space"))?;
            if !layers.set(&name, value) && !FOREIGN_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
                bail!("{name} in .env is not a setting. Did you mean {}?", layers.nearest(&name).0.to_uppercase());
            }
        }
        for (name, value) in environment {
            // Most variables are other programs', so only a near miss of a long name counts as misspelt.
            let (nearest, edits) = layers.nearest(&name);
            if !layers.set(&name, value) && edits == 1 && nearest.len() >= 10 {
                bail!("{name} is not a setting. Did you mean {}?", nearest.to_uppercase());
            }
        }
        Ok(layers)
    }

    pub fn with_toml(mut self, text: &str) -> anyhow::Result<Self> {
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            anyhow!("line {line}: {}", error.message())
        })?;
        if let Some(name) = table.keys().find(|name| !self.values.contains_key(*name)) {
            bail!("{name} is not a setting. Did you mean {}?", self.nearest(name).0);
        }
        self.travel_in_file
            .extend(table.get("travel").and_then(Value::as_table).into_iter().flat_map(Table::keys).cloned());
        merge(&mut self.values, table);
        Ok(self)
    }

    /// An empty variable leaves the setting as it is, as Compose passes unset ones that way.
    fn set(&mut self, variable: &str, value: String) -> bool {
        let is_variable = variable == variable.to_uppercase();
        let slot = self.values.get_mut(&variable.to_lowercase()).filter(|slot| is_variable && !slot.is_table());
        slot.map(|slot| (!value.trim().is_empty()).then(|| *slot = value.into())).is_some()
    }

    fn nearest(&self, name: &str) -> (String, usize) {
        let distances = self.values.keys().map(|key| (key.clone(), strsim::osa_distance(key, &name.to_lowercase())));
        distances.min_by_key(|(_, edits)| *edits).unwrap_or_default()
    }

    pub(crate) fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> anyhow::Result<Option<T>> {
        let text = text_of(&self.values[name]);
        let parse = |text: &str| text.parse().map_err(|error| anyhow!("{} is not valid: {error}", name.to_uppercase()));
        Some(text.trim()).filter(|text| !text.is_empty()).map(parse).transpose()
    }

    pub(crate) fn required<T: FromStr<Err: Display>>(&self, name: &str) -> anyhow::Result<T> {
        self.optional(name)?.with_context(|| format!("{} cannot be empty", name.to_uppercase()))
    }

    pub(crate) fn list(&self, name: &str) -> Vec<String> {
        text_of(&self.values[name]).split([',', ' ']).filter(|item| !item.is_empty()).map(String::from).collect()
    }

    pub(crate) fn table<T: DeserializeOwned>(&self, name: &str) -> anyhow::Result<T> {
        self.values[name].clone().try_into().with_context(|| format!("[{name}] in {FILE} is not valid"))
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn merge(base: &mut Table, overlay: Table) {
    for (name, value) in overlay {
        match (base.get_mut(&name), value) {
            (Some(Value::Table(base)), Value::Table(overlay)) => merge(base, overlay),
            // Next year's rate is added to a scheme without restating the years before.
            (Some(Value::Array(base)), Value::Array(added)) if name == "rates" || name == "tiers" => base.extend(added),
            (_, value) => drop(base.insert(name, value)),
        }
    }
}

fn read_if_present(path: &Path) -> anyhow::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => Ok(Some(read.with_context(|| format!("cannot read {}", path.display()))?)),
    }
}
