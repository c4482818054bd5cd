-- +goose Up

-- Any cart may wait, in a waitlist that items can share.
--
-- A subscriber leaves the new tables empty, since its publisher is going to send them.

DROP FUNCTION till.waits_from;
DROP FUNCTION till.time_in;

-- The waiting orders whose first choice names the item, and those that need it at all.
ALTER TABLE till.item_definitions
    ADD orders_waiting bigint NOT NULL DEFAULT 0,
    ADD awaited        bigint NOT NULL DEFAULT 0,
    ADD CONSTRAINT waiting_is_within_awaited CHECK (orders_waiting BETWEEN 0 AND awaited);
UPDATE till.item_definitions SET (orders_waiting, awaited) = (SELECT sum(orders), sum(orders) FROM unnest(waiting) AS orders)
WHERE waiting IS NOT NULL;
CREATE INDEX items_by_waitlist ON till.item_definitions (shop, (definition ->> 'waitlist')) WHERE definition ->> 'waitlist' IS NOT NULL;
CREATE INDEX awaited_items ON till.item_definitions (shop, sku) WHERE awaited > 0;

-- A wait that counts from an item's start has that item, and a rank among such waits.
-- A want is what an order's choices take from stock. Its id is itself if it is short, and otherwise a hash.
ALTER TABLE till.waits RENAME sku TO waitlist;
ALTER TABLE till.waits ADD want text COLLATE "C", ADD want_id text COLLATE "C", ADD waits_from text COLLATE "C", ADD early_rank bigint;
DROP INDEX till.waits_in_line, till.early_waits;
UPDATE till.waits SET want = E'\x02' || quantity, want_id = E'\x02' || quantity;
ALTER TABLE till.waits DROP quantity, ALTER want SET NOT NULL, ALTER want_id SET NOT NULL;
CREATE INDEX waits_by_want ON till.waits (shop, waitlist, want_id, lot, spot);
CREATE INDEX early_waits ON till.waits (shop, waits_from, early_rank, spot) WHERE seconds > 0;

CREATE TABLE till.waitlists (
    orders bigint NOT NULL CHECK (orders >= 0),
    shop   integer NOT NULL,
    name   text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, name)
);

CREATE TABLE till.waitlist_turns (
    turns bigint NOT NULL CHECK (turns >= 0),
    shop  integer NOT NULL,
    name  text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, name)
);

-- The waiting orders of each pair of an item and a waitlist, and of each pair of a waitlist and a want's id.
-- A pair has the character 1 between its names.
CREATE TABLE till.awaited_in (
    orders bigint NOT NULL CHECK (orders >= 0),
    shop   integer NOT NULL,
    pair   text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, pair)
);
CREATE TABLE till.wants (LIKE till.awaited_in INCLUDING ALL);

-- A waitlist's latest draw is under its name, and an earlier one under the pair of that and its commitment.
-- Whoever reads one that is open can foresee it.
CREATE TABLE till.draws (
    shop integer NOT NULL,
    name text COLLATE "C" NOT NULL,
    draw jsonb NOT NULL,
    PRIMARY KEY (shop, name)
);

CREATE TABLE till.draw_sizes (
    entries    bigint NOT NULL CHECK (entries >= 0),
    shop       integer NOT NULL,
    commitment text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, commitment)
);

-- Those who are in a draw, or were at its close. The draw is the first bytes of its commitment.
CREATE TABLE till.draw_entries (
    draw  bigint NOT NULL,
    lot   bigint NOT NULL,
    shop  integer NOT NULL,
    entry uuid NOT NULL,
    PRIMARY KEY (shop, draw, lot, entry)
);

-- What the last look at the waitlists found. A shop has rows only while the ledger decides it.
CREATE TABLE till.outlooks (
    value   bigint NOT NULL,
    shop    integer NOT NULL,
    kind    text COLLATE "C" NOT NULL,
    subject text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, kind, subject)
);
CREATE INDEX outlooks_by_time ON till.outlooks (shop, value, subject) WHERE kind = 'due';

-- +goose StatementBegin
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = 'till.waits'::regclass) THEN
        INSERT INTO till.waitlists SELECT awaited, shop, sku FROM till.item_definitions WHERE awaited > 0 OR turns > 0;
        INSERT INTO till.waitlist_turns
        SELECT count(*), shop, lines -> 0 ->> 0 FROM till.records
        WHERE shop IN (SELECT shop FROM till.item_definitions WHERE turns > 0 UNION SELECT shop FROM till.item_deletions)
            AND type = 'order.held' AND detail ->> 'was' = 'waiting'
        GROUP BY 2, 3;
        INSERT INTO till.awaited_in SELECT awaited, shop, sku || E'\x01' || sku FROM till.item_definitions WHERE awaited > 0;
        INSERT INTO till.wants SELECT count(*), shop, waitlist || E'\x01' || want_id FROM till.waits GROUP BY 2, 3;
        INSERT INTO till.outlooks
        SELECT 1, shop, 'due', sku FROM till.item_definitions JOIN till.shops ON number = shop WHERE awaited > 0 AND decided_by = 'ledger';
    END IF;
END $$;
-- +goose StatementEnd

-- An event's detail, marked as erased. A drawn lot and an entry follow from the id, so they go too.
CREATE OR REPLACE FUNCTION till.as_erased(detail json, payment_reference text) RETURNS json LANGUAGE sql STABLE
RETURN ((coalesce(detail::jsonb, '{}') #- '{wait,lot}' #- '{wait,entry}')
    || jsonb_strip_nulls(jsonb_build_object('erased', true, 'payment_mark', nullif(till.mark(payment_reference), ''))))::json;

CREATE OR REPLACE FUNCTION till.without_names(data json, alias text) RETURNS json LANGUAGE sql IMMUTABLE
RETURN regexp_replace(
    regexp_replace(data::text, '"(reason|reference|payment_reference|entry)":"(?:[^"\\]|\\.)*"', '"\1":null', 'g'),
    '"customer":"(?:[^"\\]|\\.)*"', '"customer":"' || alias || '"'
)::json;
