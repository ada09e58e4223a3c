//! Ends a connection whose client has gone, or has stalled.
//!
//! poem 3.1 polls a connection again after hyper has reported it closed (`serve_connection` in its `server.rs`), so a
//! response that streams would live on until a write failed: 20 seconds, for an idle SSE stream. Failing the flush
//! ends that second poll at once.
//!
//! poem's own idle limit starts again with each byte, and then waits for the request to finish. It never ends a
//! client that sends half of its headers, or that stops reading.

use std::{
    collections::HashMap,
    io::{ErrorKind, IoSlice, Result},
    net::SocketAddr,
    pin::Pin,
    sync::{Arc, PoisonError, RwLock},
    task::{Context, Poll, ready},
    time::Duration,
};

use poem::{
    Request,
    http::uri::Scheme,
    listener::{Acceptor, TcpAcceptor},
    web::{LocalAddr, RemoteAddr},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::{Instant, Interval, MissedTickBehavior},
};

/// Longer than a reverse proxy's usual 60 s, so that the proxy is the side that closes an idle connection.
const IDLE_LIMIT: Duration = Duration::from_secs(75);
/// From a request's first byte to the end of its headers.
const HEADERS_LIMIT: Duration = Duration::from_secs(15);
/// Time is counted in these steps, so that no read or write has to look at the clock.
const CHECK_EVERY: Duration = Duration::from_secs(5);
const WAIT_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(20);

/// A token for each open connection, of which each request under way on it holds a copy.
#[derive(Clone, Default)]
pub(super) struct BusyConnections(Arc<RwLock<HashMap<SocketAddr, Arc<()>>>>);

impl BusyConnections {
    /// Keeps the request's connection open while the result is held. The request has a time limit of its own.
    pub fn keep_open(&self, request: &Request) -> Option<Arc<()>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(request.remote_addr().as_socket_addr()?).cloned()
    }

    fn is_kept_open(&self, peer: &SocketAddr) -> bool {
        let busy = self.0.read().unwrap_or_else(PoisonError::into_inner);
        busy.get(peer).is_some_and(|token| Arc::strong_count(token) > 1)
    }
}

pub(super) struct TimedAcceptor(pub TcpAcceptor, pub BusyConnections);

pub(super) struct Connection {
    socket: TcpStream,
    peer: SocketAddr,
    busy: BusyConnections,
    client_has_gone: bool,
    checks: Interval,
    /// Whether anything has been read since the last write.
    is_mid_request: bool,
    time_left: Duration,
}

impl Acceptor for TimedAcceptor {
    type Io = Connection;

    fn local_addr(&self) -> Vec<LocalAddr> {
        self.0.local_addr()
    }

    async fn accept(&mut self) -> Result<(Connection, LocalAddr, RemoteAddr, Scheme)> {
        let accepted = self.0.accept().await;
        if accepted.is_err() {
            // poem tries again at once, which takes a whole core for as long as no file descriptor is free.
            tokio::time::sleep(WAIT_AFTER_FAILED_ACCEPT).await;
        }
        let (socket, local, remote, scheme) = accepted?;
        let peer = *remote.as_socket_addr().ok_or(ErrorKind::AddrNotAvailable)?;
        Ok((Connection::new(socket, peer, self.1.clone()), local, remote, scheme))
    }
}

impl Connection {
    fn new(socket: TcpStream, peer: SocketAddr, busy: BusyConnections) -> Self {
        busy.0.write().unwrap_or_else(PoisonError::into_inner).insert(peer, Arc::default());
        let mut checks = tokio::time::interval_at(Instant::now() + CHECK_EVERY, CHECK_EVERY);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { socket, peer, busy, client_has_gone: false, checks, is_mid_request: false, time_left: IDLE_LIMIT }
    }

    /// Waits for the client, and fails once its time is up.
    fn poll_stalled<T>(&mut self, context: &mut Context) -> Poll<Result<T>> {
        while !self.time_left.is_zero() {
            ready!(self.checks.poll_tick(context));
            if !self.busy.is_kept_open(&self.peer) {
                self.time_left = self.time_left.saturating_sub(CHECK_EVERY);
            }
        }
        self.client_has_gone = true;
        Poll::Ready(Err(ErrorKind::TimedOut.into()))
    }

    fn after_write(&mut self, context: &mut Context, written: Poll<Result<usize>>) -> Poll<Result<usize>> {
        if written.is_pending() {
            return self.poll_stalled(context);
        }
        self.is_mid_request = false;
        self.time_left = IDLE_LIMIT;
        written
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.busy.0.write().unwrap_or_else(PoisonError::into_inner).remove(&self.peer);
    }
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<Result<()>> {
        let room = buffer.remaining();
        let Poll::Ready(outcome) = Pin::new(&mut self.socket).poll_read(context, buffer) else {
            return self.poll_stalled(context);
        };
        self.client_has_gone |= room > 0 && buffer.remaining() == room;
        if !self.is_mid_request {
            self.is_mid_request = true;
            self.time_left = HEADERS_LIMIT;
        }
        Poll::Ready(outcome)
    }
}

impl AsyncWrite for Connection {
    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<()>> {
        if self.client_has_gone {
            return Poll::Ready(Err(ErrorKind::BrokenPipe.into()));
        }
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write(context, bytes);
        self.after_write(context, written)
    }

    fn poll_write_vectored(mut self: Pin<&mut Self>, context: &mut Context, parts: &[IoSlice]) -> Poll<Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write_vectored(context, parts);
        self.after_write(context, written)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}
