-- Ends the sessions of servers that have stopped while they hold a lock. No timeout of Postgres's
-- covers a client that stops in the middle of a COPY or of a message.
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND usename = session_user AND application_name = 'till'
    AND backend_xid IS NOT NULL AND wait_event IN ('ClientRead', 'ClientWrite')
    AND state_change < clock_timestamp() - interval '3 seconds'
