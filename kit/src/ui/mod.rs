//! How a view reaches the screen: the wrapper that hosts load, the frontend that it frames, and `/preview`.

mod assets;
mod compact;
mod frontend;
mod preview;
mod short_names;
mod tokens;
mod wrapper;

pub(crate) use assets::script_json;
pub use assets::{BASE_STYLE, Script, VIEW_RUNTIME};
pub use frontend::frontend;
pub(crate) use preview::preview_routes;
pub(crate) use wrapper::{MCP_APP_MIME, SKYBRIDGE_MIME, Wrapper, render_tool};
