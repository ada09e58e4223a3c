use std::{
    num::NonZeroU32,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};

const FEWEST_REQUESTS_PER_SWEEP: usize = 1024;

/// Counts each caller's requests, and forgets callers who have gone quiet.
pub(crate) struct RateLimit {
    callers: DefaultKeyedRateLimiter<String>,
    requests_until_sweep: AtomicUsize,
}

impl RateLimit {
    pub fn per_minute(requests: NonZeroU32) -> Self {
        let callers = DefaultKeyedRateLimiter::keyed(Quota::per_minute(requests));
        Self { callers, requests_until_sweep: FEWEST_REQUESTS_PER_SWEEP.into() }
    }

    /// Counts a request, or says how long its caller must wait.
    pub fn count(&self, caller: &String) -> Result<(), Duration> {
        if self.requests_until_sweep.fetch_sub(1, Relaxed) == 1 {
            self.callers.retain_recent();
            self.callers.shrink_to_fit();
            // A sweep visits every caller, so this spacing keeps its cost for each request constant.
            self.requests_until_sweep.store(self.callers.len().max(FEWEST_REQUESTS_PER_SWEEP), Relaxed);
        }
        self.callers.check_key(caller).map_err(|refusal| refusal.wait_time_from(self.callers.clock().now()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quiet_callers_are_forgotten() {
        // At this rate an allowance refills within microseconds.
        let limit = RateLimit::per_minute(NonZeroU32::new(600_000_000).unwrap());
        for caller in 0..20 * FEWEST_REQUESTS_PER_SWEEP {
            limit.count(&caller.to_string()).unwrap();
        }
        assert!(limit.callers.len() < 2 * FEWEST_REQUESTS_PER_SWEEP, "{} are remembered", limit.callers.len());
    }

    #[test]
    fn a_sweep_does_not_pardon_a_caller_over_the_limit() {
        let limit = RateLimit::per_minute(NonZeroU32::MIN);
        let caller = "busy".to_owned();
        let admitted = (0..3 * FEWEST_REQUESTS_PER_SWEEP).filter(|_| limit.count(&caller).is_ok());
        assert_eq!(admitted.count(), 1);
    }
}
