-- +goose Up

-- Format 3. Every event is a record, and a record has only its own refund.

LOCK TABLE till.shops, till.records, till.events_1; -- In the order that a commit takes them.
SET LOCAL till.deleting = 'on';

-- A server of an earlier release can no longer read a shop's row, and so can neither commit nor fence.
ALTER TABLE till.shops RENAME lost_epoch TO last_lost_epoch;
DROP TRIGGER shut_out_format_1 ON till.shops;
DROP TRIGGER write_format_1 ON till.events;
DROP TRIGGER write_format_1 ON till.orders;
DROP FUNCTION till.refuse_old_server, till.write_format_1;
ALTER TABLE till.shops DROP needs, DROP epoch_format, ALTER format DROP DEFAULT;
UPDATE till.shops SET format = 3, revision = revision + 1;

ALTER TABLE till.records ADD location text COLLATE "C"; -- An order's.

-- The events of format 1 become records, unless a publisher is going to send them.
INSERT INTO till.records (
    shop, seq, at, day, period, fingerprint, key_digest, order_id, type, detail,
    version, payment, customer, reference, payment_reference, lines, data
)
SELECT shop, seq, at, day, period, fingerprint, key_digest, order_id, type::till.event_type, detail,
    CASE WHEN order_id IS NOT NULL THEN coalesce((detail ->> 'version')::integer, 1) END,
    o.payment, o.customer, o.reference, o.payment_reference,
    (
        SELECT '[' || string_agg(concat('[', sku, ',', quantity, ',', unit_price, ',' || nullif(refunded, 0), ']'), ',') || ']'
        FROM json_to_recordset(o.lines) AS line (sku json, quantity bigint, unit_price bigint, refunded bigint)
    )::json,
    CASE
        WHEN order_id IS NOT NULL THEN nullif('{' || concat_ws(',',
            '"status":"' || nullif(o.status, replace(substr(type, 7), 'extended', 'held')) || '"',
            (
                SELECT format(
                    '"refunds":[{"lines":%s,"amount":%s,"restock":%s,"reason":%s,"at":%s,"total":%2$s,"points":%6$s,"unearned":0}]',
                    lines, amount, restock, coalesce(reason, 'null'), refund.at, CASE o.payment WHEN 'points' THEN amount ELSE 0 END
                )
                FROM json_to_record(o.refunds -> -1) AS refund (lines json, amount bigint, restock json, reason json, at json)
                WHERE type = 'order.refunded'
            ),
            '"created_at":' || CASE WHEN o.created_at::timestamptz <> at THEN to_json(o.created_at) END,
            '"expires_at":' || to_json(o.expires_at),
            '"confirmed_at":' || CASE WHEN type <> 'order.confirmed' THEN to_json(o.confirmed_at) END,
            '"business_date":' || to_json(nullif(o.business_date, day))
        ) || '}', '{}')::json
        WHEN type = 'points.adjusted' THEN regexp_replace(data::text, '^\{"customer":"(?:[^"\\]|\\.)*",', '{')::json
        ELSE data
    END
FROM till.events_1, json_to_record(data) AS o (
    customer text, status text, payment till.payment, lines json, refunds json, reference text, payment_reference text,
    created_at text, expires_at text, confirmed_at text, business_date date
)
WHERE NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = 'till.records'::regclass);

-- A record keeps its own refund, which gains the order that an exchange has made for it.
UPDATE till.records r
SET data = replace(data::text, (data -> 'refunds')::text, format('[%s,"replaced_by":%s,"location":null}]', left((data -> 'refunds' -> -1)::text, -1), coalesce((
    SELECT to_json(next.order_id) FROM till.records next
    WHERE next.shop = r.shop AND next.seq = r.seq + 1 AND next.version = 1 AND next.data ->> 'replaces' = r.order_id::text
), 'null')))::json
WHERE type = 'order.refunded';

-- The answer to a repeat has the length of a waitlist, which was stored by quantity.
UPDATE till.records r
SET detail = jsonb_set(detail::jsonb, '{item,stock,orders_waiting}', (
    SELECT to_jsonb(sum(orders::bigint)) FROM json_array_elements_text(detail -> 'item' -> 'stock' -> 'waiting') AS orders
))::json
FROM till.shops s
WHERE r.shop = s.number AND r.seq > s.last_period_seq AND type IN ('item.saved', 'stock.adjusted')
    AND detail -> 'item' -> 'stock' -> 'waiting' IS NOT NULL;

-- An order's refunds, as one of its events shows them.
CREATE FUNCTION till.refunds_of(id uuid, up_to integer) RETURNS json LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
    SELECT ('[' || string_agg((data -> 'refunds' -> 0)::text, ',' ORDER BY version) || ']')::json
    FROM (SELECT * FROM till.records WHERE order_id = id AND version <= up_to OFFSET 0) r WHERE type = 'order.refunded'
);

-- An event's data, byte for byte as the feed shows it.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION till.feed_data(r till.records) RETURNS json LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN r.customer IS NULL THEN r.data
        WHEN r.order_id IS NULL THEN ('{"customer":' || to_json(r.customer) || ',' || substr(r.data::text, 2))::json
        ELSE (
            SELECT concat(
                '{"id":', to_json(r.order_id),
                ',"customer":', to_json(r.customer),
                ',"status":', coalesce(r.data -> 'status', to_json(CASE r.type
                    WHEN 'order.extended' THEN 'held' WHEN 'order.left' THEN 'expired' WHEN 'order.closed' THEN 'cancelled'
                    ELSE substr(r.type::text, 7)
                END)),
                ',"payment":', to_json(r.payment),
                ',"lines":[', lines, '],"total":', total,
                ',"refunds":', coalesce(
                    CASE WHEN r.type IN ('order.refunded', 'order.referenced') THEN till.refunds_of(r.order_id, r.version) END, '[]'
                ),
                ',"reference":', coalesce(to_json(r.reference), 'null'),
                ',"payment_reference":', coalesce(to_json(r.payment_reference), 'null'),
                ',"created_at":', coalesce((r.data -> 'created_at')::text, till.time_json(r.at)),
                ',"expires_at":', coalesce(r.data -> 'expires_at', 'null'),
                ',"confirmed_at":', coalesce(
                    (r.data -> 'confirmed_at')::text, CASE WHEN r.type = 'order.confirmed' THEN till.time_json(r.at) END, 'null'
                ),
                ',"business_date":', coalesce(r.data -> 'business_date', to_json(r.day)),
                ',"place":null,"ticket":null,"coupon":', coalesce(r.data -> 'coupon', 'null'),
                ',"subtotal":', total + discount, ',"discount":', discount, ',"points":', points, ',"due":', total - points,
                ',"earned":', coalesce(r.data -> 'earned', '0'),
                ',"replaces":', coalesce(r.data -> 'replaces', 'null'),
                ',"choice":', CASE
                    WHEN r.detail -> 'wait' IS NOT NULL AND r.detail -> 'wait' -> 'turn_at' IS NULL THEN 'null'
                    ELSE coalesce(r.detail ->> 'choice', '0')
                END,
                ',"waitlist":', CASE
                    WHEN r.detail -> 'wait' IS NULL THEN 'null' ELSE coalesce(r.detail -> 'wait' -> 'waitlist', r.lines -> 0 -> 0)::text
                END,
                ',"entry":', coalesce(r.detail -> 'wait' -> 'entry', 'null'),
                ',"commitment":', coalesce(r.detail -> 'wait' -> 'commitment', 'null'),
                ',"location":', coalesce(to_json(r.location), 'null'),
                '}'
            )::json
            FROM (
                SELECT string_agg(concat(
                    '{"sku":', line -> 0, ',"quantity":', line -> 1, ',"unit_price":', line -> 2,
                    ',"refunded":', coalesce(line ->> 3, '0'), ',"discount":', coalesce(line ->> 4, '0'),
                    ',"uses":', coalesce('[' || (
                        SELECT string_agg(concat('{"sku":', part -> 'sku', ',"quantity":', part -> 'quantity', '}'), ',' ORDER BY n)
                        FROM json_array_elements(r.detail -> 'taken' -> (place::integer - 1) -> 'parts') WITH ORDINALITY AS parts (part, n)
                    ) || ']', 'null'), '}'
                ), ',' ORDER BY place) AS lines,
                sum((line ->> 1)::bigint * (line ->> 2)::bigint) AS subtotal, coalesce(sum((line ->> 4)::bigint), 0) AS discount
                FROM json_array_elements(r.lines) WITH ORDINALITY AS lines (line, place)
            ) cart,
            LATERAL (SELECT coalesce((r.data ->> 'total')::bigint, subtotal - discount) AS total) priced,
            LATERAL (SELECT coalesce((r.data ->> 'points')::bigint, CASE r.payment WHEN 'points' THEN total ELSE 0 END) AS points) paid
        )
    END
$$;
-- +goose StatementEnd

CREATE OR REPLACE VIEW till.events AS
SELECT shop, day, seq, at, period::bigint, fingerprint, key_digest, order_id, type::text, till.feed_data(r) AS data,
    -- A lot, or a draw's secret, would tell a reader someone's place before the sale starts.
    CASE
        WHEN detail -> 'wait' IS NULL AND detail -> 'draws' IS NULL THEN detail ELSE ((detail::jsonb #- '{wait,lot}') - 'draws')::json
    END AS detail
FROM till.records r;

CREATE OR REPLACE VIEW till.customer_events AS SELECT shop, customer, seq FROM till.records WHERE customer IS NOT NULL;

CREATE OR REPLACE VIEW till.stock_movements AS
SELECT shops.id AS shop, e.seq, e.at, e.type::text, e.order_id, moved.sku, moved.delta, moved.location
FROM till.records e
JOIN till.shops ON shops.number = e.shop
CROSS JOIN LATERAL (
    SELECT e.data ->> 'sku' AS sku, (e.data ->> 'initial_stock')::bigint AS delta, NULL::text COLLATE "C" AS location
    WHERE e.type = 'item.saved' AND (e.detail ->> 'created')::boolean
    UNION ALL
    SELECT e.data ->> 'sku', (e.data ->> 'delta')::bigint, e.data ->> 'location'
    WHERE e.type = 'stock.adjusted' OR e.type = 'item.deleted' AND NOT EXISTS (
        SELECT FROM json_array_elements_text(e.detail -> 'deltas') AS delta WHERE delta <> '0'
    )
    UNION ALL
    SELECT e.data ->> 'sku', delta::bigint, location
    FROM ROWS FROM (json_array_elements_text(e.detail -> 'deltas'), json_array_elements_text(e.detail -> 'locations')) AS lost (delta, location)
    WHERE e.type = 'item.deleted'
    UNION ALL
    SELECT stock.sku, sum(stock.quantity * CASE
        WHEN e.type = 'order.held' OR e.type = 'order.confirmed' AND e.detail ->> 'was' IS DISTINCT FROM 'held'
            THEN -lines.quantity
        WHEN e.type IN ('order.cancelled', 'order.expired')
            THEN lines.quantity
        WHEN e.type = 'order.refunded' AND (e.data -> 'refunds' -> -1 ->> 'restock')::boolean
            THEN (
                SELECT (returned ->> 'quantity')::bigint
                FROM json_array_elements(e.data -> 'refunds' -> -1 -> 'lines') AS returned
                WHERE returned ->> 'sku' = lines.sku
            )
        END)::bigint,
        CASE
            WHEN e.type <> 'order.refunded' THEN CASE WHEN stock.taken -> 'shared' IS NULL THEN e.location END
            WHEN stock.taken -> 'pooled' IS NULL THEN e.data -> 'refunds' -> -1 ->> 'location'
        END
    FROM (
        SELECT line ->> 0 AS sku, (line ->> 1)::bigint AS quantity, e.detail -> 'taken' -> (place::integer - 1) AS taken
        FROM json_array_elements(e.lines) WITH ORDINALITY AS lines (line, place)
    ) lines,
    LATERAL (
        SELECT lines.sku, 1::bigint AS quantity, lines.taken WHERE coalesce((lines.taken ->> 'stock')::boolean, true)
        UNION ALL
        SELECT part ->> 'sku', (part ->> 'quantity')::bigint, part
        FROM json_array_elements(lines.taken -> 'parts') AS part WHERE (part ->> 'stock')::boolean
    ) stock
    GROUP BY 1, 3
) AS moved
WHERE moved.delta <> 0;

DROP TABLE till.events_1;
