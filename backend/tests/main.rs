//! One test binary, because each more would cost a link of the whole portal.

#![allow(clippy::unwrap_used, reason = "clippy exempts tests, but not their helpers")]

mod imports;
mod portal;
mod sign_in;
mod support;
mod upgrade;
mod upkeep;
