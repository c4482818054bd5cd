WITH asked AS (
    SELECT * FROM unnest($2::text[], $3::text[], $4::bigint[]) AS asked (kind, subject, value)
), emptied AS (
    DELETE FROM till.outlooks o USING asked WHERE shop = $1 AND o.kind = asked.kind AND o.subject = asked.subject AND asked.value = 0
)
INSERT INTO till.outlooks (shop, kind, subject, value) SELECT $1, * FROM asked WHERE value <> 0
ON CONFLICT (shop, kind, subject) DO UPDATE SET value = excluded.value
