//! Bounds what all bodies take together. Each has a limit, but a thousand at that limit are gigabytes.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bytes::Bytes;
use http_body_util::{BodyExt, combinators::BoxBody};
use poem::{Body, Response};

use super::limits::busy;
use crate::Result;

/// An ordinary body fits in this, so a flood of large ones never turns it away.
const UNCOUNTED_BYTES: usize = 64 << 10;

tokio::task_local! {
    static CURRENT: RequestMemory;
}

struct RequestMemory {
    body: Arc<Reservation>,
    replies: Budget,
}

/// A number of bytes that reservations share.
#[derive(Clone)]
struct Budget {
    used: Arc<AtomicUsize>,
    most: usize,
}

/// One server's budgets. They are apart, so that clients who stop reading cannot turn away uploads.
#[derive(Clone)]
pub(super) struct Budgets {
    requests: Budget,
    replies: Budget,
}

/// Gives its bytes back when dropped.
pub(crate) struct Reservation {
    budget: Budget,
    bytes: AtomicUsize,
}

impl Budgets {
    pub fn of_bytes_each(most: usize) -> Self {
        Self { requests: Budget { used: Arc::default(), most }, replies: Budget { used: Arc::default(), most } }
    }

    /// What `request` reserves stays reserved until it ends, because its parsed body lives that long.
    pub fn around<F: Future>(&self, request: F) -> impl Future<Output = F::Output> + use<F> {
        let body = Arc::new(Reservation::empty(self.requests.clone()));
        CURRENT.scope(RequestMemory { body, replies: self.replies.clone() }, request)
    }
}

impl Reservation {
    fn empty(budget: Budget) -> Self {
        Self { budget, bytes: AtomicUsize::new(0) }
    }

    /// False, and unchanged, if the budget has no room.
    fn resize(&self, bytes: usize) -> bool {
        let [before, after] = [self.bytes.load(Relaxed), bytes].map(|bytes| bytes.saturating_sub(UNCOUNTED_BYTES));
        let change = |total: usize| Some(total - before + after).filter(|total| *total <= self.budget.most);
        let fits = before == after || self.budget.used.fetch_update(Relaxed, Relaxed, change).is_ok();
        if fits {
            self.bytes.store(bytes, Relaxed);
        }
        fits
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.resize(0);
    }
}

/// Keeps the current request's reservation, for work that outlives the request.
pub(crate) fn keep_reserved() -> Option<Arc<Reservation>> {
    CURRENT.try_with(|current| current.body.clone()).ok()
}

/// Reserves `bytes` in all for the current request. If they do not fit, it loses its reservation and its body.
pub(super) fn reserve(bytes: usize) -> bool {
    let reserve_or_release = |current: &RequestMemory| {
        let fits = current.body.resize(bytes);
        if !fits {
            current.body.resize(0);
        }
        fits
    };
    CURRENT.try_with(reserve_or_release).unwrap_or(true)
}

struct ReservedBytes {
    content: Bytes,
    _reservation: Reservation,
}

impl AsRef<[u8]> for ReservedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.content
    }
}

/// Counts `content` against the server's budget for replies until the client has read it, or gone.
///
/// The server does this to every finished reply. Call it yourself for a file that is held while a handler waits.
pub fn counted_reply(content: impl Into<Bytes>) -> Result<Bytes> {
    let content = content.into();
    let Ok(reservation) = CURRENT.try_with(|current| Reservation::empty(current.replies.clone())) else {
        return Ok(content);
    };
    if !reservation.resize(content.len()) {
        return Err(busy());
    }
    Ok(Bytes::from_owner(ReservedBytes { content, _reservation: reservation }))
}

pub(super) async fn count_reply(mut response: Response) -> Result<Response> {
    let body = BoxBody::from(response.take_body());
    if http_body::Body::size_hint(&body).exact().is_none_or(|length| length <= UNCOUNTED_BYTES as u64) {
        response.set_body(Body::from(body));
        return Ok(response);
    }
    let content = body.collect().await.map_err(anyhow::Error::new)?.to_bytes();
    // Bytes that are shared are a constant page, or are counted already.
    response.set_body(if content.is_unique() { counted_reply(content)? } else { content });
    Ok(response)
}
