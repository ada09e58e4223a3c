//! Each step from one schema to the next. All steps of an upgrade share one transaction.
//!
//! A step that has been released is never edited, and uses none of today's types, which may change under it.
//! It may mix SQL and Rust, and ask `is_postgres` where the two databases differ.

mod schema_1_english;
mod to_schema_2;
mod to_schema_3;

use super::Transaction;

pub const LATEST: usize = 3;

pub async fn apply(tx: &Transaction, version: usize) -> anyhow::Result<()> {
    match version {
        1 => tx.execute_script(include_str!("../../../migrations/0001_initial.sql")).await,
        2 => to_schema_2::apply(tx).await,
        3 => to_schema_3::apply(tx).await,
        _ => anyhow::bail!("there is no schema {version}"),
    }
}
