-- +goose Up

ALTER TABLE till.shops ADD earn_basis_points integer NOT NULL DEFAULT 0, ADD currency text;

-- What refunds took back and the balance could not cover. One of points and owed is zero.
ALTER TABLE till.balances ADD owed bigint NOT NULL DEFAULT 0;

-- The parts of an external payment that were points.
ALTER TABLE till.daily_sales ADD points numeric NOT NULL DEFAULT 0, ADD points_refunded numeric NOT NULL DEFAULT 0;

CREATE TABLE till.coupons (
    shop  integer NOT NULL,
    code  text COLLATE "C" NOT NULL,
    terms jsonb NOT NULL,
    PRIMARY KEY (shop, code)
);

CREATE TABLE till.coupon_uses (
    uses bigint NOT NULL CONSTRAINT uses_are_not_negative CHECK (uses >= 0),
    shop integer NOT NULL,
    code text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, code)
) WITH (fillfactor = 80);

CREATE TABLE till.customer_uses (
    uses     bigint NOT NULL CONSTRAINT own_uses_are_not_negative CHECK (uses >= 0),
    shop     integer NOT NULL,
    customer text COLLATE "C" NOT NULL,
    code     text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, customer, code)
) WITH (fillfactor = 80);
