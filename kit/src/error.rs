use std::{fmt, time::Duration};

use mcp_app_words::Phrase;
use poem::{
    IntoResponse, Response,
    http::{StatusCode, header},
};
use serde::Serialize;

use crate::words;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of a failure. It is the `code` of a REST error and decides the HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    InvalidInput,
    Unauthorized,
    Forbidden,
    /// A model tried what only a person's click may do.
    WidgetOnly,
    NotFound,
    MethodNotAllowed,
    Conflict,
    TooLarge,
    RateLimited,
    Internal,
    Unavailable,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.name_and_status().0
    }

    pub fn status(self) -> StatusCode {
        self.name_and_status().1
    }

    fn name_and_status(self) -> (&'static str, StatusCode) {
        match self {
            Self::InvalidInput => ("invalid_input", StatusCode::BAD_REQUEST),
            Self::Unauthorized => ("unauthorized", StatusCode::UNAUTHORIZED),
            Self::Forbidden => ("forbidden", StatusCode::FORBIDDEN),
            Self::WidgetOnly => ("widget_only", StatusCode::FORBIDDEN),
            Self::NotFound => ("not_found", StatusCode::NOT_FOUND),
            Self::MethodNotAllowed => ("method_not_allowed", StatusCode::METHOD_NOT_ALLOWED),
            Self::Conflict => ("conflict", StatusCode::CONFLICT),
            Self::TooLarge => ("too_large", StatusCode::PAYLOAD_TOO_LARGE),
            Self::RateLimited => ("rate_limited", StatusCode::TOO_MANY_REQUESTS),
            Self::Internal => ("internal", StatusCode::INTERNAL_SERVER_ERROR),
            Self::Unavailable => ("unavailable", StatusCode::SERVICE_UNAVAILABLE),
        }
    }
}

impl Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A failure that the caller reads, so its message says what to do next.
#[derive(Clone, Debug, Serialize)]
pub struct Error {
    #[serde(rename = "error")]
    pub message: String,
    pub code: Code,
    /// The argument at fault, as a dotted path such as `lines.0.amount`. A widget shows the message beside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// What a person reads in place of `message`, in their own language.
    #[serde(skip)]
    phrase: Option<Box<Phrase>>,
    #[serde(skip)]
    retry_after: Option<Duration>,
    #[serde(skip)]
    pub(crate) challenge: Option<String>,
    #[serde(skip)]
    pub(crate) has_sign_in_ended: bool,
    #[serde(skip)]
    pub(crate) is_plain_absence: bool,
}

/// The words of an [`Error`]: English text, or a phrase that a widget shows in its viewer's language.
pub struct Message {
    text: String,
    phrase: Option<Box<Phrase>>,
}

impl From<Phrase> for Message {
    fn from(phrase: Phrase) -> Self {
        Self { text: phrase.to_string(), phrase: Some(phrase.into()) }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, phrase: None }
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<Message>) -> Self {
        let Message { text, phrase } = message.into();
        Self {
            message: text,
            phrase,
            code,
            field: None,
            retry_after: None,
            challenge: None,
            has_sign_in_ended: false,
            is_plain_absence: false,
        }
    }

    pub fn invalid(field: impl Into<String>, message: impl Into<Message>) -> Self {
        let field = Some(field.into()).filter(|field| !field.is_empty());
        Self { field, ..Self::new(Code::InvalidInput, message) }
    }

    pub fn not_found(message: impl Into<Message>) -> Self {
        Self::new(Code::NotFound, message)
    }

    /// Like [`Error::not_found`], where the caller asked for nothing that could be someone else's.
    pub fn nothing_yet(message: impl Into<Message>) -> Self {
        Self { is_plain_absence: true, ..Self::not_found(message) }
    }

    /// The request is well formed, but the record is in no state to take it.
    pub fn conflict(message: impl Into<Message>) -> Self {
        Self::new(Code::Conflict, message)
    }

    /// A passing fault: the same request may work in a moment.
    pub fn unavailable(message: impl Into<Message>) -> Self {
        Self::new(Code::Unavailable, message).retry_after(Duration::from_secs(1))
    }

    /// Gives models and programs other words than people get, such as the name of the tool to call next.
    pub fn for_programs(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    /// What a person reads.
    pub fn for_people(&self) -> Phrase {
        self.phrase.as_deref().cloned().unwrap_or_else(|| Phrase::verbatim(&self.message))
    }

    /// As a widget gets it. Only the widget knows its viewer's locale, so `messages` has every language.
    pub(crate) fn for_widgets(&self) -> serde_json::Value {
        let mut json = serde_json::json!(self);
        if let Some(phrase) = &self.phrase {
            json["messages"] = phrase.translations().into_iter().collect();
        }
        json
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    /// Sets the `WWW-Authenticate` header of a 401.
    pub fn challenge(self, challenge: impl Into<String>) -> Self {
        Self { challenge: Some(challenge.into()), ..self }
    }

    /// Marks a 401 that no refresh of the token can mend, so that the host asks the person to connect again.
    pub fn sign_in_ended(self) -> Self {
        Self { has_sign_in_ended: true, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.field {
            Some(field) => write!(formatter, "{field}: {}", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// An unexpected cause goes to the log and never to the caller.
impl From<anyhow::Error> for Error {
    fn from(cause: anyhow::Error) -> Self {
        cause.downcast().unwrap_or_else(|cause| {
            tracing::error!("{cause:#}");
            Self::new(Code::Internal, words::server_failed())
        })
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let mut response = Response::builder().status(self.code.status()).content_type("application/json");
        if let Some(wait) = self.retry_after {
            response = response.header(header::RETRY_AFTER, wait.as_secs_f64().ceil() as u64);
        }
        if self.code == Code::Unauthorized {
            response = response.header(header::WWW_AUTHENTICATE, self.challenge.as_deref().unwrap_or("Bearer"));
        }
        // A REST client may show `error` alone, so it names the field too.
        response.body(serde_json::json!(Self { message: self.to_string(), ..self }).to_string())
    }
}

impl poem::error::ResponseError for Error {
    fn status(&self) -> StatusCode {
        self.code.status()
    }

    fn as_response(&self) -> Response {
        self.clone().into_response()
    }
}
