-- Lets an order, a customer, a payment or a day lead to their events of format 1. It blocks only
-- writes to that table, which has none once every shop has been taken over.
CREATE INDEX IF NOT EXISTS events_1_by_order ON till.events_1 (order_id) WHERE order_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS events_1_of_refunds ON till.events_1 (shop, day, seq) WHERE type = 'order.refunded';
CREATE INDEX IF NOT EXISTS events_1_by_payment ON till.events_1 (((data ->> 'payment_reference') COLLATE "C"), shop)
    WHERE data ->> 'payment_reference' IS NOT NULL;
CREATE INDEX IF NOT EXISTS events_1_by_customer ON till.events_1 (shop, ((data ->> 'customer') COLLATE "C"), seq)
    WHERE data ->> 'customer' IS NOT NULL;
ALTER INDEX till.events_1_by_payment ALTER 1 SET STATISTICS 0;
ALTER INDEX till.events_1_by_customer ALTER 2 SET STATISTICS 0;
