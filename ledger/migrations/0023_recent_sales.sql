-- +goose Up

-- A commit that sells many items lists them in one row here, in place of updating two rows for each. They are
-- folded into those a few seconds later, and views add them meanwhile.
CREATE TABLE till.recent_sales (
    seq    bigint NOT NULL, -- The commit's last event.
    at     timestamptz NOT NULL DEFAULT now(),
    shop   integer NOT NULL,
    day    date NOT NULL,
    piece  integer NOT NULL DEFAULT 0, -- Counts the lists that a fold has made of those up to the seq.
    skus   text[] COLLATE "C" NOT NULL,
    units  bigint[] NOT NULL,
    totals bigint[] NOT NULL,
    held   bigint[] NOT NULL, -- The units that till.stocks still counts as held, and not as sold.
    PRIMARY KEY (shop, seq, day, piece)
) WITH (toast_tuple_target = 8160);
ALTER TABLE till.recent_sales
    ALTER skus SET STORAGE EXTERNAL, ALTER units SET STORAGE EXTERNAL, ALTER totals SET STORAGE EXTERNAL, ALTER held SET STORAGE EXTERNAL;

-- No list of the shop is left before the seq. An open snapshot keeps the folded ones, which each reader would go through.
CREATE TABLE till.folds (
    seq  bigint NOT NULL DEFAULT 0,
    shop integer PRIMARY KEY
);
ANALYZE till.folds; -- Or Postgres would guess at thousands of rows, and compile each reader's query.

CREATE VIEW till.unfolded_sales AS
SELECT f.shop, list.*
FROM till.folds f, LATERAL (
    SELECT ctid AS place, seq, at, day, piece, skus, units, totals, held FROM till.recent_sales WHERE shop = f.shop AND seq >= f.seq OFFSET 0
) list;

CREATE VIEW till.recent_units AS
SELECT shop, day, units, sku, units AS units_sold, total::numeric, 0::bigint AS units_refunded, 0::numeric AS refunded, held
FROM (SELECT shop, day, unnest(skus) AS sku, unnest(units) AS units, unnest(totals) AS total, unnest(held) AS held FROM till.unfolded_sales) listed;

CALL till.put_behind_view('till.daily_units', 'folded_units', $$
    SELECT shop, day, sum(units)::bigint AS units, sku, sum(units_sold)::bigint AS units_sold, sum(total) AS total,
        sum(units_refunded)::bigint AS units_refunded, sum(refunded) AS refunded
    FROM (
        SELECT shop, day, units, sku, units_sold, total, units_refunded, refunded FROM till.folded_units
        UNION ALL
        SELECT shop, day, units, sku, units_sold, total, units_refunded, refunded FROM till.recent_units
    ) parts
    GROUP BY shop, day, sku
$$);
DROP PROCEDURE till.put_behind_view;

-- One value, by shop and SKU, so that a query sums the lists once whatever its plan. A join might do so for each row.
CREATE VIEW till.recently_confirmed AS
SELECT jsonb_object_agg(shop || ' ' || sku, units) AS units
FROM (SELECT shop, sku, sum(held) AS units FROM till.recent_units WHERE held > 0 GROUP BY shop, sku) summed;

CREATE VIEW till.current_stocks AS
SELECT shop, sku, available, held - confirmed AS held, held_unlimited, sold + confirmed AS sold, stockings
FROM till.stocks, LATERAL (SELECT coalesce(((SELECT units FROM till.recently_confirmed) -> (shop || ' ' || sku))::bigint, 0)) recent (confirmed);

CREATE OR REPLACE VIEW till.items AS
SELECT d.shop, d.sku, definition, s.available, s.held - confirmed AS held, s.held_unlimited, s.sold + confirmed AS sold, product,
    NOT (definition ->> 'unlimited')::boolean AND s.available + s.held - confirmed < (definition ->> 'restock_to')::bigint AS low,
    -- The orders that wait for it, by the quantity in their first choice.
    CASE WHEN orders_waiting > 0 THEN ARRAY(
        SELECT count(wanted.units) FROM generate_series(1, 10) AS quantity LEFT JOIN (
            SELECT (line ->> 1)::integer AS units
            FROM till.waits w JOIN till.records r USING (shop, seq), json_array_elements(r.lines) AS line
            WHERE w.shop = d.shop AND w.waitlist = coalesce(definition ->> 'waitlist', d.sku) AND line ->> 0 = d.sku
        ) wanted ON units = quantity
        GROUP BY quantity ORDER BY quantity
    ) END AS waiting,
    turns, orders_waiting
FROM till.item_definitions d,
LATERAL (SELECT * FROM till.stocks WHERE shop = d.shop AND sku BETWEEN d.sku AND d.sku ORDER BY sku DESC LIMIT 1) s,
LATERAL (SELECT coalesce(((SELECT units FROM till.recently_confirmed) -> (d.shop || ' ' || d.sku))::bigint, 0)) recent (confirmed);
ALTER TABLE till.item_definitions DROP waiting;
