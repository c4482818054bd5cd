-- Returns a row only if the change is news to the ledger.
INSERT INTO till.key_changes AS known (id, action, stamp) VALUES ($1, $2, $3)
ON CONFLICT (id) DO UPDATE SET action = excluded.action, stamp = excluded.stamp WHERE known.stamp < excluded.stamp
RETURNING true
