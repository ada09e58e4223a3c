//! Lets a model from OpenAI or Anthropic use a running server's tools, through its REST routes.

mod anthropic;
mod openai;
mod retry;
mod tools;

use std::time::Duration;

use anyhow::{Context, bail};
use serde_json::Value;
use tools::{ToolCall, ToolOutput, ToolServer, ToolSpec};
use url::Url;

use crate::{
    http,
    options::{is_loopback, load_dotenv, variable, web_url},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Anthropic,
}

/// One reply of a model.
struct Turn {
    /// The reply as the provider wants it back in the conversation.
    messages: Vec<Value>,
    text: String,
    calls: Vec<ToolCall>,
}

/// All that differs between providers.
trait Dialect: Sync {
    /// The start of its variables' names, as in `OPENAI_API_KEY`.
    fn prefix(&self) -> &'static str;
    fn default_base_url(&self) -> &'static str;
    fn default_model(&self) -> &'static str;
    fn request(
        &self,
        bridge: &Bridge,
        client: &reqwest::Client,
        messages: &[Value],
        tools: &[ToolSpec],
    ) -> reqwest::RequestBuilder;
    fn read_turn(&self, reply: Value) -> anyhow::Result<Turn>;
    fn output_messages(&self, outputs: Vec<ToolOutput>) -> Vec<Value>;
}

impl Provider {
    fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::OpenAi => &openai::Responses,
            Self::Anthropic => &anthropic::Messages,
        }
    }
}

pub struct Bridge {
    pub provider: Provider,
    pub base_url: Url,
    pub api_key: String,
    pub model: String,
    pub server_url: Url,
    pub server_key: Option<String>,
    /// How many times the model may be asked, for one question.
    pub step_limit: usize,
    /// For each request, to the provider or to the server.
    pub timeout: Duration,
}

impl Bridge {
    /// Reads the provider's `_API_KEY`, `_MODEL` and `_BASE_URL`, `MCP_APPS_BASE_URL` and `MCP_APPS_API_KEY`.
    pub fn from_env(provider: Provider, default_server_url: &str) -> anyhow::Result<Self> {
        load_dotenv()?;
        let dialect = provider.dialect();
        let name = |suffix: &str| format!("{}_{suffix}", dialect.prefix());
        Ok(Self {
            provider,
            api_key: variable(&name("API_KEY"))?.with_context(|| format!("set {}", name("API_KEY")))?,
            model: variable(&name("MODEL"))?.unwrap_or_else(|| dialect.default_model().into()),
            base_url: web_url(&name("BASE_URL"))?.unwrap_or(dialect.default_base_url().parse()?),
            server_url: web_url("MCP_APPS_BASE_URL")?.unwrap_or(default_server_url.parse()?),
            server_key: variable("MCP_APPS_API_KEY")?,
            step_limit: 8,
            timeout: Duration::from_secs(120),
        })
    }

    /// Runs the model's tool calls until it answers in words.
    pub async fn ask(&self, question: &str) -> anyhow::Result<String> {
        anyhow::ensure!(!question.trim().is_empty(), "give a question to ask");
        let client = self.client_for(&self.base_url)?;
        let server_client = self.client_for(&self.server_url)?;
        let dialect = self.provider.dialect();
        let server = ToolServer::discover(&server_client, &self.server_url, self.server_key.as_deref()).await?;
        let mut messages = vec![serde_json::json!({ "role": "user", "content": question })];
        for steps_left in (0..self.step_limit).rev() {
            let response = retry::send(dialect.request(self, &client, &messages, &server.tools), retry::is_transient);
            let turn = dialect.read_turn(self.reply_of(response.await?).await?)?;
            if turn.calls.is_empty() {
                return Ok(turn.text);
            }
            if steps_left == 0 {
                break;
            }
            // In order, because one call may depend on the write before it.
            let mut outputs = Vec::new();
            for call in turn.calls {
                outputs.push(server.call(call).await);
            }
            messages.extend(turn.messages);
            messages.extend(dialect.output_messages(outputs));
        }
        bail!("the model was still calling tools after {} steps", self.step_limit)
    }

    fn client_for(&self, url: &Url) -> reqwest::Result<reqwest::Client> {
        let mut client = http::client().timeout(self.timeout);
        if is_loopback(url) && url.scheme() == "http" {
            // A company's proxy cannot reach this machine's loopback, and should not be handed the key.
            client = client.no_proxy().tls_certs_only([]);
        }
        client.build()
    }

    async fn reply_of(&self, response: reqwest::Response) -> anyhow::Result<Value> {
        let status = response.status();
        let prefix = self.provider.dialect().prefix();
        let reply: reqwest::Result<Value> = response.json().await;
        if !status.is_success() {
            let reply = reply.unwrap_or_default();
            let reason = reply["error"]["message"].as_str().unwrap_or("no reason given");
            bail!("the provider answered {status}: {reason} (see {prefix}_API_KEY, {prefix}_MODEL, {prefix}_BASE_URL)");
        }
        match reply {
            Err(error) if error.is_timeout() => Err(error).context(retry::TOO_SLOW),
            reply => reply.with_context(|| format!("the provider's reply is not JSON (see {prefix}_BASE_URL)")),
        }
    }
}

fn join(base: &Url, path: &str) -> String {
    format!("{}{path}", base.as_str().trim_end_matches('/'))
}
