use std::fmt;

use askama::Template;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{Code, Error, Result, schema};

/// A template may repeat one value for each item of a list, so small data can make an enormous page.
const MOST_RENDERED_BYTES: usize = 2 << 20;

/// A tool result with a widget: its output schema, its `structuredContent` and its template's context.
///
/// Old conversations hold old data and are rendered again, so give a field added later a serde default.
pub trait View: Template + Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    /// Names the view's resources and its page on the frontend. Lower-case letters, digits and hyphens.
    const NAME: &'static str;

    /// One more URI for the `text/html+skybridge` wrapper. If it starts with `ui://`, hosts are given it in
    /// place of the versioned one.
    const ALIAS: Option<&'static str> = None;

    /// A short answer that stands alone, for hosts that show no widget.
    fn text(&self) -> String;

    /// Data for `/preview` and for the catalogue checks.
    fn samples() -> Vec<Self> {
        Vec::new()
    }
}

#[derive(Clone)]
pub(crate) struct ViewEntry {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    pub type_name: &'static str,
    pub style: &'static str,
    pub render: fn(Value, &str) -> Result<String>,
    pub samples: fn() -> Vec<Value>,
}

impl ViewEntry {
    pub fn title(&self) -> String {
        crate::Tool::read(self.name, "", crate::Access::Everyone).title
    }
}

/// A set of views, and the one render function that every route to the screen goes through.
#[derive(Clone, Default)]
pub struct Views(pub(crate) Vec<ViewEntry>);

impl Views {
    pub fn with<V: View>(mut self) -> Self {
        let type_name = std::any::type_name::<V>();
        if self.0.iter().all(|entry| entry.type_name != type_name) {
            self.0.push(ViewEntry {
                name: V::NAME,
                alias: V::ALIAS,
                type_name,
                style: "",
                render: |data, locale| render_within_limit(&schema::parse::<V>(data)?, locale),
                samples: || V::samples().iter().map(|sample| json!(sample)).collect(),
            });
        }
        self
    }

    /// Gives the views added so far a style sheet, on top of the kit's.
    pub fn styled(mut self, style: &'static str) -> Self {
        self.0.iter_mut().for_each(|entry| entry.style = style);
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|entry| entry.name)
    }

    /// Renders `data` as an HTML fragment, with every value escaped and every phrase worded for `locale`.
    pub fn render(&self, view: &str, data: Value, locale: &str) -> Result<String> {
        let entry = self.0.iter().find(|entry| entry.name == view);
        (entry.ok_or_else(|| Error::not_found("There is no such view."))?.render)(data, locale)
    }
}

#[derive(Default)]
struct LimitedHtml {
    text: String,
    is_too_large: bool,
}

impl fmt::Write for LimitedHtml {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.is_too_large |= self.text.len() + more.len() > MOST_RENDERED_BYTES;
        if self.is_too_large { Err(fmt::Error) } else { self.text.write_str(more) }
    }
}

fn render_within_limit(view: &impl Template, locale: &str) -> Result<String> {
    let mut html = LimitedHtml::default();
    let rendered = view.render_into_with_values(&mut html, &mcp_app_words::template_values(locale));
    if html.is_too_large {
        let message = format!("This would be more than {} MiB of HTML, so it is not shown.", MOST_RENDERED_BYTES >> 20);
        return Err(Error::new(Code::TooLarge, message));
    }
    rendered.map_err(anyhow::Error::new)?;
    Ok(html.text)
}
