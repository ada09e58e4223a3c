-- One export that recurs, and what has been answered about it.
CREATE TABLE sources (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL, -- people, pay, leave or rates
    headers TEXT NOT NULL, -- JSON: the keys of its latest file's headers
    mapping TEXT NOT NULL, -- JSON
    pay_days TEXT, -- as in the mapping, for reading beside a payslip
    revision BIGINT NOT NULL
);

-- A file in the browser's import, while its questions are answered. Only that browser tab holds its key.
CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    employee_id TEXT NOT NULL,
    name TEXT NOT NULL,
    sealed BYTEA NOT NULL,
    expires_at BIGINT NOT NULL
);

ALTER TABLE employees ADD COLUMN employer TEXT;
ALTER TABLE employees ADD COLUMN payroll_number TEXT;
ALTER TABLE employees ADD COLUMN private_fields TEXT; -- JSON: shown to their owner alone

ALTER TABLE pay_runs ADD COLUMN source_id BIGINT;
ALTER TABLE pay_runs ADD COLUMN employer TEXT;
ALTER TABLE pay_runs ADD COLUMN is_scheduled BIGINT NOT NULL DEFAULT 0; -- a draft that is released on its pay date
ALTER TABLE pay_runs ADD COLUMN redates BIGINT; -- the withdrawn run whose pay it holds under another date
ALTER TABLE payslips ADD COLUMN details TEXT; -- JSON: hours, rates and tax codes

-- Everything that employees see of pay is read through this.
DROP VIEW released_payslips;
CREATE VIEW released_payslips AS
SELECT payslips.*, pay_runs.kind AS run_kind, pay_runs.source_id, pay_runs.employer
FROM payslips JOIN pay_runs ON pay_runs.id = payslips.run_id
WHERE pay_runs.status = 'released';
