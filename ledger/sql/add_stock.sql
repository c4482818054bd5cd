UPDATE till.items
SET available = items.available + add.available, held = items.held + add.held,
    held_unlimited = items.held_unlimited + add.held_unlimited, sold = items.sold + add.sold
FROM unnest($1::integer[], $2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[])
    AS add (shop, sku, available, held, held_unlimited, sold)
WHERE items.ctid = (SELECT ctid FROM till.items i WHERE i.shop = add.shop AND i.sku = add.sku)
