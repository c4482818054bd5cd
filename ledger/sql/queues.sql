-- The members of all a shop's queues, each from its front. The want of one line of the waitlist's own item is plain.
(SELECT 'q', waitlist, want, lot, spot FROM till.waits WHERE shop = $1 ORDER BY waitlist, want_id, lot, spot)
UNION ALL
(SELECT 'p', waitlist, '', lot, spot FROM till.waits WHERE shop = $1 AND want !~ '^\u0002[0-9]+$' ORDER BY waitlist, lot, spot)
UNION ALL
(SELECT 'e', waits_from, '', early_rank, spot FROM till.waits WHERE shop = $1 AND seconds > 0 ORDER BY waits_from, early_rank, spot)
