//! A download that is sent while it is written, so that its size costs no memory.

use std::{
    io::{self, BufWriter, Write},
    sync::mpsc::{SyncSender, sync_channel},
};

use futures_util::stream;
use poem::Body;
use tokio::sync::Semaphore;

const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 4;
/// Each holds a thread for as long as its reader takes.
static WRITERS: Semaphore = Semaphore::const_new(32);

pub struct Chunks(SyncSender<io::Result<Vec<u8>>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.0.send(Ok(chunk.into())).map(|()| chunk.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// If `write` fails, the download breaks off, and a browser does not take it for whole.
pub async fn streamed(write: impl AsyncFnOnce(BufWriter<Chunks>) -> anyhow::Result<()> + Send + 'static) -> Body {
    let (permit, runtime) = (WRITERS.acquire().await, tokio::runtime::Handle::current());
    let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
    tokio::task::spawn_blocking(move || {
        let _until_done = permit;
        if let Err(error) = runtime.block_on(write(BufWriter::with_capacity(CHUNK_BYTES, Chunks(sender.clone())))) {
            tracing::warn!("a download broke off: {error:#}");
            sender.send(Err(io::Error::other("the download broke off"))).ok();
        }
    });
    Body::from_bytes_stream(stream::unfold(receiver, |receiver| async {
        tokio::task::spawn_blocking(move || Some((receiver.recv().ok()?, receiver))).await.ok()?
    }))
}
