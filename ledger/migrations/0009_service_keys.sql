-- +goose Up

-- A key without a shop is for the whole service.
ALTER TABLE till.keys
    ALTER shop DROP NOT NULL,
    DROP CONSTRAINT key_scope_is_known,
    ADD CONSTRAINT key_scope_is_known CHECK (CASE
        WHEN shop IS NULL THEN scope IN ('admin', 'metrics')
        ELSE scope IN ('browse', 'read', 'sell', 'points', 'manage')
    END);
