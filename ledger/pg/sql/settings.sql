-- All that till depends on, whatever the role's defaults. Each lasts for one transaction, which
-- also suits PgBouncer. $1 is 'off' to make the planner walk indexes. $2 bounds idling, and $3 a wait for a lock.
SELECT current_setting('transaction_read_only')::boolean, num_nulls(
    CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END,
    set_config('statement_timeout', '0', true),
    set_config('lock_timeout', $3, true),
    set_config('idle_in_transaction_session_timeout', $2, true),
    set_config('enable_seqscan', $1, true),
    set_config('enable_sort', $1, true),
    set_config('enable_bitmapscan', $1, true),
    set_config('plan_cache_mode', CASE $1 WHEN 'off' THEN 'force_generic_plan' ELSE 'force_custom_plan' END, true),
    set_config('max_parallel_workers_per_gather', '0', true),
    set_config('jit', 'off', true)
)
