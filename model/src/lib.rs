//! What the portal's facts are made of. There is no I/O here, and no words for a reader.
//!
//! The database stores these types, so a change to how one is serialized needs a migration.

/// An enum whose variants each have one fixed name, which is how they are stored and sent.
macro_rules! named_enum {
    ($(#[$attribute:meta])* $type:ident { $($(#[$about:meta])* $variant:ident = $name:literal),+ $(,)? }) => {
        $(#[$attribute])*
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord,
            serde::Serialize, serde::Deserialize, schemars::JsonSchema,
        )]
        pub enum $type {
            $($(#[$about])* #[serde(rename = $name)] $variant),+
        }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(self.name())
            }
        }
    };
}

mod actor;
mod claim;
mod contact;
mod flag;
mod handbook;
mod ids;
mod ledger;
mod money;
mod pay;
mod person;
mod request;
mod time_off;
mod topic;
mod upkeep;
mod working;

pub use actor::*;
pub use claim::*;
pub use contact::*;
pub use flag::*;
pub use handbook::*;
pub use ids::*;
pub use ledger::*;
pub use money::*;
pub use pay::*;
pub use person::*;
pub use request::*;
pub use time_off::*;
pub use topic::*;
pub use upkeep::*;
pub use working::*;
