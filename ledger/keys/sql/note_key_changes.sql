INSERT INTO till.key_changes (id, action, stamp)
SELECT id, $2, (SELECT greatest((extract(epoch FROM clock_timestamp()) * 1e6)::bigint, max(stamp) + 1) FROM till.key_changes)
FROM unnest($1::uuid[]) AS id
ON CONFLICT (id) DO UPDATE SET action = excluded.action, stamp = excluded.stamp
