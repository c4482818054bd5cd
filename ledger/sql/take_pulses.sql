WITH beaten AS (
    INSERT INTO till.pulses AS p (shop, at)
    SELECT shop, least(at, clock_timestamp()) FROM unnest($1::integer[], $2::timestamptz[]) AS seen (shop, at)
    WHERE (SELECT deleted_at IS NULL FROM till.shops WHERE number = shop)
    ORDER BY shop -- Two servers then lock the rows in the same order.
    ON CONFLICT (shop) DO UPDATE SET at = greatest(p.at, excluded.at)
    RETURNING shop, at
)
SELECT shop, at, clock_timestamp(),
    EXISTS (SELECT FROM till.shops WHERE number = shop FOR NO KEY UPDATE SKIP LOCKED),
    (SELECT revision FROM till.shops WHERE number = shop)
FROM beaten
