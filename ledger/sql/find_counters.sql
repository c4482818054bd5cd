SELECT coalesce((SELECT {net} FROM {table} t WHERE t.shop = asked.shop AND {match}), 0)
FROM unnest($1::bigint[], $2::integer[], {arrays}) WITH ORDINALITY AS asked (unused, shop, {keys}, place)
ORDER BY place
