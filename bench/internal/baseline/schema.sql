CREATE TABLE items (
    sku   text PRIMARY KEY,
    price bigint NOT NULL,
    stock bigint NOT NULL CHECK (stock >= 0)
);

CREATE TABLE wallets (
    customer text PRIMARY KEY,
    points   bigint NOT NULL CHECK (points >= 0)
) WITH (fillfactor = 70); -- Leaves room for updates that need no index write.

CREATE TABLE orders (
    id              uuid PRIMARY KEY,
    idempotency_key text NOT NULL UNIQUE,
    customer        text NOT NULL,
    sku             text NOT NULL,
    quantity        bigint NOT NULL,
    total           bigint NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now()
);
