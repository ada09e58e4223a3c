//! The importers through the real command, on a real database.

mod corrections;
mod documents;
mod leave;
mod limits;
mod manual;
mod mappings;
mod pay;
mod people;
mod rates;
mod repeats;
mod spellings;
mod stored;
mod workbooks;
mod xlsx;
