-- +goose Up

-- The most events in one request. Null sends each by itself, with no list around it.
ALTER TABLE till.webhooks ADD COLUMN batch integer CONSTRAINT webhook_batch_is_bounded CHECK (batch BETWEEN 2 AND 1000);
