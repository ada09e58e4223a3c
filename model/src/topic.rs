//! What an import can ask about.

use std::{fmt, str::FromStr};

named_enum! {
    /// In the order in which questions are put.
    About {
        Kind = "kind",
        Sheet = "sheet",
        Source = "source",
        /// This and the next are asked only of a file that came by itself.
        Older = "older",
        CutShort = "cut-short",
        /// Which column holds a field that the import needs. The subject is the field.
        Field = "field",
        Continuation = "continuation",
        Summaries = "summaries",
        /// The subject is the column's name.
        Column = "column",
        /// The subject is what a row of a long pay file calls its line.
        Line = "line",
        DateOrder = "date-order",
        DecimalMark = "decimal-mark",
        Unit = "unit",
        /// Whether balances are what is left after future bookings.
        Bookings = "bookings",
        /// This and the next have a type of leave as their subject.
        Holiday = "holiday",
        Balance = "balance",
        Currency = "currency",
        PayDate = "pay-date",
        Signs = "signs",
        Rounding = "rounding",
        Numbering = "numbering",
        /// All matches by name at once.
        Names = "names",
        /// The subject is a name in the file.
        Person = "person",
        /// The subject is one of the source's own employee numbers.
        Number = "number",
        /// The subject is a word in a status column, or `*` for a starred name.
        Status = "status",
        /// "Active" beside a past leaving date. The subject is an employee ID, or empty for all of them.
        PastLastDay = "past-last-day",
        ReusedId = "reused-id",
        /// An approved change against the file's new value. The subject is an employee ID and the detail.
        Detail = "detail",
        Returners = "returners",
        Missing = "missing",
        MissingAbsences = "missing-absences",
        ManyLeavers = "many-leavers",
        LastAdmin = "last-admin",
        /// This and the next have a pay date as their subject.
        FarDate = "far-date",
        Overlap = "overlap",
        /// This and the next two have what several documents' names share as their subject.
        Document = "document",
        Title = "title",
        Year = "year",
        /// The subject is a file's name.
        Owner = "owner",
        Personal = "personal",
        Audience = "audience",
        /// The subject is the name of a policy's file.
        Replaces = "replaces",
        RunKind = "run-kind",
        Problems = "problems",
        Employer = "employer",
        PayDays = "pay-days",
    }
}

/// The cause of one question, written as `column:Overtime` or `pay-date`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Topic {
    pub about: About,
    pub subject: String,
}

impl About {
    pub fn of(self, subject: impl ToString) -> Topic {
        Topic { about: self, subject: subject.to_string() }
    }
}

impl From<About> for Topic {
    fn from(about: About) -> Self {
        about.of("")
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.subject.is_empty() { self.about.fmt(out) } else { write!(out, "{}:{}", self.about, self.subject) }
    }
}

impl FromStr for Topic {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (about, subject) = text.split_once(':').unwrap_or((text, ""));
        Ok(About::named(about).ok_or_else(|| format!("no question is called \"{about}\""))?.of(subject))
    }
}
