//! Words in the reader's language, from [Fluent](https://projectfluent.org) files.
//!
//! A build script turns each message in `locales/en` into a function, and fails if another language lacks the message
//! or one of its variables. The function gives a [`Phrase`], which is worded only once a reader's locale is known.

#[cfg(feature = "build")]
pub mod build;
#[cfg(feature = "runtime")]
mod catalog;
#[cfg(feature = "runtime")]
mod phrase;

#[cfg(feature = "runtime")]
pub use {
    catalog::{Catalog, ENGLISH, PSEUDO_LOCALE},
    phrase::{Argument, Html, Phrase, Spelling, escape, template_values},
};
