-- The last part of schema 2: drops what has been moved.

DROP TABLE outbox;
DROP TABLE claimed_days;

UPDATE requests SET title = '' WHERE kind = 'profile_change';
UPDATE requests SET currency = 'XXX' WHERE total IS NULL;
DROP INDEX requests_by_batch;
ALTER TABLE requests DROP COLUMN body;
ALTER TABLE requests DROP COLUMN timeline;
ALTER TABLE requests DROP COLUMN batch;
ALTER TABLE requests DROP COLUMN payslip_id;

ALTER TABLE pay_runs DROP COLUMN summary;

DROP INDEX employees_by_manager;
DROP INDEX employees_by_name;
ALTER TABLE employees DROP COLUMN is_active;
CREATE INDEX employees_by_manager ON employees (manager_id, standing, name);
CREATE INDEX employees_by_name ON employees (standing, name);
