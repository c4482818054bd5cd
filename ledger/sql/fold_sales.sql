{take_sales}, stocked AS (
    -- Only a row that is wrong already has too few held. The audit finds that, while failing here would stop the shop.
    UPDATE till.stocks s SET held = greatest(s.held - confirmed.units, 0), sold = s.sold + confirmed.units
    FROM (
        SELECT sum(held) AS units,
            (SELECT ctid FROM till.stocks WHERE shop = $1 AND sku BETWEEN summed.sku AND summed.sku ORDER BY sku DESC LIMIT 1) AS place
        FROM summed WHERE held > 0 GROUP BY sku OFFSET 0
    ) confirmed
    WHERE s.ctid = confirmed.place
)
INSERT INTO till.folded_units AS f (shop, day, sku, units, units_sold, total) SELECT $1, day, sku, units, units, total FROM summed
ON CONFLICT (shop, day, sku) DO UPDATE
SET units = f.units + excluded.units, units_sold = f.units_sold + excluded.units_sold, total = f.total + excluded.total
