-- +goose Up

-- Format 2. No row is copied or read here, so it takes as long for any size of ledger. The events
-- of format 1 stay where they are, and views keep the names and columns that readers know.

LOCK TABLE till.shops, till.events, till.orders; -- In the order that a commit takes them.

ALTER TABLE till.keys_version ADD PRIMARY KEY (version); -- Logical replication needs one.

ALTER TABLE till.shops
    ADD format       integer NOT NULL DEFAULT 1, -- The newest that has written to the shop.
    ADD epoch_format integer NOT NULL DEFAULT 1, -- Of the current epoch's keys in Redis.
    ADD needs        text[] NOT NULL DEFAULT '{}'; -- Features that a server must know, to have any part in it.

-- A server of format 1 takes any error here for an outage, and answers 503.
-- +goose StatementBegin
CREATE FUNCTION till.refuse_old_server() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'a newer till has taken over the shop %; upgrade this server', OLD.id;
END $$;
-- +goose StatementEnd
CREATE TRIGGER shut_out_format_1 BEFORE UPDATE OF epoch, entry, halted, leased_until ON till.shops FOR EACH ROW
    WHEN (OLD.format > 1 AND coalesce(current_setting('till.format', true), '') = '' AND current_setting('application_name') = 'till')
    EXECUTE FUNCTION till.refuse_old_server();

-- The record.

CREATE TYPE till.event_type AS ENUM (
    'order.waiting', 'order.left', 'order.held', 'order.extended', 'order.confirmed', 'order.cancelled', 'order.expired',
    'order.refunded', 'order.closed', 'item.saved', 'item.deleted', 'stock.adjusted', 'points.adjusted', 'coupon.saved',
    'customer.erased', 'day.closed'
);
CREATE TYPE till.payment AS ENUM ('points', 'external');

-- One row for each event. What names a person has a column of its own, and is in no other.
CREATE TABLE till.records (
    seq               bigint NOT NULL,
    at                timestamptz NOT NULL,
    fingerprint       bigint,
    shop              integer NOT NULL,
    day               date NOT NULL,
    period            integer NOT NULL,
    version           integer, -- Counts its order's events.
    type              till.event_type NOT NULL,
    payment           till.payment,
    key_digest        uuid, -- The first half of the SHA-256 of the idempotency key.
    order_id          uuid,
    actor             uuid, -- The id of the key that caused it. All its bits are set for the admin key.
    customer          text COLLATE "C",
    reference         text COLLATE "C",
    payment_reference text COLLATE "C",
    lines             json, -- Each is [sku, quantity, unit_price], and then refunded and discount unless they are zero.
    data              json, -- The members of the feed's data that till.feed_data cannot work out.
    detail            json, -- What a rebuild needs besides. Null for a new order that took just stock.
    PRIMARY KEY (shop, seq)
);
-- The column that differs most comes first, which makes an insert compare the least.
CREATE UNIQUE INDEX records_use_a_key_once ON till.records (key_digest, shop, period) WHERE key_digest IS NOT NULL;
CREATE UNIQUE INDEX records_by_order ON till.records (order_id, version) WHERE order_id IS NOT NULL;
CREATE INDEX records_by_customer ON till.records (customer, shop, seq) WHERE customer IS NOT NULL;
CREATE INDEX records_by_reference ON till.records (reference, shop, seq) WHERE reference IS NOT NULL AND version = 1;
CREATE INDEX records_by_payment ON till.records (payment_reference, shop) WHERE payment_reference IS NOT NULL;
CREATE INDEX records_of_refunds ON till.records (shop, day, seq) WHERE type = 'order.refunded';
CREATE TRIGGER insert_only BEFORE UPDATE OR DELETE OR TRUNCATE ON till.records EXECUTE FUNCTION till.refuse_change();

CREATE FUNCTION till.time_json(at timestamptz) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN '"' || rtrim(rtrim(to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS'), '0'), '.') || 'Z"';

-- An event's data, byte for byte as the feed shows it.
-- +goose StatementBegin
CREATE FUNCTION till.feed_data(r till.records) RETURNS json LANGUAGE sql STABLE PARALLEL SAFE AS $$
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
                ',"refunds":', coalesce(r.data -> 'refunds', '[]'),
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
                '}'
            )::json
            FROM (
                SELECT string_agg(concat(
                    '{"sku":', line -> 0, ',"quantity":', line -> 1, ',"unit_price":', line -> 2,
                    ',"refunded":', coalesce(line ->> 3, '0'), ',"discount":', coalesce(line ->> 4, '0'), '}'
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

-- The relations that readers know. Their own views would follow the renamed tables, and miss every
-- later event, so those are noted first and pointed back afterwards.

SET LOCAL search_path = pg_catalog; -- So that the saved definitions name their schemas.
-- +goose StatementBegin
DO $$
BEGIN
    PERFORM set_config('till.dependents', (
        SELECT coalesce(jsonb_agg(DISTINCT jsonb_build_object(
            'name', v.oid::regclass::text, 'options', array_to_string(v.reloptions, ', '), 'query', pg_get_viewdef(v.oid)
        )), '[]')::text
        FROM pg_depend d
        JOIN pg_rewrite rule ON d.classid = 'pg_rewrite'::regclass AND rule.oid = d.objid
        JOIN pg_class v ON v.oid = rule.ev_class
        WHERE d.refobjid IN ('till.events'::regclass, 'till.orders'::regclass) AND v.oid <> 'till.stock_movements'::regclass
    ), true);
END $$;
-- +goose StatementEnd
SET LOCAL search_path TO DEFAULT;

ALTER TABLE till.events RENAME TO events_1;
-- An order that was confirmed at once has a row here only after it has changed, or if format 1 placed it.
ALTER TABLE till.orders RENAME TO order_states;

CREATE VIEW till.events AS
SELECT shop, day, seq, at, period, fingerprint, key_digest, order_id, type, data, detail FROM till.events_1
UNION ALL
SELECT shop, day, seq, at, period::bigint, fingerprint, key_digest, order_id, type::text, till.feed_data(r),
    -- A lot would tell a reader someone's place before the sale starts.
    CASE WHEN detail -> 'wait' IS NULL THEN detail ELSE (detail::jsonb #- '{wait,lot}')::json END
FROM till.records r;

-- The filter stands outside the union, so that a join can still look an order up by its id.
CREATE VIEW till.orders AS
SELECT id, seq, last_seq, version, expires_at, shop, business_date, status, customer, reference
FROM (
    SELECT id, seq, last_seq, version, expires_at, shop, business_date, status, customer, reference, true AS stated
    FROM till.order_states
    UNION ALL
    SELECT order_id, seq, seq, version::bigint, NULL::timestamptz, shop, day, 'confirmed'::text, customer, reference, false
    FROM till.records
) o
WHERE stated OR version = 1 AND (SELECT true FROM till.order_states s WHERE s.id = o.id) IS NULL;

CREATE VIEW till.customer_events AS
SELECT shop, (data ->> 'customer') COLLATE "C" AS customer, seq FROM till.events_1 WHERE data ->> 'customer' IS NOT NULL
UNION ALL
SELECT shop, customer, seq FROM till.records WHERE customer IS NOT NULL;

CREATE OR REPLACE VIEW till.stock_movements AS
SELECT shops.id AS shop, e.seq, e.at, e.type, e.order_id, moved.sku, moved.delta
FROM (
    SELECT shop, seq, at, type, order_id, data, detail, data -> 'lines' AS lines FROM till.events_1
    UNION ALL
    SELECT shop, seq, at, type::text, order_id, data, detail, lines FROM till.records
) e
JOIN till.shops ON shops.number = e.shop
CROSS JOIN LATERAL (
    SELECT e.data ->> 'sku' AS sku, (e.data ->> 'initial_stock')::bigint AS delta
    WHERE e.type = 'item.saved' AND (e.detail ->> 'created')::boolean
    UNION ALL
    SELECT e.data ->> 'sku', (e.data ->> 'delta')::bigint
    WHERE e.type IN ('stock.adjusted', 'item.deleted')
    UNION ALL
    SELECT sku, CASE
        WHEN e.type = 'order.held' OR e.type = 'order.confirmed' AND e.detail ->> 'was' IS DISTINCT FROM 'held'
            THEN -quantity
        WHEN e.type IN ('order.cancelled', 'order.expired')
            THEN quantity
        WHEN e.type = 'order.refunded' AND (e.data -> 'refunds' -> -1 ->> 'restock')::boolean
            THEN (
                SELECT (returned ->> 'quantity')::bigint
                FROM json_array_elements(e.data -> 'refunds' -> -1 -> 'lines') AS returned
                WHERE returned ->> 'sku' = sku
            )
        END
    FROM (
        SELECT coalesce(line ->> 'sku', line ->> 0) AS sku, coalesce(line ->> 'quantity', line ->> 1)::bigint AS quantity, place
        FROM json_array_elements(e.lines) WITH ORDINALITY AS lines (line, place)
    ) lines
    WHERE coalesce((e.detail -> 'taken' -> (place::integer - 1) ->> 'stock')::boolean, true)
) AS moved
WHERE moved.delta <> 0;

-- +goose StatementBegin
DO $$
DECLARE
    each_view record;
    each_grant record;
BEGIN
    FOR each_view IN
        SELECT * FROM jsonb_to_recordset(current_setting('till.dependents')::jsonb) AS v (name text, options text, query text)
    LOOP
        BEGIN
            EXECUTE format('CREATE OR REPLACE VIEW %s %s AS %s', each_view.name, 'WITH (' || each_view.options || ')', each_view.query);
        EXCEPTION WHEN insufficient_privilege OR wrong_object_type OR invalid_table_definition OR grouping_error THEN
            RAISE '% reads till.events or till.orders, which become views; drop it, migrate, and create it again', each_view.name;
        END;
    END LOOP;

    FOR each_grant IN
        SELECT heir, columns, privilege_type, is_grantable, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS holder
        FROM (VALUES
            ('till.events_1'::regclass, 'till.events'), ('till.events_1', 'till.records'), ('till.order_states', 'till.orders')
        ) AS heirs (source, heir),
        LATERAL (
            SELECT '' AS columns, relacl AS acl FROM pg_class WHERE oid = source
            UNION ALL
            SELECT format('(%I)', attname), attacl FROM pg_attribute WHERE attrelid = source AND heir <> 'till.records'
        ) AS granted,
        aclexplode(acl)
    LOOP
        EXECUTE format('GRANT %s %s ON %s TO %s %s', each_grant.privilege_type, each_grant.columns, each_grant.heir, each_grant.holder,
            CASE WHEN each_grant.is_grantable THEN 'WITH GRANT OPTION' END);
    END LOOP;
END $$;
-- +goose StatementEnd

-- A server of format 1 goes on writing through the views, to the shops that no newer one has taken over.

-- +goose StatementBegin
CREATE FUNCTION till.write_format_1() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'events' THEN
        INSERT INTO till.events_1 VALUES (NEW.*);
    ELSIF TG_OP = 'INSERT' THEN
        INSERT INTO till.order_states VALUES (NEW.*);
    ELSE
        UPDATE till.order_states
        SET version = NEW.version, last_seq = NEW.last_seq, status = NEW.status,
            business_date = NEW.business_date, expires_at = NEW.expires_at
        WHERE id = OLD.id;
        IF NOT FOUND THEN
            RAISE 'the order % has no row in till.order_states', OLD.id;
        END IF;
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
CREATE TRIGGER write_format_1 INSTEAD OF INSERT ON till.events FOR EACH ROW EXECUTE FUNCTION till.write_format_1();
CREATE TRIGGER write_format_1 INSTEAD OF INSERT OR UPDATE ON till.orders FOR EACH ROW EXECUTE FUNCTION till.write_format_1();
CREATE TRIGGER insert_only INSTEAD OF UPDATE OR DELETE ON till.events FOR EACH ROW EXECUTE FUNCTION till.refuse_change();
