//! For an app's tests: a real server on a free port, a client for each transport, and checks of the catalogue.
//!
//! Everything here panics on a fault, as an assertion does.

mod checks;
mod client;
mod reference;

use std::sync::Arc;

pub use client::{Client, Transport};
use serde_json::Value;

use crate::{
    App, Dispatcher, Options, Server,
    app::ToolEntry,
    http::{Listener, Shutdown},
    mcp::describe_tool,
};

/// Stops when dropped.
pub struct TestServer {
    pub url: String,
    dispatcher: Arc<Dispatcher>,
    shutdown: Shutdown,
}

impl TestServer {
    pub fn of<S>(app: App<S>) -> Self {
        Self::start(|options| Server::new(options).app(app))
    }

    /// `build` is given options that name the port.
    pub fn start(build: impl FnOnce(Options) -> Server) -> Self {
        let listener = Listener::bind("127.0.0.1", 0, "PORT").expect("a free port");
        let options = Options::local(listener.address().port());
        Self::on(listener, build(options))
    }

    /// For a server whose options already name the listener's port.
    pub fn on(listener: Listener, server: Server) -> Self {
        let url = format!("http://localhost:{}", listener.address().port());
        let shutdown = Shutdown::default();
        let (endpoint, dispatcher) = server.build(&shutdown).expect("a valid catalogue");
        tokio::spawn(listener.serve(endpoint, &shutdown));
        Self { url, dispatcher, shutdown }
    }

    /// A client that speaks MCP and presents no key.
    pub fn client(&self) -> Client {
        Client::new(&self.url)
    }

    /// What hosts are told of each tool, for a snapshot. Content versions are left out of the URIs.
    pub fn descriptors(&self) -> Vec<Value> {
        let Dispatcher { catalogue, options, .. } = &*self.dispatcher;
        let describe = |entry: &ToolEntry| {
            let mut descriptor = describe_tool(entry, catalogue, options);
            if let Some(view) = entry.view.filter(|_| !entry.tool.app_only) {
                descriptor["_meta"]["ui/resourceUri"] = view.into();
                descriptor["_meta"]["ui"]["resourceUri"] = view.into();
                descriptor["_meta"]["openai/outputTemplate"] = view.into();
            }
            descriptor
        };
        catalogue.tools.iter().map(|tool| describe(&tool.entry)).collect()
    }

    /// A Markdown section for each tool.
    pub fn reference(&self) -> String {
        reference::of(&self.dispatcher.catalogue)
    }

    /// What a host or a model provider would stumble on: in descriptors, in schemas, and in the views' samples.
    pub fn problems(&self) -> Vec<String> {
        checks::of_catalogue(&self.dispatcher.catalogue, &self.descriptors())
    }

    /// Controls that name no real tool or field when `view` shows `data`.
    pub fn problems_showing(&self, view: &str, data: Value) -> Vec<String> {
        checks::of_view(&self.dispatcher.catalogue, view, data)
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        self.shutdown.begin();
    }
}
