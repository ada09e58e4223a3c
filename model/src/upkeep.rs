//! Files that come by themselves, and how long records are kept.

named_enum! {
    /// What has become of a file from the inbox or a feed.
    ArrivalState {
        New = "new",
        Asks = "asks",
        Faulty = "faulty",
        /// It is imported, apart from changes that only payroll may make.
        HeldBack = "held_back",
        Imported = "imported",
        Dropped = "dropped",
    }
}

named_enum! {
    /// Why a feed or the inbox gave no file.
    FeedFault {
        Unreachable = "unreachable",
        TimedOut = "timed_out",
        Refused = "refused",
        Throttled = "throttled",
        Failed = "failed",
        TooLarge = "too_large",
        NoRows = "no_rows",
        Loops = "loops",
        Incomplete = "incomplete",
        OtherSite = "other_site",
        Unreadable = "unreadable",
    }
}

named_enum! {
    /// What a rule of retention is for.
    RecordKind { Pay = "pay", Claims = "claims", Absences = "absences", Trail = "trail", Leavers = "leavers" }
}
