-- A migration takes as long as it needs, whatever the role's defaults.
SET LOCAL statement_timeout = 0;
-- While it waits for a table, every seller waits behind it. So it gives up soon, and tries again.
SET LOCAL lock_timeout = '200ms';
-- A server that freezes between two statements must not keep the tables.
SET LOCAL idle_in_transaction_session_timeout = '5s';
