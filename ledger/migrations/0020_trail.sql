-- +goose Up

-- Who did what makes no event. A row outlives its shop, and so refers to none.
CREATE TABLE till.trail (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    actor       uuid NOT NULL,
    subject     uuid,
    shop_number integer,
    shop_id     text,
    action      text NOT NULL,
    detail      json NOT NULL,
    request_id  text
);
CREATE INDEX trail_by_time ON till.trail (at, id);
CREATE INDEX trail_by_shop ON till.trail (shop_number, at, id);
CREATE TRIGGER insert_only BEFORE UPDATE OR DELETE OR TRUNCATE ON till.trail EXECUTE FUNCTION till.refuse_change();
