-- The first member of each want in some waitlists. It steps along the index from one want to the next.
WITH RECURSIVE heads AS (
    SELECT name AS waitlist, '' COLLATE "C" AS want_id, '' COLLATE "C" AS want, 0::bigint AS lot, ''::bytea AS spot FROM unnest($2::text[]) AS name
    UNION ALL
    SELECT heads.waitlist, next.* FROM heads, LATERAL (
        SELECT want_id, want, lot, spot FROM till.waits w
        WHERE shop = $1 AND w.waitlist = heads.waitlist AND w.want_id > heads.want_id ORDER BY want_id, lot, spot LIMIT 1
    ) next
)
SELECT 'q', waitlist, want, lot, spot FROM heads WHERE want_id <> ''
