use std::collections::HashMap;

use mcp_app_kit::{Error, Result, http::read_body};
use poem::{Body, Request};
use portal_frontend::words as t;

const LIMIT: usize = 16 << 10;

/// A query or a form's body, by OAuth's rules: an empty value is absent, and no name but `resource` may come twice.
#[derive(Default)]
pub struct Form {
    values: HashMap<String, String>,
    resources: Vec<String>,
}

impl Form {
    pub fn of_query(request: &Request) -> Result<Self> {
        Self::parse(request.uri().query().unwrap_or_default().as_bytes())
    }

    pub async fn of_body(request: &Request, body: Body) -> Result<Self> {
        Self::parse(&read_body(request, body, LIMIT).await?)
    }

    fn parse(encoded: &[u8]) -> Result<Self> {
        let mut form = Self::default();
        for (name, value) in url::form_urlencoded::parse(encoded).filter(|(_, value)| !value.is_empty()) {
            if name == "resource" {
                form.resources.push(value.into_owned());
            } else if value.contains('\0') || form.values.insert(name.into_owned(), value.into_owned()).is_some() {
                return Err(Error::invalid("", t::parameter_repeated()));
            }
        }
        Ok(form)
    }

    pub fn resources(&self) -> &[String] {
        &self.resources
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| Error::invalid("", t::parameter_missing(name)))
    }
}
