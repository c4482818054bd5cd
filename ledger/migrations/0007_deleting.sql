-- +goose Up

ALTER TABLE till.shops
    ADD last_erasure bigint NOT NULL DEFAULT 0, -- The seq of the newest customer.erased.
    ADD rewrites     bigint NOT NULL DEFAULT 0, -- Counts finished erasures, which outdate what servers have cached.
    ADD deleted_at   timestamptz; -- From then on it is no shop, and its rows are on their way out.

CREATE TABLE till.item_deletions (
    times bigint NOT NULL CONSTRAINT deletions_are_not_negative CHECK (times >= 0),
    shop  integer NOT NULL,
    sku   text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, sku)
);

-- A row for each erasure while the record is being rewritten, and for a day after. Orphans that
-- turn up in that day are known by the digest.
CREATE TABLE till.erasures (
    shop     integer NOT NULL,
    alias    text COLLATE "C" NOT NULL,
    customer text COLLATE "C", -- Null once it is in no other table.
    digest   bytea NOT NULL,
    epoch    bigint NOT NULL,
    seq      bigint NOT NULL, -- Events up to here are rewritten.
    at       timestamptz NOT NULL,
    due_at   timestamptz NOT NULL DEFAULT now() + interval '2 seconds', -- Any server takes it up from then.
    PRIMARY KEY (shop, alias)
);
CREATE INDEX erasures_under_way ON till.erasures (shop, customer, seq) WHERE customer IS NOT NULL;
CREATE INDEX erasures_by_digest ON till.erasures (digest, shop);
CREATE INDEX erasures_due ON till.erasures (due_at);

-- +goose StatementBegin
CREATE FUNCTION till.digest(customer text) RETURNS bytea LANGUAGE sql STABLE AS $$
    SELECT sha256(secret || convert_to(customer, 'UTF8')) FROM till.secrets WHERE one
$$;

-- An event's data with an alias for its customer, and without references and reasons. It works on
-- the text, which keeps every other byte: a name that is followed by a colon cannot be inside a string.
CREATE FUNCTION till.without_names(data json, alias text) RETURNS json LANGUAGE sql IMMUTABLE AS $$
    SELECT regexp_replace(
        regexp_replace(data::text, '"(reason|reference|payment_reference)":"(?:[^"\\]|\\.)*"', '"\1":null', 'g'),
        '"customer":"(?:[^"\\]|\\.)*"', '"customer":"' || alias || '"'
    )::json
$$;

-- An event's detail, marked as erased. A drawn lot follows from the id, so it goes too.
CREATE FUNCTION till.as_erased(detail json) RETURNS json LANGUAGE sql IMMUTABLE AS $$
    SELECT ((coalesce(detail::jsonb, '{}') #- '{wait,lot}') || '{"erased": true}')::json
$$;

-- Erasing a customer and deleting a shop are the two exceptions.
CREATE OR REPLACE FUNCTION till.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('till.deleting', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE 'till.% is insert-only', TG_TABLE_NAME;
END $$;
-- +goose StatementEnd
