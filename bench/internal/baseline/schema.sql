CREATE TABLE items (
    sku   text PRIMARY KEY,
    price bigint NOT NULL,
    stock bigint NOT NULL CHECK (stock >= 0),
    most  bigint NOT NULL -- For each customer.
) WITH (fillfactor = 70);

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

CREATE TABLE allowances (
    customer text,
    sku      text,
    units    bigint NOT NULL,
    most     bigint NOT NULL,
    PRIMARY KEY (customer, sku),
    CONSTRAINT within_the_limit CHECK (units <= most)
);

-- Its indexes are those that a checkout needs: to repeat, to expire, and to be found.
CREATE TABLE checkouts (
    id                uuid PRIMARY KEY,
    idempotency_key   text NOT NULL UNIQUE,
    customer          text NOT NULL,
    skus              text[] NOT NULL,
    quantities        bigint[] NOT NULL,
    total             bigint NOT NULL,
    reference         text,
    payment_reference text,
    expires_at        timestamptz -- Null once it is confirmed.
);
CREATE INDEX ON checkouts (customer);
CREATE INDEX ON checkouts (reference);
CREATE INDEX ON checkouts (payment_reference) WHERE payment_reference IS NOT NULL;
CREATE INDEX ON checkouts (expires_at) WHERE expires_at IS NOT NULL;
