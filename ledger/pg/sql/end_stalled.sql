-- Ends the sessions of servers that have stopped while they hold a lock. No timeout of Postgres's
-- covers a client that stops in the middle of a COPY or of a message. It leaves those that this
-- login may not end, since one refusal would spare them all.
SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN pg_roles login ON login.oid = usesysid
WHERE datname = current_database() AND application_name = 'till'
    AND (usename = session_user OR pg_has_role('pg_signal_backend', 'USAGE') AND NOT login.rolsuper)
    AND backend_xid IS NOT NULL AND wait_event IN ('ClientRead', 'ClientWrite')
    AND state_change < clock_timestamp() - $1::interval
