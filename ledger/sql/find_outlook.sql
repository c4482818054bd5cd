SELECT found.* FROM unnest($2::text[], $3::text[]) AS asked (kind, subject),
LATERAL (SELECT kind, subject, value FROM till.outlooks o WHERE shop = $1 AND o.kind = asked.kind AND o.subject = asked.subject LIMIT 1) found
