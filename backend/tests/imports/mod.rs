//! The importers through the real command, on a real database.

mod corrections;
mod documents;
mod documents_by_text;
mod layouts;
mod leave;
mod leavers;
mod limits;
mod manual;
mod mappings;
mod pay;
mod people;
mod rates;
mod registers;
mod repeats;
mod sources;
mod spellings;
mod stored;
mod workbooks;
mod xlsx;
