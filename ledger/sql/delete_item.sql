WITH unranked AS (
    DELETE FROM till.daily_units
    WHERE shop = $1 AND day = ANY (ARRAY(SELECT day FROM till.daily_sales WHERE shop = $1)) AND sku = $2
), emptied AS (
    DELETE FROM till.stocks WHERE shop = $1 AND sku = $2
)
DELETE FROM till.item_definitions WHERE shop = $1 AND sku = $2
