-- +goose Up

CREATE TABLE till.webhooks (
    id               uuid PRIMARY KEY,
    shop             integer NOT NULL REFERENCES till.shops,
    url              text NOT NULL,
    types            text[], -- Null for all.
    status           text NOT NULL DEFAULT 'active' CONSTRAINT webhook_status_is_known CHECK (status IN ('active', 'paused', 'disabled')),
    secret           text NOT NULL,
    old_secret       text,
    old_secret_until timestamptz,
    created_at       timestamptz NOT NULL DEFAULT now(),

    -- Edits are counted, so that the server that holds the lease notices one, and so that its
    -- progress from before a resume cannot overwrite the position that the resume set.
    revision         bigint NOT NULL DEFAULT 0,
    resumed_in       bigint NOT NULL DEFAULT 0,

    position         bigint NOT NULL, -- Every event up to this seq is dealt with.
    failures         integer NOT NULL DEFAULT 0,
    next_attempt_at  timestamptz,
    last_response    jsonb,

    lease            uuid,
    leased_until     timestamptz NOT NULL DEFAULT '-infinity'
) WITH (fillfactor = 50);
CREATE INDEX webhooks_by_shop ON till.webhooks (shop, id);
