-- +goose Up

ALTER TABLE till.items
    ADD waiting bigint[], -- Orders in its line, by their quantity. Null if there are none.
    ADD turns   bigint NOT NULL DEFAULT 0,
    ADD CONSTRAINT waiting_is_not_negative CHECK (0 <= ALL (waiting)) NOT VALID;
CREATE INDEX items_with_lines ON till.items (shop, sku) WHERE waiting IS NOT NULL OR turns > 0;

-- A row for each order while it waits.
CREATE TABLE till.waits (
    seq        bigint NOT NULL, -- Of its one record.
    lot        bigint NOT NULL,
    expires_at timestamptz NOT NULL,
    shop       integer NOT NULL,
    quantity   integer NOT NULL,
    spot       bytea NOT NULL, -- A hash of its SKU and customer.
    sku        text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, spot)
);
CREATE INDEX waits_in_line ON till.waits (shop, sku, quantity, lot, spot);
CREATE INDEX waits_by_end ON till.waits (shop, expires_at, spot);

-- A time of an item's definition. Postgres has no year 0000.
CREATE FUNCTION till.time_in(definition jsonb, field text) RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN definition ->> field LIKE '0000%' THEN '-infinity' ELSE (definition ->> field)::timestamptz END;

-- One row. The secret behind draws and tickets: whoever has it can foresee the first and forge the second.
CREATE TABLE till.secrets (
    one    boolean PRIMARY KEY DEFAULT true CONSTRAINT there_is_one_secret CHECK (one),
    secret bytea NOT NULL
);
INSERT INTO till.secrets (secret) VALUES (sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())));
