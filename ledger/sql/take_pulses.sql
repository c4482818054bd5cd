WITH beaten AS (
    INSERT INTO till.pulses AS p (shop, at)
    SELECT shop, clock_timestamp() - silence FROM unnest($1::integer[], $2::interval[]) AS seen (shop, silence)
    WHERE (SELECT deleted_at IS NULL FROM till.shops WHERE number = shop)
    ORDER BY shop -- Two servers then lock the rows in the same order.
    ON CONFLICT (shop) DO UPDATE SET at = greatest(p.at, excluded.at)
    RETURNING shop, at
)
SELECT shop, make_interval(secs => extract(epoch FROM clock_timestamp() - at)),
    EXISTS (SELECT FROM till.shops WHERE number = shop FOR NO KEY UPDATE SKIP LOCKED),
    (SELECT revision FROM till.shops WHERE number = shop)
FROM beaten
