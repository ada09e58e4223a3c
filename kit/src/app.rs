use std::sync::Arc;

use bytes::Bytes;
use chrono::{DateTime, Utc};
use futures_util::{FutureExt, future::BoxFuture};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Answer, Call, Caller, Options, Reply, Result, Server, Tool, View, Views, schema};

type Handler =
    Box<dyn Fn(Arc<Caller>, DateTime<Utc>, Value, Option<Bytes>) -> BoxFuture<'static, Result<Reply>> + Send + Sync>;

pub(crate) struct ToolEntry {
    pub tool: Tool,
    pub input_schema: Value,
    pub output_schema: Option<Value>,
    pub view: Option<&'static str>,
    pub handler: Handler,
}

/// A resource that is not a view's wrapper.
pub(crate) struct PlainResource {
    pub uri: String,
    pub name: String,
    pub mime_type: &'static str,
    pub read: Box<dyn Fn() -> String + Send + Sync>,
}

/// An app with the type of its state erased, so that a server can hold several.
pub(crate) struct AppEntry {
    pub id: String,
    pub name: String,
    pub description: String,
    pub version: String,
    pub tools: Vec<ToolEntry>,
    pub views: Views,
    pub style: &'static str,
    pub resources: Vec<PlainResource>,
}

/// Tools and resources around one shared state.
pub struct App<S> {
    state: Arc<S>,
    pub(crate) entry: AppEntry,
}

impl<S: Send + Sync + 'static> App<S> {
    pub fn new(id: &str, name: &str, description: &str, state: S) -> Self {
        Self::sharing(id, name, description, Arc::new(state))
    }

    /// Like [`App::new`], for a state that the rest of the program uses too.
    pub fn sharing(id: &str, name: &str, description: &str, state: Arc<S>) -> Self {
        let entry = AppEntry {
            id: id.into(),
            name: name.into(),
            description: description.into(),
            version: "0.0.0".into(),
            tools: Vec::new(),
            views: Views::default(),
            style: "",
            resources: Vec::new(),
        };
        Self { state, entry }
    }

    /// The version that hosts and `/docs` are told, such as `env!("CARGO_PKG_VERSION")`. It is 0.0.0 until set.
    pub fn version(mut self, version: &str) -> Self {
        self.entry.version = version.into();
        self
    }

    /// Adds a tool whose result is shown as a widget.
    pub fn widget<I, V, F>(mut self, tool: Tool, handler: impl Fn(Call<S>, I) -> F + Send + Sync + 'static) -> Self
    where
        I: DeserializeOwned + JsonSchema,
        V: View,
        F: Future<Output = Result<V>> + Send + 'static,
    {
        self.entry.views = self.entry.views.with::<V>();
        self.add(tool, schema::input::<I>(), Some(schema::output::<V>()), Some(V::NAME), V::text, handler)
    }

    /// Adds a tool that answers with data and text alone.
    pub fn tool<I, A, F>(self, tool: Tool, handler: impl Fn(Call<S>, I) -> F + Send + Sync + 'static) -> Self
    where
        I: DeserializeOwned + JsonSchema,
        A: Answer + 'static,
        F: Future<Output = Result<A>> + Send + 'static,
    {
        self.add(tool, schema::input::<I>(), Some(schema::output::<A>()), None, A::text, handler)
    }

    /// Adds a tool whose input schema is known only at run time. Arguments are checked against it.
    pub fn dynamic_tool<F>(
        self,
        tool: Tool,
        input_schema: Value,
        handler: impl Fn(Call<S>, Value) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Value>> + Send + 'static,
    {
        self.add(tool, input_schema, None, None, Value::to_string, handler)
    }

    fn add<I, O, F>(
        mut self,
        tool: Tool,
        input_schema: Value,
        output_schema: Option<Value>,
        view: Option<&'static str>,
        text: fn(&O) -> String,
        handler: impl Fn(Call<S>, I) -> F + Send + Sync + 'static,
    ) -> Self
    where
        I: DeserializeOwned,
        O: Serialize + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let state = self.state.clone();
        let handler: Handler = Box::new(move |caller, now, arguments, upload| {
            let call = Call { state: state.clone(), caller, now, upload };
            let running = schema::parse(arguments).map(|input| handler(call, input));
            async move {
                let output = running?.await?;
                let json = serde_json::to_string(&output).map_err(anyhow::Error::new)?;
                Ok(Reply { json, text: text(&output), view })
            }
            .boxed()
        });
        self.entry.tools.push(ToolEntry { tool, input_schema, output_schema, view, handler });
        self
    }

    /// A style sheet for all of this app's views, on top of the kit's.
    pub fn style(mut self, style: &'static str) -> Self {
        self.entry.style = style;
        self
    }

    /// Publishes a page of your own at `app://{id}/ui/{slug of name}`.
    pub fn html(self, name: &str, html: impl Into<String>) -> Self {
        let html = html.into();
        self.resource("ui", name, "text/html", move || html.clone())
    }

    /// Publishes JSON at `app://{id}/data/{slug of name}`. Every admitted caller can read it.
    pub fn data(self, name: &str, read: impl Fn(&S) -> Value + Send + Sync + 'static) -> Self {
        let state = self.state.clone();
        self.resource("data", name, "application/json", move || read(&state).to_string())
    }

    fn resource(
        mut self,
        folder: &str,
        name: &str,
        mime_type: &'static str,
        read: impl Fn() -> String + Send + Sync + 'static,
    ) -> Self {
        let uri = format!("app://{}/{folder}/{}", self.entry.id, slug(name));
        self.entry.resources.push(PlainResource { uri, name: name.into(), mime_type, read: Box::new(read) });
        self
    }

    /// Serves this app alone, with settings from the environment, until the process is told to stop.
    pub async fn serve(self, default_port: u16) -> anyhow::Result<()> {
        Server::new(Options::from_env(default_port)?).app(self).run().await
    }
}

pub(crate) fn slug(name: &str) -> String {
    let hyphenated = name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-");
    hyphenated.chars().filter(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '-')).collect()
}
