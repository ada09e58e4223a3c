ALTER TABLE employees ADD COLUMN region TEXT; -- as the HR system writes it

-- The handbook's documents.
CREATE TABLE policies (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL, -- of its file
    title TEXT NOT NULL,
    audience TEXT NOT NULL, -- JSON
    imported_on TEXT NOT NULL,
    digest TEXT NOT NULL,
    text_bytes BIGINT NOT NULL,
    passages TEXT NOT NULL, -- JSON
    content BYTEA NOT NULL
);

-- At most one row, which changes with any policy. A server searches its index only while this stays the same.
CREATE TABLE handbook_revision (
    revision TEXT NOT NULL
);

-- Whom to ask. An empty country stands for all of them.
CREATE TABLE contacts (
    country TEXT NOT NULL,
    topic TEXT NOT NULL,
    name TEXT,
    email TEXT,
    link TEXT,
    PRIMARY KEY (country, topic)
);

ALTER TABLE leave_balances ADD COLUMN figures TEXT NOT NULL DEFAULT '{}'; -- JSON: what else the export says
ALTER TABLE leave_balances ADD COLUMN deducts_bookings BIGINT; -- null until somebody has said

-- Whether a manager may see balances of a type. They see none of a type that is not here.
CREATE TABLE leave_types (
    type_key TEXT PRIMARY KEY,
    is_holiday BIGINT NOT NULL
);

CREATE TABLE absences (
    source_id BIGINT NOT NULL,
    employee_id TEXT NOT NULL REFERENCES employees (id),
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    leave_type TEXT NOT NULL,
    is_approved BIGINT NOT NULL,
    balance_key TEXT NOT NULL, -- the type of balance that it draws on
    amount TEXT,
    unit TEXT,
    PRIMARY KEY (employee_id, last_day, first_day, leave_type, is_approved, source_id)
);

-- Days that the company adds to the public holidays, or takes from them. An empty country or region stands for all.
CREATE TABLE company_days (
    day TEXT NOT NULL,
    country TEXT NOT NULL,
    region TEXT NOT NULL,
    kind TEXT NOT NULL, -- company, public or working
    name TEXT NOT NULL,
    PRIMARY KEY (day, country, region)
);
