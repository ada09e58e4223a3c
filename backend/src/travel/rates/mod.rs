//! Per diem and mileage: which rate holds, and what it comes to.

mod allowance;
pub mod localities;
pub mod mileage;
pub mod per_diem;
pub mod schemes;
pub mod store;
