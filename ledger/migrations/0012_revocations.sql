-- +goose Up

-- A lineage is the ids of a key, of the key that made it, and so on up. It is stored whole, since
-- those keys may be gone by the time it is needed.
ALTER TABLE till.keys
    ADD created_by uuid,
    ADD made_with  uuid[] NOT NULL DEFAULT '{}', -- The lineage of its maker.
    ADD status     text NOT NULL DEFAULT 'active' CONSTRAINT key_status_is_known CHECK (status IN ('active', 'suspended'));

ALTER TABLE till.webhooks
    ADD created_by   uuid,
    ADD made_with    uuid[] NOT NULL DEFAULT '{}',
    ADD changed_with uuid[] NOT NULL DEFAULT '{}';

-- What was last done to each key that has been revoked or suspended. Redis has a copy, which
-- shows what a restored backup lacks.
CREATE TABLE till.key_changes (
    id     uuid PRIMARY KEY,
    action text NOT NULL CONSTRAINT key_action_is_known CHECK (action IN ('revoked', 'rotated', 'suspended', 'resumed')),
    stamp  bigint NOT NULL -- Unix microseconds, but above all earlier ones.
);
CREATE INDEX key_changes_in_order ON till.key_changes (stamp, id);
