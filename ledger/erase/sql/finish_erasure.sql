-- The row stays for a day, for orphans that turn up late, or for as long as its key must be remembered.
UPDATE till.erasures
SET customer = NULL, due_at = now() + interval '1 hour' * greatest(
    24, (SELECT key_retention_hours FROM till.shops WHERE number = $1 AND key_digest IS NOT NULL)
)
WHERE shop = $1 AND alias = $2
