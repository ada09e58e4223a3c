//! Why a PDF cannot be read or split.

use lopdf::{DecompressError, Error};

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    Damaged,
    NeedsPassword,
    /// Holds the limit.
    TooManyPages(usize),
    TooLarge,
    HasFormFields,
    /// The page holds something that is not understood well enough to tell what belongs to it.
    CannotBeSeparated,
}

impl Fault {
    /// A decompression bomb is `TooLarge`, and any other error is `otherwise`.
    pub(crate) fn of(error: &Error, otherwise: Self) -> Self {
        match error {
            Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => Self::TooLarge,
            _ => otherwise,
        }
    }
}

/// Turns a missing or mistyped part of a page into a refusal.
pub(crate) trait OrRefuse<T> {
    fn or_refuse(self) -> Result<T, Fault>;
}

impl<T> OrRefuse<T> for Option<T> {
    fn or_refuse(self) -> Result<T, Fault> {
        self.ok_or(Fault::CannotBeSeparated)
    }
}

impl<T> OrRefuse<T> for lopdf::Result<T> {
    fn or_refuse(self) -> Result<T, Fault> {
        self.map_err(|error| Fault::of(&error, Fault::CannotBeSeparated))
    }
}
