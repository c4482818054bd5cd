-- +goose Up

-- Lets this database subscribe to another ledger by logical replication, and then replace it.
-- Each trigger fires only for replicated rows.

-- For a table that a migration seeds: the publisher's row takes the place of the one with its key.
-- The arguments name the key's columns. With none, the table has only one row.
-- +goose StatementBegin
CREATE FUNCTION till.give_way() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('DELETE FROM %s WHERE true %s', TG_RELID::regclass,
        (SELECT string_agg(format('AND %1$I = ($1).%1$I', key), ' ') FROM unnest(TG_ARGV) key)) USING NEW;
    RETURN NEW;
END $$;
-- +goose StatementEnd

-- For a column with a sequence, named by the argument: replication carries no sequences.
-- +goose StatementBegin
CREATE FUNCTION till.follow_sequence() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    numbers regclass := pg_get_serial_sequence(TG_RELID::regclass::text, TG_ARGV[0]);
BEGIN
    PERFORM setval(numbers, greatest((to_jsonb(NEW) ->> TG_ARGV[0])::bigint, pg_sequence_last_value(numbers)));
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- Replication carries no schema either, so each database keeps its own list of migrations. One that
-- was made from a dump of the schema has none, and takes the first copy.
-- +goose StatementBegin
CREATE FUNCTION till.keep_own_migrations() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM till.migrations WHERE xmin <> pg_current_xact_id()::xid) THEN
        RETURN NULL;
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE TRIGGER follow_sequence AFTER INSERT ON till.shops FOR EACH ROW EXECUTE FUNCTION till.follow_sequence('number');
ALTER TABLE till.shops ENABLE REPLICA TRIGGER follow_sequence;

CREATE TRIGGER give_way BEFORE INSERT ON till.secrets FOR EACH ROW EXECUTE FUNCTION till.give_way('one');
ALTER TABLE till.secrets ENABLE REPLICA TRIGGER give_way;

CREATE TRIGGER give_way BEFORE INSERT ON till.keys_version FOR EACH ROW EXECUTE FUNCTION till.give_way();
ALTER TABLE till.keys_version ENABLE REPLICA TRIGGER give_way;

CREATE TRIGGER give_way BEFORE INSERT ON till.aof_rewrite FOR EACH ROW EXECUTE FUNCTION till.give_way('one');
ALTER TABLE till.aof_rewrite ENABLE REPLICA TRIGGER give_way;

CREATE TRIGGER keep_own BEFORE INSERT ON till.migrations FOR EACH ROW EXECUTE FUNCTION till.keep_own_migrations();
CREATE TRIGGER follow_sequence AFTER INSERT ON till.migrations FOR EACH ROW EXECUTE FUNCTION till.follow_sequence('id');
ALTER TABLE till.migrations ENABLE REPLICA TRIGGER keep_own, ENABLE REPLICA TRIGGER follow_sequence;

-- A database that has subscribed already may have shops beyond its sequence.
SELECT setval('till.shops_number_seq', max(number)) FROM till.shops
HAVING max(number) > coalesce(pg_sequence_last_value('till.shops_number_seq'), 0);
