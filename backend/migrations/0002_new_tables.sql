-- The first part of schema 2. Rust then fills the new tables from the old columns, and 0002_old_columns.sql ends it.

-- Whatever must happen later or again. Any replica may run a row once it is due.
CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    payload TEXT NOT NULL, -- JSON
    attempts BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);
CREATE INDEX jobs_by_due ON jobs (kind, due_at);

-- An import stores files here a few at a time, and then points all of its documents at them in one short step.
CREATE TABLE document_contents (
    id TEXT PRIMARY KEY,
    stored_at BIGINT NOT NULL,
    content BYTEA NOT NULL
);
INSERT INTO document_contents (id, stored_at, content) SELECT id, 0, content FROM documents;
ALTER TABLE documents DROP COLUMN content;
ALTER TABLE documents ADD COLUMN content_id TEXT NOT NULL DEFAULT '';
UPDATE documents SET content_id = id;
CREATE INDEX documents_by_content ON documents (content_id);

-- The identity provider's refresh token, encrypted under a key that only the chat host holds.
ALTER TABLE grants ADD COLUMN provider_token TEXT;
ALTER TABLE grants ADD COLUMN check_claimed_until BIGINT;
-- When a refresh token stops working because its twin from a retry was used.
ALTER TABLE credentials ADD COLUMN retires_at BIGINT;
CREATE INDEX oauth_clients_by_expiry ON oauth_clients (is_used, expires_at);

UPDATE oauth_clients SET name = '' WHERE name = 'An unnamed app';
ALTER TABLE grants ADD COLUMN client_id TEXT; -- the OAuth client that a chat host's sign-in came through

ALTER TABLE employees ADD COLUMN standing TEXT NOT NULL DEFAULT 'active'; -- joining, active, left, returning
ALTER TABLE employees ADD COLUMN starts_on TEXT; -- the first day of their latest employment
ALTER TABLE employees ADD COLUMN leaves_on TEXT; -- their last day
ALTER TABLE employees ADD COLUMN time_zone TEXT;
ALTER TABLE employees ADD COLUMN language TEXT;
UPDATE employees SET standing = CASE WHEN is_active = 1 THEN 'active' ELSE 'left' END, starts_on = hire_date;

ALTER TABLE pay_runs ADD COLUMN totals TEXT NOT NULL DEFAULT '[]'; -- JSON: payslips and net pay by currency
ALTER TABLE payslips ADD COLUMN has_reimbursements BIGINT NOT NULL DEFAULT 0;
UPDATE payslips SET has_reimbursements = 1 WHERE lines LIKE '%["reimbursement",%';

ALTER TABLE receipts ADD COLUMN line BIGINT; -- the position of the claim's line that it is for

CREATE TABLE request_events (
    request_id TEXT NOT NULL REFERENCES requests (id),
    position BIGINT NOT NULL,
    day TEXT NOT NULL,
    kind TEXT NOT NULL, -- drafted, submitted, withdrawn, decided, moved, batched, paid, flagged
    decider_id TEXT,
    facts TEXT NOT NULL, -- JSON
    comment TEXT,
    PRIMARY KEY (request_id, position)
);

-- Its destination is the request's title, and its estimated cost the request's total.
CREATE TABLE trips (
    request_id TEXT PRIMARY KEY REFERENCES requests (id),
    purpose TEXT NOT NULL,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    currency TEXT NOT NULL
);

CREATE TABLE claims (
    request_id TEXT PRIMARY KEY REFERENCES requests (id),
    trip_id TEXT REFERENCES requests (id),
    is_trip_approved BIGINT NOT NULL,
    findings TEXT NOT NULL, -- JSON: the flags that checking its lines and receipts gave
    mentions TEXT NOT NULL, -- JSON: the payslip lines that name it
    submission_order BIGINT, -- from its first submission; mileage bands count a person's claims in this order
    batch BIGINT REFERENCES batches (number),
    payslip_id TEXT,
    is_out_of_batch BIGINT NOT NULL
);
CREATE INDEX claims_by_trip ON claims (trip_id) WHERE trip_id IS NOT NULL;
CREATE INDEX claims_by_batch ON claims (batch, request_id) WHERE batch IS NOT NULL;
CREATE INDEX claims_in_order ON claims (submission_order) WHERE submission_order IS NOT NULL;

CREATE TABLE claim_lines (
    request_id TEXT NOT NULL REFERENCES requests (id),
    position BIGINT NOT NULL, -- from 1
    employee_id TEXT NOT NULL,
    date TEXT NOT NULL,
    last_date TEXT NOT NULL,
    category TEXT NOT NULL,
    description TEXT,
    place TEXT,
    total BIGINT NOT NULL, -- in the request's currency
    distance TEXT,
    lodging_cap BIGINT,
    duplicate_key TEXT NOT NULL,
    entry TEXT NOT NULL, -- JSON: as it was entered
    working TEXT NOT NULL, -- JSON
    PRIMARY KEY (request_id, position)
);
CREATE INDEX claim_lines_by_employee ON claim_lines (employee_id, date);

CREATE TABLE profile_changes (
    request_id TEXT PRIMARY KEY REFERENCES requests (id),
    changes TEXT NOT NULL -- JSON
);
