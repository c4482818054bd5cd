WITH asked AS (
    SELECT * FROM unnest($1::integer[], $2::bigint[], $3::bigint[], $4::uuid[], $5::boolean[]) AS asked (shop, draw, lot, entry, is_in)
), withdrawn AS (
    DELETE FROM till.draw_entries WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM till.draw_entries e WHERE (e.shop, e.draw, e.lot, e.entry) = (asked.shop, asked.draw, asked.lot, asked.entry))
        FROM asked WHERE NOT is_in
    ))
)
INSERT INTO till.draw_entries (shop, draw, lot, entry) SELECT shop, draw, lot, entry FROM asked WHERE is_in
