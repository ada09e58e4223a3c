//! What strangers may take of the server. Anyone can call the routes of sign-in, and some of them wait on the
//! identity provider or add a row, so each group has a small share of its own.

use std::{num::NonZeroU32, pin::pin, sync::Arc, time::Duration};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter, clock::Clock};
use mcp_app_kit::{Code, Error, Result, http::read_body};
use poem::{Endpoint, EndpointExt, IntoResponse, Request, Response, endpoint::BoxEndpoint, http::header};
use portal_frontend::words as t;
use tokio::sync::Semaphore;

use super::token::Refusal;
use crate::{Portal, browser};

/// A step adds a row that nothing may evict while it is young, or calls the provider. The pace bounds both.
const STEPS_A_MINUTE: NonZeroU32 = NonZeroU32::new(3000).expect("it is not zero");

const BODY_LIMIT: usize = 16 << 10;
/// A body this small follows its headers at once.
const USUAL_BODY_WAIT: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Budget {
    at_once: Arc<Semaphore>,
    slow_senders: Arc<Semaphore>,
    pace: Option<Arc<DefaultDirectRateLimiter>>,
}

/// They are apart, so that a flood of new sign-ins stops neither one that is under way nor a refresh.
pub struct Budgets {
    pub starting: Budget,
    pub continuing: Budget,
    pub tokens: Budget,
}

impl Default for Budgets {
    fn default() -> Self {
        let slow_senders = Arc::new(Semaphore::new(64));
        let budget = |at_once, is_paced: bool| Budget {
            at_once: Arc::new(Semaphore::new(at_once)),
            slow_senders: slow_senders.clone(),
            pace: is_paced.then(|| Arc::new(RateLimiter::direct(Quota::per_minute(STEPS_A_MINUTE)))),
        };
        Self { starting: budget(64, true), continuing: budget(64, true), tokens: budget(128, false) }
    }
}

impl Budget {
    pub fn around(&self, endpoint: impl Endpoint + 'static) -> BoxEndpoint<'static> {
        let budget = self.clone();
        let limited = endpoint.around(move |next, mut request| {
            let Budget { at_once, slow_senders, pace } = budget.clone();
            async move {
                if let Err(error) = receive_body(&mut request, &slow_senders).await {
                    return Ok(refusal(&request, error));
                }
                let Ok(_place) = at_once.try_acquire() else { return Ok(refusal(&request, busy())) };
                if let Some(pace) = pace {
                    while let Err(early) = pace.check() {
                        tokio::time::sleep(early.wait_time_from(pace.clock().now())).await;
                    }
                }
                Ok(next.get_response(request).await)
            }
        });
        limited.boxed()
    }
}

/// Reads the body before a place is taken, so that clients who send none hold only the places for slow senders.
async fn receive_body(request: &mut Request, slow_senders: &Semaphore) -> Result<()> {
    let body = request.take_body();
    let bytes = {
        let mut reading = pin!(read_body(request, body, BODY_LIMIT));
        match tokio::time::timeout(USUAL_BODY_WAIT, &mut reading).await {
            Ok(bytes) => bytes?,
            Err(_) => {
                let _place = slow_senders.try_acquire().map_err(|_| busy())?;
                reading.await?
            }
        }
    };
    request.set_body(bytes);
    Ok(())
}

fn busy() -> Error {
    Error::unavailable(t::too_many_sign_ins())
}

fn refusal(request: &Request, error: Error) -> Response {
    let is_passing = error.code == Code::Unavailable;
    let mut response = match request.data::<Arc<Portal>>().filter(|_| browser::is_from_browser(request)) {
        Some(portal) => browser::notice(&portal.settings, browser::locale(request, None), t::sign_in_busy(), &error),
        None => Refusal::from(error).into_response(),
    };
    response.headers_mut().extend(is_passing.then(|| (header::RETRY_AFTER, 1.into())));
    response
}
