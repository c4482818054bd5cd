SELECT e.* FROM (
    SELECT shop, last_seq FROM till.unconfirmed_orders WHERE shop = $1 AND status = 'held' AND expires_at <= $2 ORDER BY expires_at, id LIMIT $3
) o, {last_event}
