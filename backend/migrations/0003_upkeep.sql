ALTER TABLE sources ADD COLUMN last_file TEXT; -- JSON
ALTER TABLE sources ADD COLUMN due_every_days BIGINT; -- null for its kind's usual rhythm, and 0 for never
ALTER TABLE sources ADD COLUMN releases_on_pay_day BIGINT NOT NULL DEFAULT 0;

-- A file from the inbox or a feed. Its row outlives its content, so that it is known if it comes again.
CREATE TABLE arrivals (
    id TEXT PRIMARY KEY,
    source TEXT, -- the name of its folder or feed, or else of the source that it was recognised as
    name TEXT NOT NULL,
    kind TEXT,
    digest TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    arrived_at BIGINT NOT NULL,
    state TEXT NOT NULL, -- new, asks, faulty, held_back, imported or dropped
    is_due BIGINT NOT NULL, -- whether it is to be tried, or tried again
    content BYTEA
);
CREATE INDEX arrivals_by_digest ON arrivals (digest);
CREATE INDEX arrivals_by_state ON arrivals (state, is_due);

-- Feeds and files in the inbox that cannot be read at present.
CREATE TABLE feed_faults (
    name TEXT PRIMARY KEY,
    is_feed BIGINT NOT NULL,
    fault TEXT NOT NULL,
    since BIGINT NOT NULL
);

-- What has had its one reminder, for as long as it stays overdue.
CREATE TABLE reminders (
    subject TEXT PRIMARY KEY
);

-- Digests of what erased people were known by, so that no import brings them back.
CREATE TABLE erased (
    digest TEXT NOT NULL,
    stand_in TEXT NOT NULL, -- the nameless record that has taken the person's place
    left_on TEXT NOT NULL,
    PRIMARY KEY (digest, stand_in)
);

-- An empty country stands for all that have no rule of their own.
CREATE TABLE retention (
    kind TEXT NOT NULL,
    country TEXT NOT NULL,
    years BIGINT NOT NULL,
    set_at BIGINT NOT NULL,
    PRIMARY KEY (kind, country)
);

-- At most one row: the travel policy as an admin last saved it.
CREATE TABLE travel_policy (
    edited TEXT NOT NULL -- JSON
);

ALTER TABLE grants ADD COLUMN is_self_made BIGINT NOT NULL DEFAULT 0; -- a key that its owner made in the browser
