-- The array is null while nobody waits.
MERGE INTO {table} t USING {placed} ON t.ctid = asked.place
WHEN MATCHED THEN UPDATE SET waiting = (
    SELECT array_agg(coalesce(had, 0) + added ORDER BY quantity)
    FROM unnest(t.waiting, ARRAY[for_1, for_2, for_3, for_4, for_5, for_6, for_7, for_8, for_9, for_10])
        WITH ORDINALITY AS counts (had, added, quantity)
    HAVING bool_or(coalesce(had, 0) + added <> 0)
)
