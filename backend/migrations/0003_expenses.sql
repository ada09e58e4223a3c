-- The European Central Bank's reference rates.
CREATE TABLE exchange_rates (
    currency TEXT NOT NULL,
    day TEXT NOT NULL,
    per_euro TEXT NOT NULL,
    PRIMARY KEY (currency, day)
);

-- Rates that finance has typed in. Each holds only where no shipped, configured or imported rate does.
CREATE TABLE entered_rates (
    id BIGINT PRIMARY KEY,
    category TEXT NOT NULL, -- mileage or per_diem
    scheme TEXT NOT NULL, -- or, for mileage in a country that has none, that country
    country TEXT, -- of a per diem abroad
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    currency TEXT NOT NULL,
    unit TEXT,
    rate TEXT NOT NULL, -- for a mile, a kilometre or a full day
    band_after TEXT, -- the distance in a tax year after which the next one holds
    band_rate TEXT,
    part_day TEXT,
    lodging TEXT,
    source TEXT NOT NULL
);

ALTER TABLE claim_lines ADD COLUMN vat TEXT NOT NULL DEFAULT '[]'; -- JSON
ALTER TABLE claim_lines ADD COLUMN cost_center TEXT;
ALTER TABLE claim_lines ADD COLUMN reduction TEXT; -- JSON: what an approver took off
ALTER TABLE claim_lines ADD COLUMN awaits_rate BIGINT NOT NULL DEFAULT 0;
CREATE INDEX claim_lines_awaiting_rates ON claim_lines (request_id) WHERE awaits_rate = 1;
CREATE INDEX claim_lines_by_date ON claim_lines (date);
CREATE INDEX request_events_by_decider ON request_events (decider_id) WHERE decider_id IS NOT NULL;

ALTER TABLE batches ADD COLUMN employer TEXT NOT NULL DEFAULT ''; -- empty for people who have none
ALTER TABLE batches ADD COLUMN cut_off TEXT;

-- Where one employer's expenses are posted.
CREATE TABLE ledgers (
    employer TEXT PRIMARY KEY,
    accounts TEXT NOT NULL -- JSON
);

-- It now holds the tables for abroad too, with a country in place of a state.
DROP INDEX localities_by_state;
CREATE INDEX localities_by_table ON localities (scheme, valid_from, state);
