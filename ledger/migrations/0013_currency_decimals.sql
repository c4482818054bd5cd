-- +goose Up

-- The decimals hold only while decimals_of is the shop's currency. Otherwise a release that knew no
-- decimals has stored that currency, and shop.PresumedDecimals says what can be told.
ALTER TABLE till.shops ADD currency_decimals smallint, ADD decimals_of text;
