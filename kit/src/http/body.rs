use bytes::Bytes;
use futures_util::StreamExt;
use poem::{Body, Request, http::header};
use serde_json::Value;

use super::{limits::busy, memory};
use crate::{Code, Error, Result, words};

/// Parsed JSON takes many times the memory of its text, so the number of values is limited as well as the bytes.
const MOST_JSON_VALUES: usize = 50_000;
const BYTES_PER_PARSED_VALUE: usize = 128;

/// Reads a body of at most `limit` bytes. One that declares more is refused unread.
pub async fn read_body(request: &Request, body: Body, limit: usize) -> Result<Bytes> {
    let too_large = || {
        Error::new(Code::TooLarge, words::too_large())
            .for_programs(format!("The request is larger than {} KiB.", limit >> 10))
    };
    let declared = request.header(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    if declared.is_some_and(|length| length > limit as u64) {
        return Err(too_large());
    }
    let mut chunks = std::pin::pin!(body.into_bytes_stream());
    let mut length = 0;
    let mut kept = Some(Vec::new());
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| Error::invalid("", "The request ended before its body did."))?;
        length += chunk.len();
        if length > limit {
            return Err(too_large());
        }
        // With no room the rest is still read, and dropped: a client that is cut off never sees `Retry-After`.
        kept = kept.filter(|_| memory::reserve(length));
        if let Some(kept) = &mut kept {
            kept.extend_from_slice(&chunk);
        }
    }
    kept.map(Bytes::from).ok_or_else(busy)
}

pub(crate) async fn read_json_bytes(request: &Request, body: Body, limit: usize) -> Result<Bytes> {
    let bytes = read_body(request, body, limit).await?;
    let values = if bytes.len() > MOST_JSON_VALUES { count_values(&bytes) } else { 0 };
    if values > MOST_JSON_VALUES {
        return Err(Error::new(Code::TooLarge, format!("The request holds more than {MOST_JSON_VALUES} values.")));
    }
    memory::reserve(bytes.len() + values * BYTES_PER_PARSED_VALUE).then_some(bytes).ok_or_else(busy)
}

/// Counts without parsing, by the separators that stand outside strings.
fn count_values(json: &[u8]) -> usize {
    let mut bytes = json.iter();
    let mut in_string = false;
    let mut values = 0;
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            _ => {}
        }
    }
    values
}

/// Reads a JSON body. An empty one stands for `{}`.
pub async fn read_json(request: &Request, body: Body, limit: usize) -> Result<Value> {
    let bytes = read_json_bytes(request, body, limit).await?;
    let json = if bytes.trim_ascii().is_empty() { b"{}" } else { &bytes[..] };
    serde_json::from_slice(json).map_err(|error| Error::invalid("", format!("The body is not valid JSON: {error}.")))
}
