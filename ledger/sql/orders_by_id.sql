-- The last event of each order, with its place among those asked for, and its shop's epoch and period.
SELECT e.*, asked.place, s.epoch, s.period
FROM unnest($1::integer[], $2::uuid[]) WITH ORDINALITY AS asked (shop, id, place),
LATERAL (
    SELECT {record} FROM (SELECT * FROM till.records WHERE order_id = asked.id ORDER BY version DESC LIMIT 1) e
    WHERE e.shop = asked.shop
    UNION ALL
    SELECT {format_1} FROM (SELECT shop, last_seq FROM till.order_states WHERE id = asked.id LIMIT 1) o,
        LATERAL (SELECT * FROM till.events_1 WHERE shop = o.shop AND seq = o.last_seq ORDER BY seq LIMIT 1) e
    WHERE o.shop = asked.shop
    LIMIT 1
) e,
LATERAL (SELECT epoch, period FROM till.shops WHERE number = asked.shop LIMIT 1) s
