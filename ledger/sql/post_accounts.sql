-- An upsert could not take from an account, because a CHECK also sees the row that it proposes.
MERGE INTO {table} t USING {placed} ON t.ctid = asked.place
WHEN MATCHED THEN UPDATE SET {add_asked}
