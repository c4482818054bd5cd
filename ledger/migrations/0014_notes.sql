-- +goose Up

-- What servers tell each other while one of them has lost Redis.
CREATE TABLE till.notes (
    name text PRIMARY KEY,
    note text NOT NULL
);
