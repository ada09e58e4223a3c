//! Fetches a feed's report, whole or not at all.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use portal_config::Feed;
use portal_model::{ArrivalState, FeedFault};
use reqwest::{Client, Response, StatusCode, header};
use url::Url;

use super::{
    arrivals::{self, Delivery},
    faults,
    json_pages::Pages,
};
use crate::{
    import::{File, Kind, MOST_FILE_BYTES},
    portal::Portal,
};

const RETRY_AFTER_FAULT: TimeDelta = TimeDelta::minutes(15);
const MOST_TRIES: u32 = 5;
/// A page of JSON takes about ten times its size in memory.
const MOST_JSON_PAGE_BYTES: usize = 48 << 20;

/// Gives the wait until the next time.
pub async fn once(portal: &Portal, name: String) -> anyhow::Result<TimeDelta> {
    let feed = &portal.settings.feeds[&name];
    let usual_wait = TimeDelta::minutes(feed.every_minutes.into());
    let mut fetch = Fetch { http: portal.http()?, feed, room: MOST_FILE_BYTES, asked_to_wait: TimeDelta::zero() };
    let limit = Duration::from_secs(feed.timeout_seconds.into());
    let fetched = tokio::time::timeout(limit, fetch.report(limit)).await.unwrap_or(Err(FeedFault::TimedOut));
    faults::note(portal, &name, true, fetched.as_ref().err().copied()).await?;
    let bytes = match fetched {
        Ok(bytes) => bytes,
        // Trying a wrong password again and again may lock the account.
        Err(FeedFault::Refused) => return Ok(usual_wait),
        Err(_) => return Ok(usual_wait.min(RETRY_AFTER_FAULT).max(fetch.asked_to_wait.min(TimeDelta::days(1)))),
    };
    let delivery = Delivery::new(Some(&name), File { name: name.clone(), bytes }, portal.now().timestamp());
    // An unchanged list of people or balances is imported again, because that shows it to be current.
    let is_repeat = arrivals::latest_from(&portal.db, &name).await?.is_some_and(|last| {
        last.digest == delivery.digest && (last.state != ArrivalState::Imported || last.kind == Some(Kind::Pay))
    });
    if !is_repeat {
        delivery.store(&portal.db, portal.now()).await?;
    }
    Ok(usual_wait)
}

struct Fetch<'a> {
    http: &'a Client,
    feed: &'a Feed,
    /// In bytes, for all pages together.
    room: usize,
    asked_to_wait: TimeDelta,
}

impl Fetch<'_> {
    /// A report in JSON comes back as CSV.
    async fn report(&mut self, limit: Duration) -> Result<Vec<u8>, FeedFault> {
        let first: Url = self.feed.url.expose().parse().map_err(|_| FeedFault::Unreachable)?;
        let (mut pages, mut next) = (Pages::default(), Some(first.clone()));
        while let Some(url) = next {
            // The credentials go to no other site.
            if url.origin() != first.origin() {
                return Err(FeedFault::OtherSite);
            }
            let response = self.get(&url, limit).await?;
            let media_type = header_of(&response, header::CONTENT_TYPE).to_lowercase();
            let links = header_of(&response, header::LINK).to_owned();
            let body = self.read(response).await?;
            next = match () {
                () if media_type.contains("json") && body.len() > MOST_JSON_PAGE_BYTES => {
                    return Err(FeedFault::TooLarge);
                }
                () if media_type.contains("json") => pages.add(&url, &links, &body)?,
                () if url != first || body.is_empty() || body.trim_ascii_start().starts_with(b"<") => {
                    return Err(FeedFault::NoRows);
                }
                () => return Ok(body),
            };
        }
        pages.into_csv()
    }

    async fn get(&mut self, url: &Url, limit: Duration) -> Result<Response, FeedFault> {
        let Feed { user, password, token, accept, .. } = self.feed;
        for tries in 1..=MOST_TRIES {
            let request = self.http.get(url.clone()).header(header::ACCEPT, accept);
            let request = match (user, token) {
                (Some(user), _) => request.basic_auth(user.expose(), password.as_ref().map(|it| it.expose())),
                (_, Some(token)) => request.bearer_auth(token.expose()),
                _ => request,
            };
            let response = request.send().await.map_err(|_| FeedFault::Unreachable)?;
            match response.status() {
                StatusCode::OK => return Ok(response),
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => return Err(FeedFault::Refused),
                StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {}
                status if status.is_redirection() => return Err(FeedFault::OtherSite),
                _ => return Err(FeedFault::Failed),
            }
            self.asked_to_wait = retry_after(&response).unwrap_or(TimeDelta::seconds(1 << tries));
            match self.asked_to_wait.to_std().unwrap_or_default() {
                wait if wait < limit / 2 && tries < MOST_TRIES => tokio::time::sleep(wait).await,
                _ => break,
            }
        }
        Err(FeedFault::Throttled)
    }

    async fn read(&mut self, mut response: Response) -> Result<Vec<u8>, FeedFault> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|_| FeedFault::Incomplete)? {
            self.room = self.room.checked_sub(chunk.len()).ok_or(FeedFault::TooLarge)?;
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }
}

fn header_of(response: &Response, name: header::HeaderName) -> &str {
    response.headers().get(name).and_then(|it| it.to_str().ok()).unwrap_or_default()
}

fn retry_after(response: &Response) -> Option<TimeDelta> {
    let text = header_of(response, header::RETRY_AFTER);
    let until_date = || Some(DateTime::parse_from_rfc2822(text).ok()?.to_utc() - Utc::now());
    text.parse().ok().and_then(TimeDelta::try_seconds).or_else(until_date)
}
