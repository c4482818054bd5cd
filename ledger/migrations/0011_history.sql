-- +goose Up

-- Changes when a seq may come to mean another event. It is random because a counter would repeat
-- itself after a second restore.
ALTER TABLE till.shops ADD history uuid NOT NULL DEFAULT gen_random_uuid();

-- Names the database. A standby that is promoted keeps it, and a copy by pg_dump does not.
CREATE FUNCTION till.identity() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT current_database() || '@' || system_identifier FROM pg_control_system()
$$;

ALTER TABLE till.webhooks
    ADD ledger            text NOT NULL DEFAULT till.identity(), -- It is delivered from this database alone.
    ADD paused_for        text, -- Why till paused it. Null if it was asked to.
    ADD allows_plain_http boolean NOT NULL DEFAULT true; -- To a public address.
ALTER TABLE till.webhooks ALTER allows_plain_http SET DEFAULT false;
