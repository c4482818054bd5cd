INSERT INTO {table} AS t ({value}, shop, {keys})
SELECT * FROM unnest($1::bigint[], $2::integer[], {arrays})
ON CONFLICT (shop, {keys}) DO UPDATE SET {value} = t.{value} + excluded.{value}
