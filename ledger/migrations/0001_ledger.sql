-- +goose Up

-- A shop's row is its lock: every write to the tables below holds it. That is also why they
-- need no foreign keys, which would cost a lookup for each order.
CREATE TABLE till.shops (
    number              integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id                  text COLLATE "C" NOT NULL CONSTRAINT shop_id_is_unique UNIQUE,
    durability          text NOT NULL,
    time_zone           text NOT NULL,
    day_starts_at       integer NOT NULL, -- Seconds after local midnight.
    ranking_days        integer NOT NULL,
    key_retention_hours integer NOT NULL,

    epoch               bigint NOT NULL DEFAULT 0,
    decided_by          text NOT NULL,
    leased_until        timestamptz NOT NULL DEFAULT '-infinity', -- Until then, leave recovery to its owner.
    halted              boolean NOT NULL DEFAULT false,
    lost_epoch          bigint NOT NULL DEFAULT 0, -- The newest epoch known to have lost commits.
    orphans             bigint NOT NULL DEFAULT 0,
    revision            bigint NOT NULL DEFAULT 0, -- Counts updates, so that two reads can be put in order.

    entry               bigint NOT NULL DEFAULT 0,
    seq                 bigint NOT NULL DEFAULT 0,
    token               text NOT NULL DEFAULT '',
    clock               timestamptz NOT NULL,
    day                 date NOT NULL,
    period              bigint NOT NULL DEFAULT 1,
    period_start        timestamptz NOT NULL,
    period_seq          bigint NOT NULL DEFAULT 0,
    last_period_seq     bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

-- The record itself.

CREATE TABLE till.entries (
    entry bigint NOT NULL,
    epoch bigint NOT NULL,
    seq   bigint NOT NULL, -- Of its last event.
    shop  integer NOT NULL,
    token text NOT NULL,
    PRIMARY KEY (shop, entry)
);

CREATE TABLE till.events (
    shop        integer NOT NULL,
    day         date NOT NULL,
    seq         bigint NOT NULL,
    at          timestamptz NOT NULL,
    period      bigint NOT NULL,
    fingerprint bigint,
    key_digest  uuid, -- The first half of the SHA-256 of the idempotency key.
    order_id    uuid,
    type        text NOT NULL,
    data        json NOT NULL, -- As the feed shows it.
    detail      json, -- What a rebuild needs besides. Null for a new order that took just stock.
    PRIMARY KEY (shop, seq)
);
CREATE UNIQUE INDEX key_is_used_once ON till.events (shop, key_digest, period) WHERE key_digest IS NOT NULL;

-- +goose StatementBegin
CREATE FUNCTION till.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'till.% is insert-only', TG_TABLE_NAME;
END $$;
-- +goose StatementEnd
CREATE TRIGGER insert_only BEFORE UPDATE OR DELETE OR TRUNCATE ON till.events EXECUTE FUNCTION till.refuse_change();
CREATE TRIGGER insert_only BEFORE UPDATE OR DELETE OR TRUNCATE ON till.entries EXECUTE FUNCTION till.refuse_change();

-- Events that Redis decided and that could not join the chain.
CREATE TABLE till.orphans (
    shop       integer NOT NULL,
    number     bigint NOT NULL,
    epoch      bigint NOT NULL,
    token      text NOT NULL,
    seq        bigint NOT NULL,
    durability text NOT NULL, -- The shop's, when the event was found.
    at         timestamptz NOT NULL,
    type       text NOT NULL,
    data       json NOT NULL,
    PRIMARY KEY (shop, number),
    CONSTRAINT orphan_is_kept_once UNIQUE (token, seq)
);

-- Projections. Their constraints are a second guard behind the rules.

CREATE TABLE till.items (
    shop           integer NOT NULL,
    sku            text COLLATE "C" NOT NULL,
    definition     jsonb NOT NULL,
    available      bigint NOT NULL DEFAULT 0 CONSTRAINT never_oversold CHECK (available >= 0),
    held           bigint NOT NULL DEFAULT 0 CONSTRAINT held_is_not_negative CHECK (held >= 0),
    held_unlimited bigint NOT NULL DEFAULT 0 CONSTRAINT held_unlimited_is_not_negative CHECK (held_unlimited >= 0),
    sold           bigint NOT NULL DEFAULT 0 CONSTRAINT sold_is_not_negative CHECK (sold >= 0),
    product        text COLLATE "C" GENERATED ALWAYS AS (definition ->> 'product') STORED,
    -- A column, not an index predicate, so that a sale changes nothing that is indexed.
    low            boolean GENERATED ALWAYS AS (
        NOT (definition ->> 'unlimited')::boolean AND available + held < (definition ->> 'restock_to')::bigint
    ) STORED,
    PRIMARY KEY (shop, sku)
) WITH (fillfactor = 80);
CREATE INDEX items_by_product ON till.items (shop, product, sku) WHERE product IS NOT NULL;
CREATE INDEX items_to_refill ON till.items (shop, sku) WHERE low;

CREATE TABLE till.balances (
    points   bigint NOT NULL CONSTRAINT never_overdrawn CHECK (points >= 0),
    shop     integer NOT NULL,
    customer text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, customer)
) WITH (fillfactor = 80);

CREATE TABLE till.allowances (
    units       bigint NOT NULL CONSTRAINT allowance_is_not_negative CHECK (units >= 0),
    shop        integer NOT NULL,
    customer    text COLLATE "C" NOT NULL,
    limit_group text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, customer, limit_group)
);

-- An index of orders. The order itself is the data of its last event.
CREATE TABLE till.orders (
    id            uuid PRIMARY KEY,
    seq           bigint NOT NULL, -- Its first event.
    last_seq      bigint NOT NULL,
    version       bigint NOT NULL,
    expires_at    timestamptz,
    shop          integer NOT NULL,
    business_date date NOT NULL,
    status        text NOT NULL,
    customer      text COLLATE "C" NOT NULL,
    reference     text COLLATE "C"
);
CREATE INDEX orders_by_customer ON till.orders (shop, customer, seq);
CREATE INDEX orders_by_reference ON till.orders (shop, reference, seq) WHERE reference IS NOT NULL;
CREATE INDEX orders_by_status ON till.orders (shop, status, seq) WHERE status <> 'confirmed';
CREATE INDEX holds_by_expiry ON till.orders (shop, expires_at, id) WHERE status = 'held';

-- Which stretch of events placed the orders of each business date: a search by date reads only
-- that, and a sale has one index fewer to write.
CREATE TABLE till.order_days (
    shop      integer NOT NULL,
    day       date NOT NULL,
    first_seq bigint NOT NULL,
    last_seq  bigint NOT NULL,
    PRIMARY KEY (shop, day)
);

CREATE TABLE till.daily_units (
    shop  integer NOT NULL,
    day   date NOT NULL,
    units bigint NOT NULL CONSTRAINT units_are_not_negative CHECK (units >= 0),
    sku   text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, day, sku)
);

CREATE TABLE till.daily_sales (
    shop     integer NOT NULL,
    day      date NOT NULL,
    payment  text COLLATE "C" NOT NULL,
    orders   bigint NOT NULL,
    total    numeric NOT NULL, -- Ten million of the dearest orders would overflow a bigint.
    refunded numeric NOT NULL,
    PRIMARY KEY (shop, day, payment)
);

-- Every signed change to an item's available stock. The deltas of a SKU sum to items.available.
CREATE VIEW till.stock_movements AS
SELECT shops.id AS shop, e.seq, e.at, e.type, e.order_id, moved.sku, moved.delta
FROM till.events e
JOIN till.shops ON shops.number = e.shop
CROSS JOIN LATERAL (
    SELECT e.data ->> 'sku' AS sku, (e.data ->> 'initial_stock')::bigint AS delta
    WHERE e.type = 'item.saved' AND (e.detail ->> 'created')::boolean
    UNION ALL
    SELECT e.data ->> 'sku', (e.data ->> 'delta')::bigint
    WHERE e.type = 'stock.adjusted'
    UNION ALL
    SELECT line ->> 'sku', CASE
        WHEN e.type = 'order.held' OR e.type = 'order.confirmed' AND e.detail ->> 'was' IS DISTINCT FROM 'held'
            THEN -(line ->> 'quantity')::bigint
        WHEN e.type IN ('order.cancelled', 'order.expired')
            THEN (line ->> 'quantity')::bigint
        WHEN e.type = 'order.refunded' AND (e.data -> 'refunds' -> -1 ->> 'restock')::boolean
            THEN (
                SELECT (returned ->> 'quantity')::bigint
                FROM json_array_elements(e.data -> 'refunds' -> -1 -> 'lines') AS returned
                WHERE returned ->> 'sku' = line ->> 'sku'
            )
        END
    FROM json_array_elements(e.data -> 'lines') WITH ORDINALITY AS lines (line, place)
    WHERE coalesce((e.detail -> 'taken' -> (place::integer - 1) ->> 'stock')::boolean, true)
) AS moved
WHERE moved.delta <> 0;
