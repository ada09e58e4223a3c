//! The kit through the wire. One binary, because each more would cost a link.

// Clippy exempts test functions, but not the helpers that they share.
#![allow(clippy::unwrap_used)]

mod apps;
mod bridges;
mod calls;
mod checks;
mod examples;
mod fixtures;
mod guards;
mod hosts;
mod legacy_sse;
mod lifecycle;
mod mock_provider;
mod process;
mod rest;
mod store;
mod views;

#[path = "../../examples/claude_bridge.rs"]
mod claude_bridge;
#[path = "../../examples/counter.rs"]
mod counter;
#[path = "../../examples/ecommerce_ops.rs"]
mod ecommerce_ops;
#[path = "../../examples/field_dispatch.rs"]
mod field_dispatch;
#[path = "../../examples/gpt_bridge.rs"]
mod gpt_bridge;
#[path = "../../examples/support_hub.rs"]
mod support_hub;
#[path = "../../examples/todo.rs"]
mod todo;
