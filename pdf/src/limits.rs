//! The bounds on what a PDF may ask of memory and time.

use crate::Fault;

const MIB: usize = 1024 * 1024;

pub const PAGES: usize = 20_000;
/// Numbers, names, strings and containers in a file. Each takes over 100 bytes of memory, however short it is.
pub const VALUES: usize = 3_000_000;
/// One decompressed stream of objects or drawing instructions.
pub const PARSED_STREAM_BYTES: usize = 4 * MIB;
/// The arrays in such a stream. Two bytes make one, and lopdf then sets aside some 600.
pub const ARRAYS: usize = 200_000;
/// All object streams of a file, decompressed.
pub const OBJECT_STREAM_BYTES: usize = 64 * MIB;
/// One decompressed font or character map.
pub const FONT_BYTES: usize = 32 * MIB;
/// Everything that one call decompresses to read or extract pages.
pub const DECODED_BYTES: usize = 128 * MIB;
/// The operators and operands of a page. A form counts each time that it is drawn.
pub const STEPS: usize = 1_000_000;
/// The bytes of text that a page shows, counted like its steps.
pub const TEXT_BYTES: usize = 100_000;
/// Graphics states that one drawing has saved and not yet restored.
pub const SAVED_STATES: usize = 1_000;
/// Objects within objects. A cycle ends here too.
pub const DEPTH: usize = 32;

pub fn check(amount: usize, limit: usize) -> Result<(), Fault> {
    if amount > limit { Err(Fault::TooLarge) } else { Ok(()) }
}

/// At least the number of arrays that parsing would give, known without parsing.
pub fn possible_arrays(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'[').count()
}
