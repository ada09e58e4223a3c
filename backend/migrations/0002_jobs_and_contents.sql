-- Whatever must happen later or again. Any replica may run a row once it is due.
CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    payload TEXT NOT NULL, -- JSON
    attempts BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);
CREATE INDEX jobs_by_due ON jobs (kind, due_at);
INSERT INTO jobs (id, kind, payload, attempts, due_at)
SELECT id, CASE WHEN message LIKE '{"mail"%' THEN 'mail' ELSE 'webhook' END, message, attempts, due_at FROM outbox;
DROP TABLE outbox;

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

DROP INDEX requests_by_batch;
CREATE INDEX requests_by_batch ON requests (batch, number) WHERE batch IS NOT NULL;

-- The identity provider's refresh token, encrypted under a key that only the chat host holds.
ALTER TABLE grants ADD COLUMN provider_token TEXT;
ALTER TABLE grants ADD COLUMN check_claimed_until BIGINT;
-- When a refresh token stops working because its twin from a retry was used.
ALTER TABLE credentials ADD COLUMN retires_at BIGINT;
CREATE INDEX oauth_clients_by_expiry ON oauth_clients (is_used, expires_at);
