//! Decompresses streams within the limits, and compresses those that were written anew.

use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use lopdf::{Dictionary, Object, Stream};

use super::{Copier, Purpose};
use crate::{Fault, fault::OrRefuse, limits};

const ZLIB_HEADER_BYTES: usize = 2;

impl<'a> Copier<'a> {
    pub(super) fn decode(&mut self, original: &'a Stream, limit: usize) -> Result<Vec<u8>, Fault> {
        // lopdf ignores a filter or its parameters if they are given by reference.
        let mut stream = Stream::new(Dictionary::new(), original.content.clone());
        for key in ["Filter", "DecodeParms"] {
            let items = self.items(&original.dict, key).iter().map(|item| Ok(self.source.dereference(item)?.1.clone()));
            let items: Vec<Object> = items.collect::<lopdf::Result<_>>().or_refuse()?;
            if !items.is_empty() {
                stream.dict.set(key, items);
            }
        }
        let decoded = stream.get_plain_content_with_limit(limit).or_refuse()?;
        self.decoded_bytes += decoded.len().max(original.content.len());
        limits::check(self.decoded_bytes, limits::DECODED_BYTES)?;
        if is_cut_short(&stream, limit) { Err(Fault::CannotBeSeparated) } else { Ok(decoded) }
    }

    pub(super) fn stream(&self, entries: Dictionary, content: Vec<u8>) -> Result<Stream, Fault> {
        let mut stream = Stream::new(entries, content);
        if self.purpose == Purpose::HandingOut {
            stream.compress().or_refuse()?;
        }
        Ok(stream)
    }
}

/// lopdf returns the start of a broken stream as if it were the whole, which would give a page that lacks some lines.
fn is_cut_short(stream: &Stream, limit: usize) -> bool {
    let is_deflated = stream.filters().is_ok_and(|filters| filters.first() == Some(&b"FlateDecode".as_slice()));
    // The checksum is left out, because some writers get it wrong and viewers accept that.
    let deflated = stream.content.get(ZLIB_HEADER_BYTES..).filter(|_| is_deflated);
    deflated.is_some_and(|bytes| io::copy(&mut DeflateDecoder::new(bytes).take(limit as u64), &mut io::sink()).is_err())
}
