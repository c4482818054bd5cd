WITH unranked AS (
    UPDATE till.folded_units SET units = 0
    WHERE shop = $1 AND day = ANY (ARRAY(SELECT day FROM till.daily_sales WHERE shop = $1)) AND sku = $2
), emptied AS (
    DELETE FROM till.stocks WHERE shop = $1 AND sku >= $2 AND sku < $2 || E'\x02'
), forgotten AS (
    DELETE FROM till.overrides WHERE shop = $1 AND name > $2 AND name < $2 || E'\x02'
)
DELETE FROM till.item_definitions WHERE shop = $1 AND sku = $2
