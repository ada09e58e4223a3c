//! Typed settings, travel policy, allowance rates and import presets, with their defaults compiled in.

mod feed;
pub mod holidays;
mod layers;
pub mod mapping;
mod pay_days;
pub mod rates;
mod settings;
mod time_zone;
pub mod travel;
mod webhook;

pub use feed::Feed;
pub use layers::Layers;
pub use pay_days::PayDays;
pub use settings::{Oidc, Secret, Settings};
pub use time_zone::TimeZone;
pub use webhook::{Webhook, WebhookFormat};
