-- +goose Up

CREATE TABLE till.keys (
    id         uuid PRIMARY KEY,
    shop       integer NOT NULL REFERENCES till.shops,
    scope      text NOT NULL CONSTRAINT key_scope_is_known CHECK (scope IN ('read', 'sell', 'manage')),
    name       text,
    hash       bytea NOT NULL CONSTRAINT key_hash_is_unique UNIQUE -- SHA-256 of the secret.
                              CONSTRAINT key_hash_is_whole CHECK (length(hash) = 32),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX keys_by_shop ON till.keys (shop, id);

-- One row, which changes with every change of the keys, so that servers can poll cheaply. It is
-- random because a counter would repeat itself after a restore.
CREATE TABLE till.keys_version (version uuid NOT NULL);
INSERT INTO till.keys_version VALUES (gen_random_uuid());

-- +goose StatementBegin
CREATE FUNCTION till.change_keys_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE till.keys_version SET version = gen_random_uuid();
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER keys_change_version AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON till.keys
    FOR EACH STATEMENT EXECUTE FUNCTION till.change_keys_version();
