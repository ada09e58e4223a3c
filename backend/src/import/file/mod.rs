//! Turns a file's bytes into sheets of cells.

mod ods;
mod sheet;
mod text;
mod workbook;
mod xls;
mod xlsx;

use std::{io::Read, path::Path};

use anyhow::Context;
use portal_frontend::{Phrase, words as t};
pub use sheet::{Row, Sheet};
pub(super) use text::decode;

use super::limits::{Room, Size};

/// An OpenDocument archive starts with its type, unpacked.
const ODS_TYPE: &[u8] = b"opendocument.spreadsheet";

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// Refuses an oversized file before reading it, and stops reading a pipe that turns out to be one.
    pub fn read(path: &Path, most_bytes: usize) -> anyhow::Result<Self> {
        let cannot_read = || format!("cannot read {}", path.display());
        let too_large = || format!("{} is larger than {} MB", path.display(), most_bytes >> 20);
        let file = std::fs::File::open(path).with_context(cannot_read)?;
        let size = file.metadata().with_context(cannot_read)?.len();
        anyhow::ensure!(size <= most_bytes as u64, too_large());
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(most_bytes as u64 + 1).read_to_end(&mut bytes).with_context(cannot_read)?;
        anyhow::ensure!(bytes.len() <= most_bytes, too_large());
        Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into(), bytes })
    }

    /// Each visible sheet, or the one `wanted`. `score` says how well a separator's reading of a text file fits.
    pub(super) fn sheets<S: Ord>(
        self,
        wanted: Option<&str>,
        limit: Size,
        score: impl Fn(&Sheet) -> S,
    ) -> Result<Vec<Sheet>, Phrase> {
        let bytes = &self.bytes[..];
        let room = Room::new(limit);
        let is_ods = || bytes.windows(ODS_TYPE.len()).take(100).any(|window| window == ODS_TYPE);
        match bytes {
            [b'P', b'K', 3, 4, ..] if is_ods() => ods::read(bytes, wanted, room),
            [b'P', b'K', 3, 4, ..] => xlsx::read(bytes, wanted, room),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => xls::read(bytes, wanted, room),
            [b'%', b'P', b'D', b'F', ..] => Err(t::is_a_pdf()),
            _ => Ok(vec![text::read(bytes, room, score)?]),
        }
    }
}
