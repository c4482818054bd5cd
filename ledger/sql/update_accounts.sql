-- An upsert could not take from an account, because a CHECK also sees the row that it proposes.
UPDATE {table} t SET {add_asked} FROM {asked}
WHERE t.ctid = (SELECT ctid FROM {table} found WHERE {is_asked})
