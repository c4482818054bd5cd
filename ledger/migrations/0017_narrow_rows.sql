-- +goose Up

-- A sale writes only narrow rows. Views keep the names and columns that readers know.
--
-- A subscriber leaves the new tables empty, since its publisher is going to send them.

LOCK TABLE till.shops, till.records, till.items, till.order_states; -- In the order that a commit takes them.

-- Renames a table, and puts a view in its place. Readers' own views would follow the table, so they are
-- pointed back, and the view gets the table's grants.
-- +goose StatementBegin
CREATE PROCEDURE till.put_behind_view(relation text, new_name text, query text) LANGUAGE plpgsql AS $$
DECLARE
    old regclass := relation::regclass;
    readers jsonb;
    each_one record;
BEGIN
    SET LOCAL search_path = pg_catalog; -- So that the saved definitions name their schemas.
    SELECT coalesce(jsonb_agg(DISTINCT jsonb_build_object(
        'name', v.oid::regclass::text, 'options', array_to_string(v.reloptions, ', '), 'query', pg_get_viewdef(v.oid)
    )), '[]') INTO readers
    FROM pg_depend d
    JOIN pg_rewrite rule ON d.classid = 'pg_rewrite'::regclass AND rule.oid = d.objid
    JOIN pg_class v ON v.oid = rule.ev_class
    WHERE d.refobjid = old;
    SET LOCAL search_path TO DEFAULT;

    EXECUTE format('ALTER TABLE %s RENAME TO %I', relation, new_name);
    EXECUTE format('CREATE VIEW %s AS %s', relation, query);
    FOR each_one IN SELECT * FROM jsonb_to_recordset(readers) AS v (name text, options text, query text) LOOP
        BEGIN
            EXECUTE format('CREATE OR REPLACE VIEW %s %s AS %s', each_one.name, 'WITH (' || each_one.options || ')', each_one.query);
        EXCEPTION WHEN insufficient_privilege OR wrong_object_type OR invalid_table_definition OR grouping_error THEN
            RAISE '% reads %, which becomes a view; drop it, migrate, and create it again', each_one.name, relation;
        END;
    END LOOP;
    FOR each_one IN
        SELECT columns, privilege_type, is_grantable, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS holder
        FROM (
            SELECT '' AS columns, relacl AS acl FROM pg_class WHERE oid = old
            UNION ALL
            SELECT format('(%I)', attname), attacl FROM pg_attribute WHERE attrelid = old
        ) granted, aclexplode(acl)
    LOOP
        EXECUTE format('GRANT %s %s ON %s TO %s %s', each_one.privilege_type, each_one.columns, relation, each_one.holder,
            CASE WHEN each_one.is_grantable THEN 'WITH GRANT OPTION' END);
    END LOOP;
END $$;
-- +goose StatementEnd

-- Half of each page is left for new versions of its rows, which then need no new index entries.
--
-- An open snapshot keeps every version, and a unique index goes through all that have a new entry's key. So the key
-- ends in a generation, which some updates advance. Only the holder of the shop's lock adds a stock, and only once.
CREATE TABLE till.stocks (
    available      bigint NOT NULL DEFAULT 0 CONSTRAINT never_oversold CHECK (available >= 0),
    held           bigint NOT NULL DEFAULT 0,
    held_unlimited bigint NOT NULL DEFAULT 0,
    sold           bigint NOT NULL DEFAULT 0,
    generation     bigint NOT NULL DEFAULT 0,
    shop           integer NOT NULL,
    sku            text COLLATE "C" NOT NULL,
    CONSTRAINT stock_is_not_negative CHECK (least(held, held_unlimited, sold) >= 0),
    PRIMARY KEY (shop, sku, generation)
) WITH (fillfactor = 50);
INSERT INTO till.stocks (available, held, held_unlimited, sold, shop, sku) SELECT available, held, held_unlimited, sold, shop, sku FROM till.items
WHERE NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = 'till.items'::regclass);

DROP FUNCTION till.next_ending;
CALL till.put_behind_view('till.items', 'item_definitions', $$
    SELECT d.shop, d.sku, definition, s.available, s.held, s.held_unlimited, s.sold, product,
        NOT (definition ->> 'unlimited')::boolean AND s.available + s.held < (definition ->> 'restock_to')::bigint AS low,
        waiting, turns
    FROM till.item_definitions d,
    LATERAL (SELECT * FROM till.stocks WHERE shop = d.shop AND sku BETWEEN d.sku AND d.sku ORDER BY sku DESC LIMIT 1) s
$$);
ALTER TABLE till.item_definitions DROP low;
ALTER TABLE till.item_definitions DROP available, DROP held, DROP held_unlimited, DROP sold;
CREATE INDEX items_to_refill ON till.item_definitions (shop, sku) WHERE definition ->> 'restock_to' IS NOT NULL;

ALTER TABLE till.daily_units SET (fillfactor = 70);

-- An index of the orders with any other status. A confirmed order is only its records.
CREATE TABLE till.unconfirmed_orders (
    id            uuid PRIMARY KEY,
    seq           bigint NOT NULL, -- Its first event.
    last_seq      bigint NOT NULL,
    expires_at    timestamptz,
    shop          integer NOT NULL,
    version       integer NOT NULL,
    business_date date NOT NULL,
    status        text COLLATE "C" NOT NULL
);
INSERT INTO till.unconfirmed_orders SELECT id, seq, last_seq, expires_at, shop, version, business_date, status FROM till.order_states
WHERE status <> 'confirmed' AND NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = 'till.order_states'::regclass);

CREATE OR REPLACE VIEW till.orders AS
SELECT placed.order_id AS id, placed.seq, last.seq AS last_seq, last.version::bigint, u.expires_at, placed.shop,
    coalesce((last.data ->> 'business_date')::date, last.day) AS business_date,
    coalesce(u.status, 'confirmed') COLLATE "default" AS status, placed.customer, placed.reference
FROM till.records placed
CROSS JOIN LATERAL (SELECT * FROM till.records WHERE order_id = placed.order_id ORDER BY version DESC LIMIT 1) last
LEFT JOIN till.unconfirmed_orders u ON u.id = placed.order_id
WHERE placed.version = 1;

DROP TABLE till.order_states;
CREATE INDEX orders_by_status ON till.unconfirmed_orders (shop, status, seq);
CREATE INDEX holds_by_expiry ON till.unconfirmed_orders (shop, expires_at, id) WHERE status = 'held';

-- Ends a commit as a broken constraint would.
-- +goose StatementBegin
CREATE FUNCTION till.reject(reason text) RETURNS integer LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = reason;
END $$;
-- +goose StatementEnd
