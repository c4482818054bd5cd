-- +goose Up

-- How many items have each one as a part.
CREATE TABLE till.part_users (
    items bigint NOT NULL CHECK (items >= 0),
    shop  integer NOT NULL,
    sku   text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, sku)
);

-- How many orders count against each claim, which is known only by a keyed hash.
CREATE TABLE till.claims (
    orders bigint NOT NULL CHECK (orders >= 0),
    shop   integer NOT NULL,
    hash   text COLLATE "C" NOT NULL,
    PRIMARY KEY (shop, hash)
);
