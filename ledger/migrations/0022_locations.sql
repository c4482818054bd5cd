-- +goose Up

-- A pair of names has the character 1 between them. A location's stock is a row of till.stocks whose sku is the pair
-- of its item's and the location. The item's own row is then their sum.

ALTER TYPE till.event_type ADD VALUE 'day.refilled';
ALTER TYPE till.event_type ADD VALUE 'location.saved';
ALTER TYPE till.event_type ADD VALUE 'item.overridden';

ALTER TABLE till.stocks ADD stockings bigint NOT NULL DEFAULT 0; -- A location's is refilled once it has had any.
ALTER TABLE till.keys ADD location text;

CREATE TABLE till.locations (
    shop  integer NOT NULL,
    name  text COLLATE "C" NOT NULL,
    value jsonb NOT NULL,
    PRIMARY KEY (shop, name)
);
-- By the pair of a SKU and a location.
CREATE TABLE till.overrides (LIKE till.locations INCLUDING ALL);
-- One row for each shop that has locations: their ids, and how far their last refill has come.
CREATE TABLE till.rosters (LIKE till.locations INCLUDING ALL);
CREATE TABLE till.refills (LIKE till.locations INCLUDING ALL);

-- A turn may give an order another location than it was placed with.
CREATE INDEX records_by_location ON till.records (location, shop, seq)
WHERE location IS NOT NULL AND (version = 1 OR version = 2 AND type = 'order.held');
CREATE INDEX refunds_by_location ON till.records (location, shop, day, seq) WHERE location IS NOT NULL AND type = 'order.refunded';

-- An item's sales on the day, and the refunds made on it. Those of a total are under the SKU ''.
ALTER TABLE till.daily_units
    ADD units_sold     bigint NOT NULL DEFAULT 0,
    ADD total          numeric NOT NULL DEFAULT 0,
    ADD units_refunded bigint NOT NULL DEFAULT 0,
    ADD refunded       numeric NOT NULL DEFAULT 0;

-- The same as daily_units and daily_sales, by the pair of a location and their own key. The SKU of an item that
-- has been deleted before is itself a pair, with how often.
CREATE TABLE till.location_units (LIKE till.daily_units INCLUDING ALL) WITH (fillfactor = 80);
CREATE TABLE till.location_sales (LIKE till.daily_sales INCLUDING ALL) WITH (fillfactor = 50);
ALTER TABLE till.location_units RENAME sku TO pair;
ALTER TABLE till.location_sales RENAME payment TO pair;

-- A subscriber's publisher is going to send these.
INSERT INTO till.daily_units AS d (shop, day, sku, units, units_sold, total, units_refunded, refunded)
SELECT shop, day, sku, 0, sum(units_sold), sum(total), sum(units_refunded), sum(refunded)
FROM till.records r, LATERAL (
    WITH bought AS (
        SELECT line ->> 0 AS sku, (line ->> 1)::numeric AS quantity, (line ->> 3)::numeric AS given_back,
            (line ->> 1)::numeric * (line ->> 2)::numeric - coalesce((line ->> 4)::numeric, 0) AS total
        FROM json_array_elements(r.lines) AS line
    ), refund AS (
        SELECT made -> 'lines' AS lines, (made ->> 'total')::numeric AS total
        FROM (SELECT r.data -> 'refunds' -> -1 AS made WHERE r.type = 'order.refunded') one
    ), returned AS (
        SELECT sku, units, place, refund.total AS refund_total,
            div(bought.total * given_back, quantity) - div(bought.total * (given_back - units), quantity) AS worth
        FROM refund, ROWS FROM (json_to_recordset(refund.lines) AS (sku text, quantity bigint)) WITH ORDINALITY AS line (sku, units, place)
        JOIN bought USING (sku)
    )
    SELECT sku, quantity AS units_sold, total, 0 AS units_refunded, 0 AS refunded FROM bought WHERE r.type = 'order.confirmed'
    UNION ALL
    SELECT sku, 0, 0, units, greatest(0, least(worth, refund_total + worth - sum(worth) OVER (ORDER BY place))) FROM returned
    UNION ALL
    SELECT '', 0, 0, 0, total FROM refund WHERE json_array_length(lines) = 0
) sums
WHERE type IN ('order.confirmed', 'order.refunded')
    AND NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = 'till.daily_units'::regclass)
GROUP BY shop, day, sku
ON CONFLICT (shop, day, sku) DO UPDATE
SET units_sold = excluded.units_sold, total = excluded.total, units_refunded = excluded.units_refunded, refunded = excluded.refunded;
