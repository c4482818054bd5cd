INSERT INTO {table} (shop, {key}, {value})
SELECT shop, name, value::jsonb FROM unnest($1::integer[], $2::text[], $3::text[]) AS saved (shop, name, value)
ON CONFLICT (shop, {key}) DO UPDATE SET {value} = excluded.{value}
