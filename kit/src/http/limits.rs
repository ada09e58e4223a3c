//! What both servers do around every request: limit its time, shed overload and answer failures in one shape.

use std::{fmt, sync::Arc, time::Duration};

use poem::{
    Endpoint, IntoResponse, Request, Response,
    endpoint::make,
    http::{HeaderValue, StatusCode, header},
};
use tower::{BoxError, ServiceBuilder, ServiceExt, load_shed::error::Overloaded, util::BoxCloneSyncService};

use super::memory;
use crate::{Code, Error, words};

pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(30);
const MOST_REQUESTS_AT_ONCE: usize = 1024;
pub(crate) const BACKEND_BODY_BYTES: usize = 128 << 20;
/// Anyone can call the frontend, so it gets less, and none of the backend's.
pub(crate) const FRONTEND_BODY_BYTES: usize = 32 << 20;

/// Ties a response's `X-Request-Id` to its lines in the log.
#[derive(Clone, Copy)]
pub struct RequestId(u64);

impl fmt::Display for RequestId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// `body_bytes` is what large requests may take together, and again what large replies may.
pub(crate) fn limit(
    endpoint: impl Endpoint + 'static,
    time_limit: Duration,
    body_bytes: usize,
) -> impl Endpoint<Output = Response> {
    let budgets = memory::Budgets::of_bytes_each(body_bytes);
    let endpoint = Arc::new(endpoint);
    let unlimited = endpoint.clone();
    let service =
        ServiceBuilder::new().load_shed().concurrency_limit(MOST_REQUESTS_AT_ONCE).timeout(time_limit).service_fn(
            move |request: Request| {
                let endpoint = endpoint.clone();
                async move { Ok::<_, BoxError>(answer(&*endpoint, request).await) }
            },
        );
    let service = BoxCloneSyncService::new(service);
    make(move |mut request: Request| {
        let service = service.clone();
        let budgets = budgets.clone();
        // A server that is only busy must not look dead, or its supervisor restarts it under load.
        let health_check = (request.uri().path() == "/healthz").then(|| unlimited.clone());
        async move {
            let id = RequestId(rand::random());
            request.set_data(id);
            let mut response = match health_check {
                Some(endpoint) => Box::pin(answer(&*endpoint, request)).await,
                // A task of its own, so that a client who hangs up cannot stop a call between its write and its record.
                None => match tokio::spawn(budgets.around(service.oneshot(request))).await {
                    Ok(answered) => answered.unwrap_or_else(|error| give_up(id, &error)),
                    Err(panic) => log_failure(id, Error::from(anyhow::Error::new(panic)).into_response()),
                },
            };
            let headers = response.headers_mut();
            headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
            headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
            headers.extend(HeaderValue::try_from(id.to_string()).map(|id| (REQUEST_ID, id)));
            response
        }
    })
}

const REQUEST_ID: header::HeaderName = header::HeaderName::from_static("x-request-id");

async fn answer(endpoint: &impl Endpoint, request: Request) -> Response {
    let id = *request.data::<RequestId>().expect("`limit` gave it one");
    let response = endpoint.call(request).await.map_or_else(reshape, IntoResponse::into_response);
    log_failure(id, memory::count_reply(response).await.unwrap_or_else(IntoResponse::into_response))
}

fn log_failure(id: RequestId, response: Response) -> Response {
    if response.status().is_server_error() {
        // Without the path, which may hold a download token.
        tracing::warn!(request = %id, status = response.status().as_u16(), "failed");
    }
    response
}

pub(super) fn busy() -> Error {
    Error::unavailable(words::busy())
}

fn give_up(id: RequestId, error: &BoxError) -> Response {
    tracing::warn!(request = %id, "{error}");
    if error.is::<Overloaded>() { busy() } else { Error::unavailable(words::took_too_long()) }.into_response()
}

/// Gives poem's own failures, such as an unknown route, the shape of ours.
fn reshape(error: poem::Error) -> Response {
    if error.is::<Error>() || error.is_from_response() {
        return error.into_response();
    }
    let reshaped = match error.status() {
        StatusCode::NOT_FOUND => Error::not_found("Not found"),
        StatusCode::METHOD_NOT_ALLOWED => Error::new(Code::MethodNotAllowed, "This route does not take that method."),
        status if status.is_client_error() => Error::invalid("", error.to_string()),
        _ => anyhow::anyhow!("{error}").into(),
    };
    reshaped.into_response()
}
