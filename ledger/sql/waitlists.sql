SELECT name, coalesce(orders, 0), coalesce(turns, 0) FROM (
    (SELECT name FROM till.waitlists WHERE shop = $1 AND name > $2 AND orders > 0 ORDER BY name LIMIT $3)
    UNION
    (SELECT name FROM till.draws WHERE shop = $1 AND name > $2 AND draw -> 'past' IS NULL ORDER BY name LIMIT $3)
    ORDER BY name LIMIT $3
) page
LEFT JOIN LATERAL (SELECT orders FROM till.waitlists w WHERE shop = $1 AND w.name = page.name LIMIT 1) waiting ON true
LEFT JOIN LATERAL (SELECT turns FROM till.waitlist_turns t WHERE shop = $1 AND t.name = page.name LIMIT 1) given ON true
ORDER BY name
