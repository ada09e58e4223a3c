use std::sync::Arc;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Caller;

/// Who may list and call a tool. Which records they reach is the handler's concern.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// Every caller whom the server's gatekeeper admits.
    Everyone,
    AnyRole(&'static [&'static str]),
}

impl Access {
    pub(crate) fn allows(self, caller: &Caller) -> bool {
        match self {
            Self::Everyone => true,
            Self::AnyRole(roles) => roles.iter().any(|role| caller.has_role(role)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    Write,
    Destructive,
}

/// What hosts and models are told about a tool. [`App`](crate::App) pairs it with a handler.
#[derive(Clone, Debug)]
pub struct Tool {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) access: Access,
    pub(crate) effect: Effect,
    pub(crate) app_only: bool,
    is_private: bool,
    pub(crate) is_confidential: bool,
    pub(crate) is_for_own_pages: bool,
    pub(crate) status: (String, String),
    pub(crate) file_params: &'static [&'static str],
    pub(crate) example: Option<Value>,
}

impl Tool {
    /// A tool that changes nothing. A widget may call it again by itself.
    pub fn read(name: &str, description: &str, access: Access) -> Self {
        Self::new(name, description, access, Effect::Read, ("Looking…", "Ready"))
    }

    /// A tool that adds, or changes in a way that is easily undone.
    pub fn write(name: &str, description: &str, access: Access) -> Self {
        Self::new(name, description, access, Effect::Write, ("Saving…", "Saved"))
    }

    /// A tool that deletes, cancels or overwrites. Hosts ask the user first.
    pub fn destructive(name: &str, description: &str, access: Access) -> Self {
        Self::new(name, description, access, Effect::Destructive, ("Working…", "Done"))
    }

    fn new(name: &str, description: &str, access: Access, effect: Effect, status: (&str, &str)) -> Self {
        let mut title = name.replace(['_', '-'], " ");
        if let Some(initial) = title.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        Self {
            name: name.into(),
            title,
            description: description.into(),
            access,
            effect,
            app_only: false,
            is_private: false,
            is_confidential: false,
            is_for_own_pages: false,
            status: (status.0.into(), status.1.into()),
            file_params: &[],
            example: None,
        }
    }

    /// Replaces the title made from the name.
    pub fn title(self, title: &str) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The words that ChatGPT shows while the tool runs and after it, at most 64 characters each.
    pub fn status(self, running: &str, finished: &str) -> Self {
        Self { status: (running.into(), finished.into()), ..self }
    }

    /// The arguments that `/docs` offers to send. They must fit the input schema, and no model is shown them.
    pub fn example(self, arguments: Value) -> Self {
        Self { example: Some(arguments), ..self }
    }

    /// Offers the tool to widgets and not to the model.
    pub fn app_only(self) -> Self {
        Self { app_only: true, ..self }
    }

    /// Like [`Tool::app_only`], for a read whose result a model must not get, such as a download link.
    pub fn private(self) -> Self {
        Self { is_private: true, ..self.app_only() }
    }

    /// Lets a model open a read's widget, and keeps the result from it. Over MCP the tool runs only for the widget,
    /// which fetches the result with its pass. So the gatekeeper must give every caller [one](Caller::with_widget_pass).
    pub fn confidential(self) -> Self {
        Self { is_confidential: true, ..self }
    }

    /// Keeps the tool off MCP and REST altogether. Only [`Dispatcher::call_from_own_page`](crate::Dispatcher) finds it.
    pub fn for_own_pages(self) -> Self {
        Self { is_for_own_pages: true, ..self }
    }

    /// Whether a call must come from a widget, and not merely be hidden from the model.
    pub(crate) fn needs_click(&self) -> bool {
        self.is_private || self.is_confidential || (self.app_only && self.effect != Effect::Read)
    }

    /// Names the top-level arguments that ChatGPT fills with a file from the conversation.
    pub fn file_params(self, file_params: &'static [&'static str]) -> Self {
        Self { file_params, ..self }
    }
}

/// What a handler knows besides its arguments.
pub struct Call<S> {
    pub state: Arc<S>,
    pub caller: Arc<Caller>,
    pub now: DateTime<Utc>,
    /// A file that one of your own pages sent with the call.
    pub upload: Option<bytes::Bytes>,
}

/// The arguments of a tool that takes `{}`.
#[derive(Deserialize, JsonSchema)]
pub struct NoInput {}

/// The result of a tool that has no widget.
pub trait Answer: Serialize + JsonSchema {
    /// A short answer that stands alone, for hosts that show the model nothing else.
    fn text(&self) -> String;
}

/// A tool's result, before a transport has shaped it.
#[derive(Debug)]
pub struct Reply {
    /// The data, as JSON text.
    pub json: String,
    pub text: String,
    /// The name of the view that shows the data.
    pub view: Option<&'static str>,
}

impl Reply {
    pub fn data(&self) -> anyhow::Result<Value> {
        Ok(serde_json::from_str(&self.json)?)
    }
}
