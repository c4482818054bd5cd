-- +goose Up
ALTER TYPE till.event_type ADD VALUE 'order.referenced';

-- When any server last found that a shop could confirm its holds.
CREATE TABLE till.pulses (
    shop integer PRIMARY KEY,
    at   timestamptz NOT NULL
) WITH (fillfactor = 50);

-- At most one row. Redis's AOF keeps what has been erased until it is rewritten.
CREATE TABLE till.aof_rewrite (
    one       boolean PRIMARY KEY DEFAULT true CONSTRAINT there_is_one_rewrite CHECK (one),
    wanted_at timestamptz NOT NULL,
    due_at    timestamptz,
    asked_at  timestamptz
);
INSERT INTO till.aof_rewrite (wanted_at, due_at) SELECT '-infinity', now() WHERE EXISTS (SELECT FROM till.shops WHERE last_erasure > 0);

ALTER TABLE till.erasures ADD key_digest uuid; -- Of the idempotency key, if the erasure found a stranger.

-- The length of a wait that counts from the start of its sale, or 0 if it ends at expires_at.
ALTER TABLE till.waits ADD seconds bigint NOT NULL DEFAULT 0;
DROP INDEX till.waits_by_end;
CREATE INDEX waits_by_end ON till.waits (shop, expires_at, spot) WHERE seconds = 0;
CREATE INDEX early_waits ON till.waits (shop, sku, seconds, spot) WHERE seconds > 0;

CREATE FUNCTION till.waits_from(definition jsonb) RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE
RETURN greatest(till.time_in(definition, 'starts_at'), till.time_in(definition, 'opened_at'));

-- When an item's sale ends, or the first of its early waits.
CREATE FUNCTION till.next_ending(i till.items) RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE
RETURN least(till.time_in(i.definition, 'ends_at'), till.waits_from(i.definition) + (
    SELECT seconds * interval '1 second' FROM till.waits w WHERE w.shop = i.shop AND w.sku = i.sku AND seconds > 0 ORDER BY seconds LIMIT 1
));

-- What an erased order keeps of its payment reference, so that a repeat of that payment is still known.
CREATE FUNCTION till.mark(reference text) RETURNS text LANGUAGE sql STABLE
RETURN coalesce(encode(substr(till.digest(reference), 1, 16), 'hex'), '');

DROP FUNCTION till.as_erased;
-- An event's detail, marked as erased. A drawn lot follows from the id, so it goes too.
CREATE FUNCTION till.as_erased(detail json, payment_reference text) RETURNS json LANGUAGE sql STABLE
RETURN ((coalesce(detail::jsonb, '{}') #- '{wait,lot}')
    || jsonb_strip_nulls(jsonb_build_object('erased', true, 'payment_mark', nullif(till.mark(payment_reference), ''))))::json;

-- A refund that came after an erasure used to keep its reason.
SET LOCAL till.deleting = 'on';
UPDATE till.records SET data = till.without_names(data, customer)
WHERE type = 'order.refunded' AND (detail ->> 'erased')::boolean AND data::text LIKE '%"reason":"%';

-- ANALYZE would copy ids and references into pg_statistic, where no erasure reaches. No plan needs them.
-- +goose StatementBegin
DO $$
DECLARE
    named record;
    reader record;
    readers jsonb;
BEGIN
    FOR named IN
        SELECT a.attrelid::regclass AS owner, a.attname, a.attnum, EXISTS (
            SELECT FROM pg_stats s WHERE s.schemaname = 'till' AND s.tablename = c.relname AND s.attname = a.attname
        ) AS analysed
        FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
        WHERE c.relnamespace = 'till'::regnamespace AND c.relkind = 'r' AND a.attname IN ('customer', 'reference', 'payment_reference')
    LOOP
        EXECUTE format('ALTER TABLE %s ALTER %I SET STATISTICS 0', named.owner, named.attname);
        CONTINUE WHEN NOT named.analysed;
        BEGIN
            DELETE FROM pg_statistic WHERE starelid = named.owner AND staattnum = named.attnum;
        EXCEPTION WHEN insufficient_privilege THEN
            -- An owner can drop statistics only by giving the column its type anew, which no view may see.
            SELECT coalesce(jsonb_agg(DISTINCT jsonb_build_object(
                'name', v.oid::regclass::text, 'options', array_to_string(v.reloptions, ', '), 'query', pg_get_viewdef(v.oid),
                'blank', (SELECT string_agg(format('NULL::%s %s AS %I', format_type(atttypid, atttypmod),
                    'COLLATE ' || nullif(attcollation, 0)::regcollation, attname), ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = v.oid)
            )), '[]') INTO readers
            FROM pg_depend d
            JOIN pg_rewrite rule ON d.classid = 'pg_rewrite'::regclass AND rule.oid = d.objid
            JOIN pg_class v ON v.oid = rule.ev_class
            WHERE d.refobjid = named.owner AND d.refobjsubid = named.attnum;
            FOR reader IN SELECT * FROM jsonb_to_recordset(readers) AS v (name text, blank text) LOOP
                BEGIN
                    EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s', reader.name, reader.blank);
                EXCEPTION WHEN insufficient_privilege OR wrong_object_type THEN
                    RAISE '% reads %.%, whose statistics must be dropped; drop it, migrate, and create it again', reader.name, named.owner, named.attname;
                END;
            END LOOP;
            EXECUTE format('ALTER TABLE %s ALTER %I TYPE text COLLATE "C"', named.owner, named.attname);
            FOR reader IN SELECT * FROM jsonb_to_recordset(readers) AS v (name text, options text, query text) LOOP
                EXECUTE format('CREATE OR REPLACE VIEW %s %s AS %s', reader.name, 'WITH (' || reader.options || ')', reader.query);
            END LOOP;
        END;
    END LOOP;
END $$;
-- +goose StatementEnd
