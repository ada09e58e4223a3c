//! Build an app for ChatGPT, Claude and other MCP hosts from typed tools and askama views.
//!
//! A [`Tool`] is declared once, on an [`App`]. A [`Server`] offers it over MCP, legacy SSE and REST, and every
//! transport reaches the same [`Dispatcher`]. A [`View`] is at once a tool's output schema, its result and the
//! context of its template.

mod app;
#[cfg(feature = "bridge")]
pub mod bridge;
mod caller;
mod catalogue;
mod dispatch;
mod error;
pub mod http;
pub mod logging;
mod mcp;
mod options;
mod padding;
mod pager;
mod rate_limit;
mod rest;
mod schema;
mod server;
mod store;
#[cfg(feature = "testing")]
pub mod testing;
mod tool;
pub mod ui;
mod view;

/// The kit's own messages, from `locales`.
#[allow(dead_code, reason = "scripts look their messages up by key, so those functions are never called")]
mod words {
    include!(concat!(env!("OUT_DIR"), "/words.rs"));
}

pub use app::App;
pub use caller::{CallRecord, Caller, Gatekeeper};
pub use dispatch::Dispatcher;
pub use error::{Code, Error, Message, Result};
pub use options::Options;
pub use pager::{PageInput, Pager};
pub use server::{Clock, Server};
pub use store::Store;
pub use tool::{Access, Answer, Call, NoInput, Reply, Tool};
pub use view::{View, Views};

/// Compiles the guide's code. Only doctests read the file, so a package builds without it.
#[cfg(all(doctest, feature = "testing"))]
#[doc = include_str!("../../docs/build-an-app.md")]
struct Guide;

/// What a one-file app imports.
pub mod prelude {
    pub use askama::Template;
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use crate::Access::{AnyRole, Everyone};
    pub use crate::{Answer, App, Call, Error, NoInput, PageInput, Pager, Result, Store, Tool, View};
}
