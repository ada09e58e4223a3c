//! The types that a statement's parameter may have, and how each is stored.

use chrono::NaiveDate;
use portal_model::*;
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Blob, Value};

pub trait Bind {
    fn value(&self) -> Value;
}

/// A column that holds JSON, as a parameter or as part of a row.
pub struct Json<T>(pub T);

impl<T: Serialize> Bind for Json<T> {
    fn value(&self) -> Value {
        Value::Text(serde_json::to_string(&self.0).expect("stored types have string keys"))
    }
}

impl<'de, T: de::DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(<&str>::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}

impl<T: Bind + ?Sized> Bind for &T {
    fn value(&self) -> Value {
        (**self).value()
    }
}

impl<T: Bind> Bind for Option<T> {
    fn value(&self) -> Value {
        self.as_ref().map_or(Value::Null, Bind::value)
    }
}

macro_rules! bind {
    ($($($type:ty),+ => |$it:ident| $value:expr;)+) => {$($(
        impl Bind for $type {
            fn value(&self) -> Value {
                let $it = self;
                $value
            }
        }
    )+)+};
}

bind! {
    bool, i32, u32 => |number| Value::Integer((*number).into());
    i64 => |number| Value::Integer(*number);
    usize => |count| Value::Integer(i64::try_from(*count).unwrap_or(i64::MAX));
    RunId, BatchNumber, SourceId => |id| Value::Integer(id.0);
    str, String, EmployeeId, RequestId, PayslipId, ReceiptId, DocumentId, GrantId => |text| Value::Text(text[..].into());
    NaiveDate, Decimal => |it| Value::Text(it.to_string());
    Blob => |bytes| Value::Bytes(bytes.0.clone());
    Currency => |currency| Value::Text(currency.code().into());
    Role, Standing, RequestKind, Status, RunKind, RunStatus, DocumentKind, DistanceUnit,
    Matter, DayKind, ArrivalState, FeedFault, RecordKind => |variant| Value::Text(variant.name().into());
}
