//! What strangers may take of the server. Anyone can call the routes of sign-in, and some of them wait on the
//! identity provider or add a row, so each group has a small share of its own.

use std::{num::NonZeroU32, sync::Arc};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter, clock::Clock};
use mcp_app_kit::Error;
use poem::{Endpoint, EndpointExt, IntoResponse, Request, Response, endpoint::BoxEndpoint, http::header};
use tokio::sync::Semaphore;

use super::token::Refusal;
use crate::{Portal, web};

const STARTS_A_MINUTE: NonZeroU32 = NonZeroU32::new(3000).expect("it is not zero");

#[derive(Clone)]
pub struct Budget {
    at_once: Arc<Semaphore>,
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
        let unpaced = |at_once| Budget { at_once: Arc::new(Semaphore::new(at_once)), pace: None };
        // Each start adds a row that nothing may evict while it is young, so the pace is what bounds the disk.
        let pace = Some(Arc::new(RateLimiter::direct(Quota::per_minute(STARTS_A_MINUTE))));
        Self { starting: Budget { pace, ..unpaced(64) }, continuing: unpaced(64), tokens: unpaced(128) }
    }
}

impl Budget {
    pub fn around(&self, endpoint: impl Endpoint + 'static) -> BoxEndpoint<'static> {
        let budget = self.clone();
        let limited = endpoint.around(move |next, request| {
            let Budget { at_once, pace } = budget.clone();
            async move {
                let Ok(_place) = at_once.try_acquire() else { return Ok(refusal(&request)) };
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

fn refusal(request: &Request) -> Response {
    let error = Error::unavailable("Too many sign-ins are under way. Try again in a moment.");
    let mut response = match request.data::<Arc<Portal>>().filter(|_| web::is_from_browser(request)) {
        Some(portal) => web::notice(portal, "Sign-in is busy", &error),
        None => Refusal::from(error).into_response(),
    };
    response.headers_mut().insert(header::RETRY_AFTER, 1.into());
    response
}
