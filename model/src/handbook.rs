//! What a policy is cut into.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Passage {
    /// With the headings above it.
    pub heading: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

impl Passage {
    pub const MOST_BYTES: usize = 1200;
    /// In a search's result, it comes before the heading of each further section.
    pub const NEXT_SECTION: &str = "\n## ";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub text: String,
    pub url: String,
}

/// Whether it leads to a web page or a mail program, and so can run nothing.
pub fn is_safe_link(url: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|start| url.starts_with(start)) && !url.contains(char::is_whitespace)
}

/// Whom a policy is for. An empty country or employer stands for all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audience {
    pub country: String,
    pub employer: String,
}

impl Audience {
    /// `reader` has one person's country and employer.
    pub fn includes(&self, reader: &Self) -> bool {
        (self.country.is_empty() || self.country == reader.country)
            && (self.employer.is_empty() || self.employer.to_lowercase() == reader.employer.to_lowercase())
    }
}
