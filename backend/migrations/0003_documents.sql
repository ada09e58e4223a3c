ALTER TABLE employees ADD COLUMN personal_email TEXT; -- where a leaver's sign-in link goes
ALTER TABLE employees ADD COLUMN personal_email_key TEXT; -- lower case
ALTER TABLE employees ADD COLUMN imported_personal_email TEXT; -- as the HR system last had it
ALTER TABLE employees ADD COLUMN left_on TEXT; -- when their access ended, for a leaver without a last day
ALTER TABLE employees ADD COLUMN preferred_name TEXT; -- as it stands, for the directory
ALTER TABLE employees ADD COLUMN sort_name BYTEA; -- bytes, so that both databases sort alike
UPDATE employees SET left_on = as_of WHERE standing IN ('left', 'returning');
CREATE INDEX employees_by_personal_email ON employees (personal_email_key) WHERE personal_email_key IS NOT NULL;
DROP INDEX employees_by_manager;
DROP INDEX employees_by_name;
CREATE INDEX employees_by_manager ON employees (manager_id, standing, sort_name);
CREATE INDEX employees_by_name ON employees (standing, sort_name);

ALTER TABLE leave_balances ADD COLUMN source_id BIGINT;

ALTER TABLE documents ADD COLUMN kind TEXT NOT NULL DEFAULT 'tax_form'; -- payslip, tax_form or document
UPDATE documents SET kind = 'payslip' WHERE payslip_id IS NOT NULL;

-- What payroll has said of a payslip's line.
CREATE TABLE line_notes (
    name_key TEXT PRIMARY KEY, -- lower case
    name TEXT NOT NULL,
    earlier_name TEXT,
    explanation TEXT
);

CREATE TABLE letters (
    request_id TEXT PRIMARY KEY REFERENCES requests (id),
    language TEXT NOT NULL,
    template TEXT NOT NULL, -- this and the facts are as the approver saw them
    facts TEXT NOT NULL, -- JSON
    salary TEXT,
    issued_on TEXT
);

-- Only those that the company has edited.
CREATE TABLE letter_templates (
    language TEXT PRIMARY KEY,
    template TEXT NOT NULL
);

-- A leaver's one-use link, or the session that it was spent on. It is no grant, and so opens nothing but documents.
CREATE TABLE leaver_passes (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL, -- link or session
    employee_id TEXT NOT NULL REFERENCES employees (id),
    personal_email TEXT, -- the pass ends if this changes
    expires_at BIGINT NOT NULL
);
CREATE INDEX leaver_passes_by_employee ON leaver_passes (employee_id);
