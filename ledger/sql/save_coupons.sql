INSERT INTO till.coupons (shop, code, terms)
SELECT shop, code, terms::jsonb FROM unnest($1::integer[], $2::text[], $3::text[]) AS saved (shop, code, terms)
ON CONFLICT (shop, code) DO UPDATE SET terms = excluded.terms
