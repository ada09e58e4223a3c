//! The company's policies, cut into passages and searched.

mod excerpts;
mod index;
mod query;
mod ranking;
pub mod store;
mod terms;
mod tools;
mod travel_policy;
mod vocabulary;

pub use tools::tools;
