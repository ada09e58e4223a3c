//! Runs an import inside a server.

use std::sync::Arc;

use indicatif::ProgressBar;
use portal_model::Actor;
use tokio::sync::{Mutex, MutexGuard};

use super::{Import, Options};
use crate::portal::Portal;

static UNDER_WAY: Mutex<()> = Mutex::const_new(());

/// One import may take 600 MB, so a process runs one at a time. Its file is loaded once its turn has come.
pub struct Turn(MutexGuard<'static, ()>);

impl Turn {
    pub async fn wait() -> Self {
        Self(UNDER_WAY.lock().await)
    }

    /// A large file takes seconds of work, which must not hold up other requests.
    pub async fn run<T: Send + 'static>(
        self,
        portal: &Arc<Portal>,
        actor: Actor,
        options: Options,
        work: impl AsyncFnOnce(Import<'_>) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let (portal, runtime) = (portal.clone(), tokio::runtime::Handle::current());
        let blocking = move || {
            let _until_done = self.0;
            let progress = ProgressBar::hidden();
            runtime.block_on(work(Import { portal: &portal, actor: &actor, options: &options, progress }))
        };
        tokio::task::spawn_blocking(blocking).await?
    }
}
