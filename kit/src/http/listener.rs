use std::{
    io::ErrorKind,
    net::{SocketAddr, TcpListener},
    time::Duration,
};

use anyhow::{Context, bail};
use futures_util::{FutureExt, future::BoxFuture};
use poem::{Endpoint, EndpointExt, listener::TcpAcceptor};
use socket2::SockRef;
use tokio_util::sync::CancellationToken;

use super::connection::{BusyConnections, TimedAcceptor};

const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);
const BACKLOG: i32 = 4096;

/// A bound port that is not yet served.
pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
}

impl Listener {
    /// `setting` is the variable that a user changes when the port is taken.
    pub fn bind(host: &str, port: u16, setting: &str) -> anyhow::Result<Self> {
        let socket = match TcpListener::bind((host, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                bail!("port {port} is already in use. Stop the program that holds it, or set {setting} to a free one.")
            }
            bound => bound.with_context(|| format!("cannot listen on {host}:{port}"))?,
        };
        socket.set_nonblocking(true)?;
        // Connections inherit this. Without it, each event of a stream waits 40 ms for an acknowledgement.
        SockRef::from(&socket).set_tcp_nodelay(true)?;
        SockRef::from(&socket).listen(BACKLOG)?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `shutdown`, then lets requests under way finish.
    pub fn serve(
        self,
        endpoint: impl Endpoint + 'static,
        shutdown: &Shutdown,
    ) -> BoxFuture<'static, anyhow::Result<()>> {
        let stopped = shutdown.begun();
        async move {
            let busy = BusyConnections::default();
            let server =
                poem::Server::new_with_acceptor(TimedAcceptor(TcpAcceptor::from_std(self.socket)?, busy.clone()));
            let endpoint = endpoint.around(move |next, request| {
                let kept_open = busy.keep_open(&request);
                async move {
                    let _until_answered = kept_open;
                    Ok(next.get_response(request).await)
                }
            });
            Ok(server.run_with_graceful_shutdown(endpoint, stopped, Some(SHUTDOWN_GRACE)).await?)
        }
        .boxed()
    }
}

/// Tells servers, streams and background work to finish.
#[derive(Clone, Default)]
pub struct Shutdown(CancellationToken);

impl Shutdown {
    /// Begins on Ctrl-C or SIGTERM.
    pub fn on_signal() -> anyhow::Result<Self> {
        #[cfg(unix)]
        let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        #[cfg(windows)]
        let mut terminate = tokio::signal::windows::ctrl_close()?;
        let shutdown = Self::default();
        let trigger = shutdown.clone();
        tokio::spawn(async move {
            tokio::select! {
                _ = tokio::signal::ctrl_c() => {}
                _ = terminate.recv() => {}
            }
            trigger.begin();
        });
        Ok(shutdown)
    }

    pub fn begin(&self) {
        self.0.cancel();
    }

    pub fn begun(&self) -> impl Future<Output = ()> + Send + use<> {
        self.0.clone().cancelled_owned()
    }
}
