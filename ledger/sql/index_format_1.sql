-- Lets an order or a customer lead to their events of format 1. It blocks only writes to that
-- table, which has none once every shop has been taken over.
CREATE INDEX IF NOT EXISTS events_1_by_order ON till.events_1 (order_id) WHERE order_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS events_1_by_customer ON till.events_1 (shop, ((data ->> 'customer') COLLATE "C"))
    WHERE data ->> 'customer' IS NOT NULL;
