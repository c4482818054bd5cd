// Generated from server/openapi.yaml by `make generate`. Do not edit.

export interface components {
    schemas: {
        /** @description An RFC 9457 problem. Programs should go by `code`. */
        Problem: {
            type: string;
            title: string;
            status: number;
            code: string;
            detail: string;
            /** @description The field, parameter or header that is the cause. */
            field?: string;
            sku?: components["schemas"]["Opaque"];
            /** @description The part of that item, if that is the cause. */
            part?: string;
            /** @description The key of the claim that is used up. */
            claim?: string;
            order_status?: components["schemas"]["OrderStatus"];
            /**
             * Format: int64
             * @description The units that are held, if a count of stock was below that.
             */
            held?: number;
        };
        /** @description 1 to 128 bytes of UTF-8 without control characters. */
        Opaque: string;
        /** @description 1 to 128 bytes of UTF-8 without control characters. */
        OptionalOpaque: string | null;
        /** @description 1 to 256 bytes of UTF-8 without control characters. */
        Name: string;
        /** @description At most 512 bytes of UTF-8 without NUL. */
        Reason: string | null;
        /**
         * Format: date-time
         * @description Kept to the millisecond, and shown in UTC.
         */
        Time: string;
        /**
         * Format: date-time
         * @description Kept to the millisecond, and shown in UTC.
         */
        OptionalTime: string | null;
        /**
         * Format: date
         * @description A business day, named for the local date it starts on.
         */
        Date: string;
        /** Format: int64 */
        Amount: number;
        /** Format: int64 */
        OptionalAmount: number | null;
        /** Format: int64 */
        OptionalPositive: number | null;
        /** Format: int64 */
        Change: number;
        /** Format: int64 */
        Count: number;
        /** Format: int64 */
        Seq: number;
        /** @description The `cursor` of the next page, or null on the last. */
        Next: string | null;
        ShopID: string;
        /** @description An ISO 4217 code. It is only for displays. */
        Currency: string | null;
        /** @description How many digits of an amount come after the decimal point. It needs a currency, and a new currency resets it to ISO 4217's minor unit. In an answer, null means that it is not known. */
        CurrencyDecimals: number | null;
        /** @description False while a good order would get 503 from this server. */
        Selling: boolean;
        /** @description Why the shop is not selling, or not as its settings ask, in words. Null if all is well. */
        SellingReason: string | null;
        /**
         * @description An async shop answers once Redis has decided, a sync shop once the ledger has committed. On a Redis with no AOF, both wait for the ledger.
         * @enum {string}
         */
        Durability: "async" | "sync";
        NewShop: {
            /**
             * @description The default is `sync`. For a shop that exists, it is compared only if given.
             * @enum {string|null}
             */
            durability?: "async" | "sync" | null;
            /** @description An IANA name. The default is `UTC`. */
            time_zone?: string | null;
            /** @description The default is `00:00`. */
            day_starts_at?: string | null;
            /** @description The default is `7`. */
            ranking_days?: number | null;
            /** @description The default is `24`. */
            key_retention_hours?: number | null;
            /** @description The default is `0`. Like `currency` and `currency_decimals`, it is compared only if given. */
            earn_basis_points?: number | null;
            currency?: components["schemas"]["Currency"];
            currency_decimals?: components["schemas"]["CurrencyDecimals"];
        };
        ShopChange: {
            /** @enum {string|null} */
            durability?: "async" | "sync" | null;
            ranking_days?: number | null;
            earn_basis_points?: number | null;
            currency?: components["schemas"]["Currency"];
            currency_decimals?: components["schemas"]["CurrencyDecimals"];
        };
        Shop: {
            id: components["schemas"]["ShopID"];
            durability: components["schemas"]["Durability"];
            time_zone: string;
            day_starts_at: string;
            ranking_days: number;
            key_retention_hours: number;
            /** @description The points that 10,000 of `due` earn. */
            earn_basis_points: number;
            currency: components["schemas"]["Currency"];
            currency_decimals: components["schemas"]["CurrencyDecimals"];
            status: {
                selling: components["schemas"]["Selling"];
                reason: components["schemas"]["SellingReason"];
                /** @enum {string} */
                decided_by: "redis" | "ledger" | "none";
                /**
                 * Format: int64
                 * @description Rises with every rebuild.
                 */
                epoch: number;
                /**
                 * Format: int64
                 * @description The last committed event.
                 */
                seq: number;
                /**
                 * Format: int64
                 * @description Events decided and not yet committed.
                 */
                outbox_lag: number;
                /**
                 * Format: int64
                 * @description Events that never joined the ledger.
                 */
                orphans: number;
                /** @description The ledger is behind what it once committed. */
                halted: boolean;
            };
        };
        ItemDefinition: {
            name: components["schemas"]["Name"];
            price: components["schemas"]["Amount"];
            /** @description Groups the options of one product. */
            product?: string | null;
            /**
             * Format: int64
             * @description Used only at creation. The default is `0`.
             */
            initial_stock?: number | null;
            /** @description The default is `false`. */
            unlimited?: boolean | null;
            /** @description The default is `true`. */
            active?: boolean | null;
            /** Format: int64 */
            limit_per_customer?: number | null;
            /** @description Items of one group share a limit. The default is the SKU. */
            limit_group?: string | null;
            starts_at?: components["schemas"]["OptionalTime"];
            ends_at?: components["schemas"]["OptionalTime"];
            /**
             * Format: int64
             * @description Each day close raises `available + held` to this.
             */
            restock_to?: number | null;
            /**
             * Format: date-time
             * @description From then until a later `starts_at`, orders may join its waitlist for the draw. Adding it gets `in_use` while orders wait and no draw is open.
             */
            line_opens_at?: string | null;
            /** @description The waitlist that its orders join; by default its SKU. It cannot change while orders wait for the item. A PUT leaves it unless it is given. */
            waitlist?: string | null;
            /** @description For how long after it gains units, or a choice that is on sale first waits for it, its free units are kept for an order that needs more; by default 3,600. A PUT leaves it unless it is given. */
            keep_seconds?: number | null;
            /**
             * Format: int64
             * @description Turns and new holds stop while they would take `held` past this.
             */
            max_held?: number | null;
            /**
             * Format: int64
             * @description The most that one order may have. If it is omitted, an item keeps its own.
             */
            limit_per_order?: number | null;
            /** @description What each unit sold also takes. If it is omitted, an item keeps its own. */
            uses?: components["schemas"]["Part"][] | null;
            /** @description Ignored. */
            sku?: string | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            available?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            held?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            sold?: number | null;
            /** @description Ignored. */
            purchasable?: boolean | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            waiting?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            kept?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            turns?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            sellable?: number | null;
            /** @description It has a stock in each location, and no `initial_stock`. This can change only while it has no stock and no open order. A PUT leaves it unless it is given. */
            by_location?: boolean | null;
            /** @description Ignored. */
            location?: string | null;
        };
        /** @description An ItemDefinition with its SKU. */
        NewItem: components["schemas"]["ItemDefinition"] & {
            sku: components["schemas"]["Opaque"];
        };
        /** @description The fields of an ItemDefinition to change. */
        ItemPatch: {
            name?: components["schemas"]["Name"];
            price?: components["schemas"]["Amount"];
            /** @description Groups the options of one product. */
            product?: string | null;
            /**
             * Format: int64
             * @description Used only at creation. The default is `0`.
             */
            initial_stock?: number | null;
            /** @description The default is `false`. */
            unlimited?: boolean | null;
            /** @description The default is `true`. */
            active?: boolean | null;
            /** Format: int64 */
            limit_per_customer?: number | null;
            /** @description Items of one group share a limit. The default is the SKU. */
            limit_group?: string | null;
            /** Format: date-time */
            starts_at?: string | null;
            /** Format: date-time */
            ends_at?: string | null;
            /**
             * Format: int64
             * @description Each day close raises `available + held` to this.
             */
            restock_to?: number | null;
            /**
             * Format: date-time
             * @description From then until a later `starts_at`, orders may join its waitlist for the draw. Adding it gets `in_use` while orders wait and no draw is open.
             */
            line_opens_at?: string | null;
            /** @description The waitlist that its orders join; by default its SKU. It cannot change while orders wait for the item. A PUT leaves it unless it is given. */
            waitlist?: string | null;
            /** @description For how long after it gains units, or a choice that is on sale first waits for it, its free units are kept for an order that needs more; by default 3,600. A PUT leaves it unless it is given. */
            keep_seconds?: number | null;
            /**
             * Format: int64
             * @description Turns and new holds stop while they would take `held` past this.
             */
            max_held?: number | null;
            /**
             * Format: int64
             * @description The most that one order may have. If it is omitted, an item keeps its own.
             */
            limit_per_order?: number | null;
            /** @description What each unit sold also takes. If it is omitted, an item keeps its own. */
            uses?: components["schemas"]["Part"][] | null;
            /** @description Ignored. */
            sku?: string | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            available?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            held?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            sold?: number | null;
            /** @description Ignored. */
            purchasable?: boolean | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            waiting?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            kept?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            turns?: number | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            sellable?: number | null;
            /** @description It has a stock in each location, and no `initial_stock`. This can change only while it has no stock and no open order. A PUT leaves it unless it is given. */
            by_location?: boolean | null;
            /** @description Ignored. */
            location?: string | null;
        };
        Item: {
            sku: components["schemas"]["Opaque"];
            name: components["schemas"]["Name"];
            price: components["schemas"]["Amount"];
            product: components["schemas"]["OptionalOpaque"];
            initial_stock: components["schemas"]["Amount"];
            unlimited: boolean;
            active: boolean;
            /** Format: int64 */
            limit_per_customer: number | null;
            limit_group: components["schemas"]["Opaque"];
            starts_at: components["schemas"]["OptionalTime"];
            ends_at: components["schemas"]["OptionalTime"];
            restock_to: components["schemas"]["OptionalAmount"];
            line_opens_at: components["schemas"]["OptionalTime"];
            max_held: components["schemas"]["OptionalPositive"];
            limit_per_order: components["schemas"]["OptionalPositive"];
            uses: components["schemas"]["Parts"];
            waitlist: components["schemas"]["Opaque"];
            keep_seconds: number;
            /**
             * Format: int64
             * @description The part of `available` that is kept for the earliest waiting order of each waitlist.
             */
            kept: number;
            /**
             * Format: int64
             * @description The most units that its stock and its parts' allow, less what is kept. Null if none of them is limited.
             */
            sellable: number | null;
            /**
             * Format: int64
             * @description Null if the item is unlimited.
             */
            available: number | null;
            held: components["schemas"]["Count"];
            /**
             * Format: int64
             * @description Net of refunds.
             */
            sold: number;
            /** @description Active, within its sale window, and with a `sellable` that is not 0. */
            purchasable: boolean;
            /**
             * Format: int64
             * @description The waiting orders whose first choice names it.
             */
            waiting: number;
            /**
             * Format: int64
             * @description Given so far to such orders.
             */
            turns: number;
            by_location: boolean;
            /** @description Where it is shown. With none, the counts are sums. `waiting` and `turns` are always the whole shop's. */
            location: string | null;
        };
        LocationID: string;
        OptionalLocation: string | null;
        LocationDefinition: {
            name: components["schemas"]["Name"];
            /** @description An inactive one gives no turns, gets no refill, and takes no new orders. The default is `true`. */
            active?: boolean | null;
            /** @description Ignored. */
            id?: string | null;
        };
        Location: {
            id: components["schemas"]["LocationID"];
            name: components["schemas"]["Name"];
            active: boolean;
        };
        /** @description What differs about an item at a location. A field that is null or left out is the item's own. */
        Override: {
            price?: components["schemas"]["OptionalAmount"];
            /** @description An item that is inactive is so everywhere. */
            active?: boolean | null;
            restock_to?: components["schemas"]["OptionalAmount"];
        };
        ItemAtLocation: {
            location: components["schemas"]["LocationID"];
            price: components["schemas"]["Amount"];
            active: boolean;
            /**
             * Format: int64
             * @description Null if the item is unlimited. The counts of one that is not `by_location` are the whole shop's.
             */
            available: number | null;
            held: components["schemas"]["Count"];
            sold: components["schemas"]["Count"];
            /** @description Its Override there. */
            differs: {
                price: components["schemas"]["OptionalAmount"];
                active: boolean | null;
                restock_to: components["schemas"]["OptionalAmount"];
            };
        };
        TrailRow: {
            at: components["schemas"]["Time"];
            actor: components["schemas"]["Actor"];
            action: string;
            /** @description Null for a service key. */
            shop: string | null;
            /** @description The id of the key or the webhook. */
            subject: string | null;
            /** @description It depends on the action. */
            detail: unknown;
            request_id: string | null;
        };
        DeletedItem: {
            sku: components["schemas"]["Opaque"];
            times: components["schemas"]["Count"];
        };
        /** @description Give either `add` or `set`. `set` and `expect` count `available + held`, as a shelf count does. */
        StockAdjustment: {
            /** Format: int64 */
            add?: number | null;
            set?: components["schemas"]["OptionalAmount"];
            expect?: components["schemas"]["OptionalAmount"];
            reason?: components["schemas"]["Reason"];
            /** @description Needed for an item that is `by_location`, and refused for another. */
            location?: string | null;
            /** @description Another location, from which an `add` above 0 is moved, atomically. */
            from?: string | null;
        };
        PointsAdjustment: {
            amount: components["schemas"]["Change"];
            /**
             * Format: int64
             * @description The customer's `points`, as you read them.
             */
            expect?: number | null;
            reason?: components["schemas"]["Reason"];
        };
        Balance: {
            customer: components["schemas"]["Opaque"];
            points: components["schemas"]["Count"];
            points_owed: components["schemas"]["PointsOwed"];
        };
        /**
         * Format: int64
         * @description What refunds could not take back. It comes off the next points that reach the balance.
         */
        PointsOwed: number;
        Movement: {
            seq: components["schemas"]["Seq"];
            at: components["schemas"]["Time"];
            /** @enum {string} */
            kind: "adjusted" | "spent" | "released" | "refunded" | "earned" | "unearned";
            /**
             * Format: int64
             * @description Negative if it took points.
             */
            amount: number;
            /**
             * Format: int64
             * @description The balance after it.
             */
            points: number;
            /** Format: uuid */
            order_id: string | null;
            reason: components["schemas"]["Reason"];
        };
        Erasure: {
            /** @description What stands for them in orders and events. Null for a stranger. */
            alias: string | null;
        };
        CouponCode: string;
        /** @description 1 to 64 letters, digits, `-` or `_`. Case and surrounding spaces do not count. */
        TypedCouponCode: string;
        /** @description The items it covers, or null for all. */
        CouponSKUs: components["schemas"]["Opaque"][] | null;
        /** @description Give one of `percent_off`, `amount_off` and `basis_points_off`. A PUT leaves `products` and `locations` unless they are given, and `basis_points_off` unless it or another kind is. */
        CouponDefinition: {
            /** @description Of the lines it covers, rounded down. */
            percent_off?: number | null;
            amount_off?: components["schemas"]["OptionalPositive"];
            skus?: components["schemas"]["CouponSKUs"];
            /**
             * Format: int64
             * @description Of the lines it covers.
             */
            min_total?: number | null;
            max_uses?: components["schemas"]["OptionalPositive"];
            max_uses_per_customer?: components["schemas"]["OptionalPositive"];
            starts_at?: components["schemas"]["OptionalTime"];
            ends_at?: components["schemas"]["OptionalTime"];
            /** @description The default is `true`. */
            active?: boolean | null;
            /** @description Ignored. */
            code?: string | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            uses?: number | null;
            /** @description Ten-thousandths of the lines it covers, rounded down. */
            basis_points_off?: number | null;
            /** @description It covers the items that this or `skus` names, and all if it has neither. */
            products?: components["schemas"]["Opaque"][] | null;
            /** @description An order elsewhere, or with none, gets `coupon_not_valid`. */
            locations?: components["schemas"]["LocationID"][] | null;
        };
        /** @description The fields of a CouponDefinition to change. To switch between `percent_off` and `amount_off`, make the other null. */
        CouponPatch: {
            percent_off?: number | null;
            /** Format: int64 */
            amount_off?: number | null;
            skus?: components["schemas"]["Opaque"][] | null;
            /** Format: int64 */
            min_total?: number | null;
            /** Format: int64 */
            max_uses?: number | null;
            /** Format: int64 */
            max_uses_per_customer?: number | null;
            /** Format: date-time */
            starts_at?: string | null;
            /** Format: date-time */
            ends_at?: string | null;
            /** @description The default is `true`. */
            active?: boolean | null;
            /** @description Ignored. */
            code?: string | null;
            /**
             * Format: int64
             * @description Ignored.
             */
            uses?: number | null;
            /** @description Ten-thousandths of the lines it covers, rounded down. */
            basis_points_off?: number | null;
            /** @description It covers the items that this or `skus` names, and all if it has neither. */
            products?: components["schemas"]["Opaque"][] | null;
            /** @description An order elsewhere, or with none, gets `coupon_not_valid`. */
            locations?: components["schemas"]["LocationID"][] | null;
        };
        Coupon: components["schemas"]["SavedCoupon"] & {
            code?: components["schemas"]["CouponCode"];
        };
        SavedCoupon: {
            /** @description Null in an event that is read with a key below `manage`. */
            code: string | null;
            percent_off: number | null;
            amount_off: components["schemas"]["OptionalPositive"];
            skus: components["schemas"]["CouponSKUs"];
            min_total: components["schemas"]["OptionalAmount"];
            max_uses: components["schemas"]["OptionalPositive"];
            max_uses_per_customer: components["schemas"]["OptionalPositive"];
            starts_at: components["schemas"]["OptionalTime"];
            ends_at: components["schemas"]["OptionalTime"];
            active: boolean;
            /**
             * Format: int64
             * @description Orders that are cancelled, expired or refunded have given theirs back.
             */
            uses: number;
            /** @description Ten-thousandths of the lines it covers, rounded down. */
            basis_points_off?: number | null;
            /** @description It covers the items that this or `skus` names, and all if it has neither. */
            products?: components["schemas"]["Opaque"][] | null;
            /** @description An order elsewhere, or with none, gets `coupon_not_valid`. */
            locations?: components["schemas"]["LocationID"][] | null;
        };
        /** Format: uuid */
        OrderID: string;
        /** @enum {string} */
        OrderStatus: "waiting" | "held" | "confirmed" | "cancelled" | "expired" | "refunded";
        /** @enum {string} */
        Payment: "points" | "external";
        /** @description Lines of one SKU are merged, and the limit on a quantity holds for their sum. */
        Quantities: components["schemas"]["Quantity"][];
        Quantity: {
            sku: components["schemas"]["Opaque"];
            quantity: number;
        };
        Part: {
            sku: components["schemas"]["Opaque"];
            /** @description For each unit of the item that uses it. */
            quantity: number;
        };
        Parts: components["schemas"]["Part"][] | null;
        /** @description They are tried in turn if the order's own lines are refused. All together have at most 100 lines. */
        Choices: {
            lines?: components["schemas"]["Quantities"];
            location?: components["schemas"]["OptionalLocation"];
        }[] | null;
        /** @description Limits of your own, each with another key. The order is refused if `max` orders already have one. */
        Claims: {
            key: components["schemas"]["Opaque"];
            /**
             * Format: int64
             * @description The default is `1`.
             */
            max?: number | null;
        }[] | null;
        NewOrder: {
            customer: components["schemas"]["Opaque"];
            lines: components["schemas"]["Quantities"];
            payment: components["schemas"]["Payment"];
            /** @description Without it the order is confirmed at once. */
            hold_seconds?: number | null;
            expected_total?: components["schemas"]["OptionalAmount"];
            reference?: components["schemas"]["OptionalOpaque"];
            /** @description How long it may wait. It needs `hold_seconds`. It is `cannot_wait` without at most 10 units in each choice, one `waitlist` for all its items, the same total and allowances in all its choices, and no claim with a `max` above 10. */
            wait_seconds?: number | null;
            /** @description A coupon's code. Case and surrounding spaces do not count. */
            coupon?: string | null;
            /**
             * Format: int64
             * @description The most to take from the balance, on an `external` order.
             */
            points?: number | null;
            /** @description Only without a hold. */
            payment_reference?: string | null;
            otherwise?: components["schemas"]["Choices"];
            claims?: components["schemas"]["Claims"];
            replaces?: components["schemas"]["Replacement"];
            /** @description It takes stock there, at that location's prices. An exchange restocks there. */
            location?: string | null;
        };
        /** @description What an exchange refunds, of an earlier order of the same customer's. The refund and the new order both happen, or neither. The new order cannot be held or wait. Unless it names a coupon, it keeps what the customer had saved. */
        Replacement: {
            order_id: components["schemas"]["OrderID"];
            lines: components["schemas"]["Quantities"];
            /** @description The default is `true`. */
            restock?: boolean | null;
            reason?: components["schemas"]["Reason"];
            /**
             * Format: int64
             * @description What the refund should return. Otherwise it gets `price_changed`.
             */
            expected_total?: number | null;
        } | null;
        OrderBatch: {
            orders: components["schemas"]["BatchedOrder"][];
        };
        /** @description A NewOrder with its idempotency key, which is taken as it is, without unquoting. It cannot be an exchange. */
        BatchedOrder: {
            idempotency_key: components["schemas"]["Opaque"];
            customer: components["schemas"]["Opaque"];
            lines: components["schemas"]["Quantities"];
            payment: components["schemas"]["Payment"];
            /** @description Without it the order is confirmed at once. */
            hold_seconds?: number | null;
            expected_total?: components["schemas"]["OptionalAmount"];
            reference?: components["schemas"]["OptionalOpaque"];
            /** @description How long it may wait. It needs `hold_seconds`. It is `cannot_wait` without at most 10 units in each choice, one `waitlist` for all its items, the same total and allowances in all its choices, and no claim with a `max` above 10. */
            wait_seconds?: number | null;
            /** @description A coupon's code. Case and surrounding spaces do not count. */
            coupon?: string | null;
            /**
             * Format: int64
             * @description The most to take from the balance, on an `external` order.
             */
            points?: number | null;
            /** @description Only without a hold. */
            payment_reference?: string | null;
            otherwise?: components["schemas"]["Choices"];
            claims?: components["schemas"]["Claims"];
            /** @description It takes stock there, at that location's prices. An exchange restocks there. */
            location?: string | null;
        };
        /** @description What `placeOrder` would have answered. After a 503, send that order again under the same key. */
        OrderResult: {
            /** @enum {integer} */
            status: 201;
            /** @description This is the answer to an earlier request under the same key. */
            replayed: boolean;
            order: components["schemas"]["Order"];
        } | {
            /** @enum {integer} */
            status: 400 | 403 | 404 | 409 | 413 | 422 | 503;
            problem: components["schemas"]["Problem"];
        };
        Confirmation: {
            payment_reference?: components["schemas"]["OptionalOpaque"];
            /** @description Confirm an expired hold too, if what it held can be taken again. The default is `false`. */
            late?: boolean | null;
            /** @description Refuse an order that is confirmed under another `payment_reference`. The default is `true` if one is given. */
            exclusive?: boolean | null;
        };
        Extension: {
            /** @description Counted from now. */
            hold_seconds: number;
        };
        Cancellation: {
            /** @enum {string|null} */
            if_status?: "waiting" | "held" | "confirmed" | "cancelled" | "expired" | "refunded" | null;
            /** @description Cancel an expired hold too, so that no late confirmation can follow, and refuse a sale. The default is `false`. */
            final?: boolean | null;
        };
        /** @description Give either `lines` or `total`. A total moves no stock, allowance or ranking, and never changes the status. */
        NewRefund: {
            lines?: components["schemas"]["Quantity"][] | null;
            total?: components["schemas"]["OptionalPositive"];
            /** @description The default is `true`. */
            restock?: boolean | null;
            reason?: components["schemas"]["Reason"];
            /**
             * Format: int64
             * @description What the refund should return. Otherwise it gets `price_changed`.
             */
            expected_total?: number | null;
            /** @description Where it restocks, if not at its order's. */
            location?: string | null;
        };
        Order: {
            id: components["schemas"]["OrderID"];
            customer: components["schemas"]["Opaque"];
            status: components["schemas"]["OrderStatus"];
            payment: components["schemas"]["Payment"];
            lines: {
                sku: components["schemas"]["Opaque"];
                quantity: number;
                unit_price: components["schemas"]["Amount"];
                /** @description In units. */
                refunded: number;
                /**
                 * Format: int64
                 * @description Its share of the order's.
                 */
                discount: number;
                uses: components["schemas"]["Parts"];
            }[];
            total: components["schemas"]["Amount"];
            refunds: components["schemas"]["Refund"][];
            reference: components["schemas"]["OptionalOpaque"];
            payment_reference: components["schemas"]["OptionalOpaque"];
            created_at: components["schemas"]["Time"];
            /**
             * Format: date-time
             * @description The end of the wait or of the hold. Null once the order is confirmed.
             */
            expires_at: string | null;
            confirmed_at: components["schemas"]["OptionalTime"];
            /**
             * Format: date
             * @description The business day of confirmation, and until then that of placement.
             */
            business_date: string;
            place: components["schemas"]["Place"];
            /** @description For `getTicket`, on an order placed with `wait_seconds`. Null in events. */
            ticket: string | null;
            coupon: string | null;
            subtotal: components["schemas"]["Amount"];
            /**
             * Format: int64
             * @description `total` is `subtotal` less this.
             */
            discount: number;
            /**
             * Format: int64
             * @description The part of `total` that the balance paid.
             */
            points: number;
            /**
             * Format: int64
             * @description The rest of `total`.
             */
            due: number;
            /**
             * Format: int64
             * @description Points earned at confirmation.
             */
            earned: number;
            /** @description Which was taken, from 0 for the order's own lines. Null until an order that waits has its turn. */
            choice: number | null;
            /**
             * Format: uuid
             * @description The order that this one was exchanged for.
             */
            replaces: string | null;
            /** @description That of an order placed with `wait_seconds`. */
            waitlist: string | null;
            entry: components["schemas"]["OwnEntry"];
            commitment: components["schemas"]["OwnCommitment"];
            location: components["schemas"]["OptionalLocation"];
        };
        /**
         * Format: int64
         * @description Null unless the order is waiting and the sale has started. Null in events.
         */
        Place: number | null;
        Ticket: {
            status: components["schemas"]["OrderStatus"];
            place: components["schemas"]["Place"];
            /**
             * Format: int64
             * @description Orders in the waitlist.
             */
            waiting: number;
            sku: components["schemas"]["Opaque"];
            expires_at: components["schemas"]["OptionalTime"];
            waitlist: components["schemas"]["Opaque"];
            entry: components["schemas"]["OwnEntry"];
            commitment: components["schemas"]["OwnCommitment"];
            /** @description Seconds to let pass before asking again. Null once the order is neither waiting nor held. */
            retry_after: number | null;
        };
        /** @description Its entry, if it joined before a draw closed. An erasure makes it null. */
        OwnEntry: string | null;
        /** @description That of the draw which it entered. */
        OwnCommitment: string | null;
        WaitlistRow: {
            name: components["schemas"]["Opaque"];
            waiting: components["schemas"]["Count"];
            turns: components["schemas"]["Count"];
        };
        Waitlist: {
            name: components["schemas"]["Opaque"];
            waiting: components["schemas"]["Count"];
            turns: components["schemas"]["Count"];
            draw: components["schemas"]["Draw"];
        };
        /** @description It closes when the first of the waitlist's items that has a `line_opens_at` goes on sale. */
        Draw: {
            /** @description The SHA-256 of the seed's bytes. */
            commitment: string;
            /** @description Null until the draw has closed. */
            seed: string | null;
            /**
             * Format: int64
             * @description How many are in it, or were waiting at its close.
             */
            entries: number;
        } | null;
        DrawnEntry: {
            entry: string;
        };
        /** @description Empty if a total was refunded. */
        RefundedLines: {
            sku: components["schemas"]["Opaque"];
            quantity: number;
        }[];
        Refund: {
            lines: components["schemas"]["RefundedLines"];
            /**
             * Format: int64
             * @description On an `external` order, the money that the shop owes: `total` less `points`. Otherwise `total`.
             */
            amount: number;
            restock: boolean;
            reason: components["schemas"]["Reason"];
            at: components["schemas"]["Time"];
            total: components["schemas"]["Amount"];
            /**
             * Format: int64
             * @description The part of `total` that went back to the balance.
             */
            points: number;
            /**
             * Format: int64
             * @description Earned points that it took back.
             */
            unearned: number;
            /**
             * Format: uuid
             * @description The new order, if an exchange made the refund.
             */
            replaced_by: string | null;
            /** @description Where it was made: its order's, unless it named another. */
            location: string | null;
        };
        /** @description A Refund with its order. */
        ListedRefund: {
            seq: components["schemas"]["Seq"];
            date: components["schemas"]["Date"];
            order_id: components["schemas"]["OrderID"];
            customer: components["schemas"]["Opaque"];
            payment: components["schemas"]["Payment"];
            lines: components["schemas"]["RefundedLines"];
            amount: components["schemas"]["Amount"];
            restock: boolean;
            reason: components["schemas"]["Reason"];
            at: components["schemas"]["Time"];
            total: components["schemas"]["Amount"];
            points: components["schemas"]["Amount"];
            unearned: components["schemas"]["Amount"];
            /**
             * Format: uuid
             * @description The new order, if an exchange made the refund.
             */
            replaced_by?: string | null;
            /** @description Where it was made: its order's, unless it named another. */
            location?: string | null;
            /** @description Where reports and the filter count it. */
            order_location?: string | null;
        };
        Rank: {
            rank: number;
            sku: components["schemas"]["Opaque"];
            name: components["schemas"]["Name"];
            /** Format: int64 */
            units: number;
            /** @description Only with `by=product`. `sku` and `name` are then those of its best seller. */
            product?: string;
        };
        Ranking: {
            from: components["schemas"]["Date"];
            to: components["schemas"]["Date"];
            data: components["schemas"]["Rank"][];
            next?: components["schemas"]["Next"];
        };
        /** @description With `group_by=sku` a row has `sku`, `units` and `units_refunded`, and otherwise all the other fields. */
        Sales: {
            /** @description Null for the refunds of a total. */
            sku?: string | null;
            units?: components["schemas"]["Count"];
            units_refunded?: components["schemas"]["Count"];
            date: components["schemas"]["Date"];
            payment?: components["schemas"]["Payment"];
            /**
             * Format: int64
             * @description Orders confirmed on that day.
             */
            orders?: number;
            /**
             * Format: int64
             * @description Their totals, before any refund.
             */
            total: number;
            /**
             * Format: int64
             * @description Refunded on that day, for orders of any day.
             */
            refunded: number;
            /**
             * Format: int64
             * @description The part of `total` that was points.
             */
            points?: number;
            /**
             * Format: int64
             * @description The part of `refunded` that was points.
             */
            points_refunded?: number;
            location?: components["schemas"]["OptionalLocation"];
        };
        /** @enum {string} */
        EventType: "order.held" | "order.extended" | "order.confirmed" | "order.cancelled" | "order.expired" | "order.refunded" | "item.saved" | "stock.adjusted" | "points.adjusted" | "day.closed" | "order.waiting" | "order.left" | "order.closed" | "order.referenced" | "item.deleted" | "coupon.saved" | "customer.erased" | "day.refilled" | "location.saved" | "item.overridden";
        /** @description The id of the key that caused it, `admin` for TILL_ADMIN_KEY, or null for the clock, old events and orphans. */
        Actor: string | null;
        Event: {
            seq: components["schemas"]["Seq"];
            type: components["schemas"]["EventType"];
            at: components["schemas"]["Time"];
            actor: components["schemas"]["Actor"];
            /** @description It depends on the type. */
            data: unknown;
        } & components["schemas"]["EventData"];
        /** @description Which data goes with which type. An order or an item is as it was after the change. */
        EventData: components["schemas"]["OrderEvent"] | components["schemas"]["ItemEvent"] | components["schemas"]["StockEvent"] | components["schemas"]["PointsEvent"] | components["schemas"]["DayEvent"] | components["schemas"]["DeletionEvent"] | components["schemas"]["CouponEvent"] | components["schemas"]["ErasureEvent"] | components["schemas"]["RefillEvent"] | components["schemas"]["LocationEvent"] | components["schemas"]["OverrideEvent"];
        OrderEvent: {
            /** @enum {string} */
            type: "order.held" | "order.extended" | "order.confirmed" | "order.cancelled" | "order.expired" | "order.refunded" | "order.waiting" | "order.left" | "order.closed" | "order.referenced";
            data: components["schemas"]["StoredOrder"];
        };
        ItemEvent: {
            /** @enum {string} */
            type: "item.saved";
            data: components["schemas"]["StoredItem"];
        };
        StockEvent: {
            /** @enum {string} */
            type: "stock.adjusted";
            data: components["schemas"]["StockAdjusted"];
        };
        PointsEvent: {
            /** @enum {string} */
            type: "points.adjusted";
            data: components["schemas"]["PointsAdjusted"];
        };
        DayEvent: {
            /** @enum {string} */
            type: "day.closed";
            data: components["schemas"]["DayClosed"];
        };
        DeletionEvent: {
            /** @enum {string} */
            type: "item.deleted";
            data: components["schemas"]["ItemDeleted"];
        };
        CouponEvent: {
            /** @enum {string} */
            type: "coupon.saved";
            data: components["schemas"]["SavedCoupon"];
        };
        ErasureEvent: {
            /** @enum {string} */
            type: "customer.erased";
            data: components["schemas"]["CustomerErased"];
        };
        RefillEvent: {
            /** @enum {string} */
            type: "day.refilled";
            data: components["schemas"]["DayRefilled"];
        };
        LocationEvent: {
            /** @enum {string} */
            type: "location.saved";
            data: components["schemas"]["Location"];
        };
        OverrideEvent: {
            /** @enum {string} */
            type: "item.overridden";
            data: components["schemas"]["ItemOverridden"];
        };
        /** @description The refill of the locations' stocks that began when the day closed has ended. */
        DayRefilled: {
            date: components["schemas"]["Date"];
        };
        ItemOverridden: {
            sku: components["schemas"]["Opaque"];
            location: components["schemas"]["LocationID"];
            price: components["schemas"]["OptionalAmount"];
            /** @description An item that is inactive is so everywhere. */
            active: boolean | null;
            restock_to: components["schemas"]["OptionalAmount"];
        };
        ItemDeleted: {
            sku: components["schemas"]["Opaque"];
            /**
             * Format: int64
             * @description It takes away all that was available.
             */
            delta: number;
        };
        CustomerErased: {
            alias: components["schemas"]["Opaque"];
            /**
             * Format: int64
             * @description The first event that named them, by which a consumer finds its own copy.
             */
            first_seq: number;
        };
        /** @description An adjustment, or a refill at day close, whose reason is `restock`. */
        StockAdjusted: {
            sku: components["schemas"]["Opaque"];
            /** Format: int64 */
            delta: number;
            available: components["schemas"]["Count"];
            reason: components["schemas"]["Reason"];
            location?: components["schemas"]["OptionalLocation"];
        };
        /** @description A top-up or a deduction. Orders and refunds move points without one. */
        PointsAdjusted: {
            customer: components["schemas"]["Opaque"];
            amount: components["schemas"]["Change"];
            points: components["schemas"]["Count"];
            points_owed?: components["schemas"]["PointsOwed"];
            reason: components["schemas"]["Reason"];
        };
        DayClosed: {
            date: components["schemas"]["Date"];
            ranking: components["schemas"]["Rank"][];
        };
        /** @description The types to deliver, or null for all. */
        WebhookTypes: components["schemas"]["EventType"][] | null;
        /** @description The most events in one request, whose body is then `{"data": [events]}`. With null, the body is one event. */
        WebhookBatch: number | null;
        NewWebhook: {
            /** @description An http or https URL. It must be public, unless TILL_WEBHOOKS_ALLOW_PRIVATE is true. */
            url: string;
            types?: components["schemas"]["WebhookTypes"];
            batch?: components["schemas"]["WebhookBatch"];
            /**
             * Format: int64
             * @description Deliver the events after this `seq`. By default, those from now on.
             */
            after?: number | null;
        };
        WebhookResumption: {
            /**
             * Format: int64
             * @description A new position, to replay or to skip events.
             */
            after?: number | null;
        };
        WebhookRotation: {
            /** @description How long the previous secret signs too. The default is `86400`. */
            overlap_seconds?: number | null;
        };
        Webhook: {
            /** Format: uuid */
            id: string;
            url: string;
            types: components["schemas"]["WebhookTypes"];
            batch: components["schemas"]["WebhookBatch"];
            /**
             * @description An answer of 410 disables a webhook.
             * @enum {string}
             */
            status: "active" | "paused" | "disabled";
            /** @description Why till has paused it by itself, in words. */
            reason: string | null;
            created_by: components["schemas"]["Creator"];
            /**
             * Format: int64
             * @description Every event up to this `seq` is delivered, or not of its types.
             */
            position: number;
            /**
             * Format: int64
             * @description How many of the shop's events come after `position`.
             */
            lag: number;
            /** @description Failed attempts in a row. */
            failures: number;
            next_attempt_at: components["schemas"]["OptionalTime"];
            last_response: {
                at: components["schemas"]["Time"];
                /**
                 * Format: int64
                 * @description The event, or the last of the batch.
                 */
                seq: number;
                /** @description Null if no answer came. */
                status: number | null;
                /** @description Null on success. */
                error: string | null;
            } | null;
            created_at: components["schemas"]["Time"];
            /** @description Only in the answers that create and rotate it. */
            secret?: string;
        };
        /**
         * @description `browse` is active items and the ranking, and is safe in a page. `sell` is `read` and the order routes. `points` is `sell` and adjusting points. `manage` is all of one shop.
         * @enum {string}
         */
        Scope: "browse" | "read" | "sell" | "points" | "manage";
        /**
         * @description `metrics` is `/metrics` and `/v1/status`.
         * @enum {string}
         */
        ServiceScope: "admin" | "metrics";
        /** @description The id of the key that made it, `admin` for TILL_ADMIN_KEY, or null if that is not known. */
        Creator: string | null;
        /**
         * @description A key is suspended when one that it was made with is revoked.
         * @enum {string}
         */
        KeyStatus: "active" | "suspended";
        Key: {
            /** Format: uuid */
            id: string;
            scope: components["schemas"]["Scope"];
            name: components["schemas"]["OptionalOpaque"];
            created_at: components["schemas"]["Time"];
            status: components["schemas"]["KeyStatus"];
            created_by: components["schemas"]["Creator"];
            /** @description Only in the answer that creates the key. */
            secret?: string;
            /** @description The only location that it may act for. */
            location?: string | null;
        };
        ServiceKey: {
            /** Format: uuid */
            id: string;
            scope: components["schemas"]["ServiceScope"];
            name: components["schemas"]["OptionalOpaque"];
            /** @description Always null. */
            location?: string | null;
            created_at: components["schemas"]["Time"];
            status: components["schemas"]["KeyStatus"];
            created_by: components["schemas"]["Creator"];
            /** @description Only in the answer that creates the key. */
            secret?: string;
        };
        OwnKey: {
            /** @description A UUID, or `admin` for TILL_ADMIN_KEY. */
            id: string;
            /** @enum {string} */
            scope: "browse" | "read" | "sell" | "points" | "manage" | "metrics" | "admin";
            name: components["schemas"]["OptionalOpaque"];
            created_at: components["schemas"]["OptionalTime"];
            status: components["schemas"]["KeyStatus"];
            created_by: components["schemas"]["Creator"];
            /** @description Null for a key of the whole service. */
            shop: string | null;
            /** @description The only location that it may act for. */
            location?: string | null;
        };
        Status: {
            redis_up: boolean;
            postgres_up: boolean;
            /** @description A setting, such as `appendfsync everysec`, with which async shops can lose confirmed orders. With `appendonly no` they wait for the ledger instead. Null if the server sees none. */
            redis_fsync_gap?: string | null;
            shops: {
                id: components["schemas"]["ShopID"];
                durability: components["schemas"]["Durability"];
                selling: components["schemas"]["Selling"];
                reason: components["schemas"]["SellingReason"];
                /** @enum {string} */
                decided_by: "redis" | "ledger" | "none";
                halted: boolean;
                epoch: components["schemas"]["Count"];
                outbox_lag: components["schemas"]["Count"];
                /**
                 * Format: int64
                 * @description The lag at which this server refuses orders.
                 */
                outbox_cap: number;
                outbox_age_seconds: number;
                orphans: components["schemas"]["Count"];
                /**
                 * Format: int64
                 * @description Orders in all its waitlists. Null while Postgres is down.
                 */
                waiting: number | null;
                /**
                 * Format: int64
                 * @description Turns given so far. Null while Postgres is down.
                 */
                turns: number | null;
                /**
                 * Format: int64
                 * @description Events that the furthest-behind webhook has yet to get. Null while Postgres is down.
                 */
                webhook_lag: number | null;
            }[];
        };
        Audit: {
            /**
             * Format: int64
             * @description The event up to which the ledger was checked.
             */
            seq: number;
            /**
             * Format: int64
             * @description Values compared in Redis. Null if Redis was not deciding.
             */
            redis_values: number | null;
            differences: string[];
            /** @description There were too many differences to list. */
            more: boolean;
        };
        AuditLine: {
            /**
             * @description The steps begin again if the shop changes its day or its epoch.
             * @enum {string}
             */
            step?: "events" | "ledger" | "redis";
            /**
             * Format: int64
             * @description Events, records or values checked so far in this step.
             */
            checked?: number;
            /**
             * Format: int64
             * @description How many events there are to check.
             */
            total?: number;
            audit?: components["schemas"]["Audit"];
            problem?: components["schemas"]["Problem"];
        };
        /** @description Each of these needs an admin's key. */
        Rebuild: {
            /** @description Give up the orders that an unreachable Redis may hold. The default is `false`. */
            accept_redis_loss?: boolean | null;
            /** @description Resume a halted shop from the ledger as it is. The default is `false`. */
            accept_ledger_loss?: boolean | null;
            /** @description Take the shop in Redis from another database, which this one replaces. The default is `false`. */
            accept_new_ledger?: boolean | null;
        };
        RebuildLine: {
            /** @enum {string} */
            step?: "seal" | "drain" | "fence" | "retire" | "load" | "catch-up" | "open";
            /**
             * Format: int64
             * @description Records loaded so far.
             */
            loaded?: number;
            shop?: components["schemas"]["Shop"];
            problem?: components["schemas"]["Problem"];
        };
        Orphan: {
            epoch: components["schemas"]["Count"];
            durability: components["schemas"]["Durability"];
            seq: components["schemas"]["Seq"];
            type: components["schemas"]["EventType"];
            at: components["schemas"]["Time"];
            actor: components["schemas"]["Actor"];
            /** @description It depends on the type. */
            data: unknown;
        } & components["schemas"]["EventData"];
        /** @description The fields that are not required are missing only from the data of old events. */
        StoredOrder: {
            id: components["schemas"]["OrderID"];
            customer: components["schemas"]["Opaque"];
            status: components["schemas"]["OrderStatus"];
            payment: components["schemas"]["Payment"];
            lines: {
                sku: components["schemas"]["Opaque"];
                quantity: number;
                unit_price: components["schemas"]["Amount"];
                /** @description In units. */
                refunded: number;
                /**
                 * Format: int64
                 * @description Its share of the order's.
                 */
                discount?: number;
                uses?: components["schemas"]["Parts"];
            }[];
            total: components["schemas"]["Amount"];
            refunds: components["schemas"]["StoredRefund"][];
            reference: components["schemas"]["OptionalOpaque"];
            payment_reference: components["schemas"]["OptionalOpaque"];
            created_at: components["schemas"]["Time"];
            /**
             * Format: date-time
             * @description The end of the wait or of the hold. Null once the order is confirmed.
             */
            expires_at: string | null;
            confirmed_at: components["schemas"]["OptionalTime"];
            /**
             * Format: date
             * @description The business day of confirmation, and until then that of placement.
             */
            business_date: string;
            place?: components["schemas"]["Place"];
            /** @description For `getTicket`, on an order placed with `wait_seconds`. Null in events. */
            ticket?: string | null;
            coupon?: string | null;
            subtotal?: components["schemas"]["Amount"];
            /**
             * Format: int64
             * @description `total` is `subtotal` less this.
             */
            discount?: number;
            /**
             * Format: int64
             * @description The part of `total` that the balance paid.
             */
            points?: number;
            /**
             * Format: int64
             * @description The rest of `total`.
             */
            due?: number;
            /**
             * Format: int64
             * @description Points earned at confirmation.
             */
            earned?: number;
            /** @description Which was taken, from 0 for the order's own lines. Null until an order that waits has its turn. */
            choice?: number | null;
            /**
             * Format: uuid
             * @description The order that this one was exchanged for.
             */
            replaces?: string | null;
            /** @description That of an order placed with `wait_seconds`. */
            waitlist?: string | null;
            entry?: components["schemas"]["OwnEntry"];
            commitment?: components["schemas"]["OwnCommitment"];
            location?: components["schemas"]["OptionalLocation"];
        };
        /** @description The fields that are not required are missing only from the data of old events. */
        StoredItem: {
            sku: components["schemas"]["Opaque"];
            name: components["schemas"]["Name"];
            price: components["schemas"]["Amount"];
            product: components["schemas"]["OptionalOpaque"];
            initial_stock: components["schemas"]["Amount"];
            unlimited: boolean;
            active: boolean;
            /** Format: int64 */
            limit_per_customer: number | null;
            limit_group: components["schemas"]["Opaque"];
            starts_at: components["schemas"]["OptionalTime"];
            ends_at: components["schemas"]["OptionalTime"];
            restock_to: components["schemas"]["OptionalAmount"];
            line_opens_at?: components["schemas"]["OptionalTime"];
            max_held?: components["schemas"]["OptionalPositive"];
            limit_per_order?: components["schemas"]["OptionalPositive"];
            uses?: components["schemas"]["Parts"];
            waitlist?: components["schemas"]["Opaque"];
            keep_seconds?: number;
            /**
             * Format: int64
             * @description The part of `available` that is kept for the earliest waiting order of each waitlist.
             */
            kept?: number;
            /**
             * Format: int64
             * @description The most units that its stock and its parts' allow, less what is kept. Null if none of them is limited.
             */
            sellable?: number | null;
            /**
             * Format: int64
             * @description Null if the item is unlimited.
             */
            available: number | null;
            held: components["schemas"]["Count"];
            /**
             * Format: int64
             * @description Net of refunds.
             */
            sold: number;
            /** @description Active, within its sale window, and with a `sellable` that is not 0. */
            purchasable: boolean;
            /**
             * Format: int64
             * @description The waiting orders whose first choice names it.
             */
            waiting?: number;
            /**
             * Format: int64
             * @description Given so far to such orders.
             */
            turns?: number;
            by_location?: boolean;
            /** @description Where it is shown. With none, the counts are sums. `waiting` and `turns` are always the whole shop's. */
            location?: string | null;
        };
        /** @description The fields that are not required are missing only from the data of old events. */
        StoredRefund: {
            lines: components["schemas"]["RefundedLines"];
            /**
             * Format: int64
             * @description On an `external` order, the money that the shop owes: `total` less `points`. Otherwise `total`.
             */
            amount: number;
            restock: boolean;
            reason: components["schemas"]["Reason"];
            at: components["schemas"]["Time"];
            total?: components["schemas"]["Amount"];
            /**
             * Format: int64
             * @description The part of `total` that went back to the balance.
             */
            points?: number;
            /**
             * Format: int64
             * @description Earned points that it took back.
             */
            unearned?: number;
            /**
             * Format: uuid
             * @description The new order, if an exchange made the refund.
             */
            replaced_by?: string | null;
            /** @description Where it was made: its order's, unless it named another. */
            location?: string | null;
        };
    };
    responses: {
        /** @description All is well. */
        Health: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": {
                    /** @enum {string} */
                    status: "ok";
                };
            };
        };
        /** @description The shop. */
        ShopAnswer: {
            headers: {
                "Till-Stale": components["headers"]["Stale"];
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Shop"];
            };
        };
        /** @description The item. */
        ItemAnswer: {
            headers: {
                "Idempotent-Replayed": components["headers"]["Replayed"];
                "Till-Stale": components["headers"]["Stale"];
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Item"];
            };
        };
        /** @description The location. */
        LocationAnswer: {
            headers: {
                "Till-Stale": components["headers"]["Stale"];
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Location"];
            };
        };
        /** @description The customer's points. */
        BalanceAnswer: {
            headers: {
                "Idempotent-Replayed": components["headers"]["Replayed"];
                "Till-Stale": components["headers"]["Stale"];
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Balance"];
            };
        };
        /** @description The order. */
        OrderAnswer: {
            headers: {
                "Idempotent-Replayed": components["headers"]["Replayed"];
                "Till-Stale": components["headers"]["Stale"];
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Order"];
            };
        };
        /** @description The key is revoked, and these keys are suspended and webhooks paused. */
        Revoked: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": {
                    keys: string[];
                    webhooks: string[];
                };
            };
        };
        /** @description The coupon. */
        CouponAnswer: {
            headers: {
                "Till-Stale": components["headers"]["Stale"];
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Coupon"];
            };
        };
        /** @description The webhook. */
        WebhookAnswer: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Webhook"];
            };
        };
        /** @description The webhook and, this once, its secret. */
        WebhookWithSecret: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Webhook"] & {
                    /** @description Only in the answers that create and rotate it. */
                    secret: string;
                };
            };
        };
        /** @description The request is malformed, or past a limit. `field` names the cause. */
        Invalid: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 400;
                    /** @enum {string} */
                    code?: "invalid_request";
                };
            };
        };
        /** @description The key is missing or unknown. */
        Unauthorized: {
            headers: {
                "WWW-Authenticate": string;
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 401;
                    /** @enum {string} */
                    code?: "unauthorized";
                };
            };
        };
        /** @description The key is for another shop, or its scope is too narrow. */
        Forbidden: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 403;
                    /** @enum {string} */
                    code?: "forbidden";
                };
            };
        };
        /** @description Something that the request names does not exist. */
        NotFound: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 404;
                    /** @enum {string} */
                    code?: "shop_not_found" | "item_not_found" | "order_not_found" | "coupon_not_found" | "location_not_found" | "not_found";
                };
            };
        };
        /** @description A rule forbids the request. Nothing has changed. */
        Refused: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 409;
                    /** @enum {string} */
                    code?: "history_changed" | "sold_out" | "not_on_sale" | "limit_reached" | "insufficient_points" | "price_changed" | "stock_changed" | "points_changed" | "settings_differ" | "out_of_range" | "wrong_status" | "refund_exceeds_order" | "must_wait" | "cannot_wait" | "location_needed" | "coupon_not_valid" | "coupon_used_up" | "already_paid" | "in_use";
                };
            };
        };
        /** @description The body is over 64 KiB, or a batch of orders over 1 MiB. */
        TooLarge: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 413;
                    /** @enum {string} */
                    code?: "too_large";
                };
            };
        };
        /** @description It exists, and `If-None-Match` asked only to create. */
        AlreadyExists: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 412;
                    /** @enum {string} */
                    code?: "already_exists";
                };
            };
        };
        /** @description The Idempotency-Key was used for another request. */
        KeyReused: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 422;
                    /** @enum {string} */
                    code?: "key_reused";
                };
            };
        };
        /** @description The outcome is unknown. Send the request again, with the same Idempotency-Key. */
        Unavailable: {
            headers: {
                "Retry-After": number;
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"] & {
                    /** @enum {integer} */
                    status?: 503;
                    /** @enum {string} */
                    code?: "unavailable";
                };
            };
        };
    };
    parameters: {
        locationInPath: components["schemas"]["LocationID"];
        /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
        atLocation: components["schemas"]["LocationID"];
        waitlistInPath: components["schemas"]["Opaque"];
        /** @description That of an earlier draw, in place of the latest. */
        earlierDraw: string;
        /** @description Leaves the keys and webhooks that were made with the key. So does a request by that key, or by one made with it. */
        keep: boolean;
        shopInPath: components["schemas"]["ShopID"];
        sku: components["schemas"]["Opaque"];
        customer: components["schemas"]["Opaque"];
        orderInPath: components["schemas"]["OrderID"];
        webhookInPath: string;
        /** @description 1 to 128 bytes of UTF-8 without control characters, bare or quoted. A shop has one key space, and remembers a key for at least `key_retention_hours`. A repeat gets the first success again. A refusal leaves the key unused. */
        idempotencyKey: string;
        /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
        optionalKey: string;
        /** @description Replace nothing. */
        onlyCreate: "*";
        /** @description The `next` of the page before. */
        cursor: string;
        limit: number;
        /** @description The first business day. */
        from: components["schemas"]["Date"];
        /** @description The last business day. */
        to: components["schemas"]["Date"];
    };
    requestBodies: never;
    headers: {
        /** @description Present when this is the answer to an earlier request under the same key. */
        Replayed: "true";
        /** @description Present when an async shop's Redis is down, so that the answer may lack the newest writes. */
        Stale: "true";
    };
    pathItems: never;
}
export interface operations {
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Health"];
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Health"];
        };
    };
    getOpenAPI: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description This document. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/yaml": Record<string, never>;
                };
            };
        };
    };
    getConsole: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The console's page. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/html": unknown;
                };
            };
        };
    };
    getConsoleFile: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                file: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": unknown;
                };
            };
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The metrics. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": unknown;
                    "application/vnd.google.protobuf": unknown;
                };
            };
        };
    };
    getStatus: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The health of the stores and the shops. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Status"];
                };
            };
        };
    };
    getOwnKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The key. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnKey"];
                };
            };
        };
    };
    listServiceKeys: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of keys, without their secrets. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["ServiceKey"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    createServiceKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    scope: components["schemas"]["ServiceScope"];
                    name?: components["schemas"]["OptionalOpaque"];
                };
            };
        };
        responses: {
            /** @description The key, with its secret. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServiceKey"] & {
                        /** @description Only in the answer that creates the key. */
                        secret: string;
                    };
                };
            };
        };
    };
    deleteServiceKey: {
        parameters: {
            query?: {
                /** @description Leaves the keys and webhooks that were made with the key. So does a request by that key, or by one made with it. */
                keep?: components["parameters"]["keep"];
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Revoked"];
            /** @description The key is revoked, and nothing else has changed. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    resumeServiceKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The key, which is active. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServiceKey"];
                };
            };
        };
    };
    getTicket: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                ticket: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The standing of the order, and nothing about its customer. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ticket"];
                };
            };
        };
    };
    listShops: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of shops. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Shop"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    getShop: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["ShopAnswer"];
        };
    };
    createShop: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewShop"];
            };
        };
        responses: {
            200: components["responses"]["ShopAnswer"];
            201: components["responses"]["ShopAnswer"];
        };
    };
    deleteShop: {
        parameters: {
            query: {
                /** @description The shop's id again. */
                confirm: components["schemas"]["ShopID"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The shop is sealed. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    changeShop: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ShopChange"];
            };
        };
        responses: {
            200: components["responses"]["ShopAnswer"];
        };
    };
    listItems: {
        parameters: {
            query?: {
                product?: components["schemas"]["Opaque"];
                /** @description Only the items whose orders join it. */
                waitlist?: components["schemas"]["Opaque"];
                /** @description Words that are each a part of the name or the SKU, whatever their order, case and accents. */
                q?: string;
                /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
                location?: components["parameters"]["atLocation"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of items. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Item"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    createItems: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    items: components["schemas"]["NewItem"][];
                };
            };
        };
        responses: {
            /** @description A result for each item, in the same order. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: {
                            /** @description 201, or else the problem's. */
                            status: number;
                            problem?: components["schemas"]["Problem"];
                        }[];
                    };
                };
            };
        };
    };
    getItem: {
        parameters: {
            query?: {
                /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
                location?: components["parameters"]["atLocation"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["ItemAnswer"];
        };
    };
    saveItem: {
        parameters: {
            query?: never;
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
                /** @description Replace nothing. */
                "If-None-Match"?: components["parameters"]["onlyCreate"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ItemDefinition"];
            };
        };
        responses: {
            200: components["responses"]["ItemAnswer"];
            201: components["responses"]["ItemAnswer"];
        };
    };
    deleteItem: {
        parameters: {
            query?: never;
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The item is deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    patchItem: {
        parameters: {
            query?: never;
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ItemPatch"];
            };
        };
        responses: {
            200: components["responses"]["ItemAnswer"];
        };
    };
    listAdjustments: {
        parameters: {
            query?: {
                /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
                location?: components["parameters"]["atLocation"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of `stock.adjusted` events. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Event"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    listDeletedItems: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of SKUs. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["DeletedItem"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    adjustStock: {
        parameters: {
            query?: never;
            header: {
                /** @description 1 to 128 bytes of UTF-8 without control characters, bare or quoted. A shop has one key space, and remembers a key for at least `key_retention_hours`. A repeat gets the first success again. A refusal leaves the key unused. */
                "Idempotency-Key": components["parameters"]["idempotencyKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StockAdjustment"];
            };
        };
        responses: {
            200: components["responses"]["ItemAnswer"];
        };
    };
    getCustomer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                customer: components["parameters"]["customer"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["BalanceAnswer"];
        };
    };
    eraseCustomer: {
        parameters: {
            query?: {
                /** @description Their `points`, as you read them. */
                expect?: number;
                /** @description Give up their points, or write off what they owe. */
                forfeit?: boolean;
            };
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                customer: components["parameters"]["customer"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description They are erased. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
        };
    };
    adjustPoints: {
        parameters: {
            query?: never;
            header: {
                /** @description 1 to 128 bytes of UTF-8 without control characters, bare or quoted. A shop has one key space, and remembers a key for at least `key_retention_hours`. A repeat gets the first success again. A refusal leaves the key unused. */
                "Idempotency-Key": components["parameters"]["idempotencyKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                customer: components["parameters"]["customer"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PointsAdjustment"];
            };
        };
        responses: {
            200: components["responses"]["BalanceAnswer"];
        };
    };
    listMovements: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                customer: components["parameters"]["customer"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of changes. It may be short although `next` is set. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Movement"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    listLocations: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of locations. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Location"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    getLocation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["locationInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["LocationAnswer"];
        };
    };
    saveLocation: {
        parameters: {
            query?: never;
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["locationInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LocationDefinition"];
            };
        };
        responses: {
            200: components["responses"]["LocationAnswer"];
            201: components["responses"]["LocationAnswer"];
        };
    };
    listItemLocations: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of locations. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["ItemAtLocation"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    overrideItem: {
        parameters: {
            query?: never;
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                sku: components["parameters"]["sku"];
                id: components["parameters"]["locationInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Override"];
            };
        };
        responses: {
            200: components["responses"]["ItemAnswer"];
        };
    };
    listWaitlists: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of waitlists, by name. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["WaitlistRow"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    getWaitlist: {
        parameters: {
            query?: {
                /** @description That of an earlier draw, in place of the latest. */
                commitment?: components["parameters"]["earlierDraw"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                name: components["parameters"]["waitlistInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The waitlist. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Waitlist"];
                };
            };
        };
    };
    listEntries: {
        parameters: {
            query?: {
                /** @description That of an earlier draw, in place of the latest. */
                commitment?: components["parameters"]["earlierDraw"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                name: components["parameters"]["waitlistInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of entries. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["DrawnEntry"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    listCoupons: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of coupons. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Coupon"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    getCoupon: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                code: components["schemas"]["TypedCouponCode"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["CouponAnswer"];
        };
    };
    saveCoupon: {
        parameters: {
            query?: never;
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
                /** @description Replace nothing. */
                "If-None-Match"?: components["parameters"]["onlyCreate"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                code: components["schemas"]["TypedCouponCode"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CouponDefinition"];
            };
        };
        responses: {
            200: components["responses"]["CouponAnswer"];
            201: components["responses"]["CouponAnswer"];
        };
    };
    patchCoupon: {
        parameters: {
            query?: never;
            header?: {
                /** @description With one, a repeat gets the first answer, and cannot undo what others have done since. */
                "Idempotency-Key"?: components["parameters"]["optionalKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                code: components["schemas"]["TypedCouponCode"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CouponPatch"];
            };
        };
        responses: {
            200: components["responses"]["CouponAnswer"];
        };
    };
    listOrders: {
        parameters: {
            query?: {
                customer?: components["schemas"]["Opaque"];
                reference?: components["schemas"]["Opaque"];
                payment_reference?: components["schemas"]["Opaque"];
                /** @description The key that placed the order, without quotes. To find one that a branch's key sent, give its `location` too. */
                idempotency_key?: components["schemas"]["Opaque"];
                status?: components["schemas"]["OrderStatus"];
                /** @description The first business day. */
                from?: components["parameters"]["from"];
                /** @description The last business day. */
                to?: components["parameters"]["to"];
                /** @description The orders that wait in it, from the front. It goes with no other filter, and refuses with `wrong_status` while its draw is open. */
                waitlist?: components["schemas"]["Opaque"];
                /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
                location?: components["parameters"]["atLocation"];
                /** @description Only those with a line of it. A page may then be short, or empty, although `next` is set. */
                sku?: components["schemas"]["Opaque"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of orders. It ends early at about 4 MiB. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Order"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    placeOrder: {
        parameters: {
            query?: never;
            header: {
                /** @description 1 to 128 bytes of UTF-8 without control characters, bare or quoted. A shop has one key space, and remembers a key for at least `key_retention_hours`. A repeat gets the first success again. A refusal leaves the key unused. */
                "Idempotency-Key": components["parameters"]["idempotencyKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewOrder"];
            };
        };
        responses: {
            201: components["responses"]["OrderAnswer"];
        };
    };
    placeOrders: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OrderBatch"];
            };
        };
        responses: {
            /** @description A result for each order, in the same order. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["OrderResult"][];
                    };
                };
            };
        };
    };
    getOrder: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["orderInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["OrderAnswer"];
        };
    };
    confirmOrder: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["orderInPath"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Confirmation"];
            };
        };
        responses: {
            200: components["responses"]["OrderAnswer"];
        };
    };
    extendOrder: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["orderInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Extension"];
            };
        };
        responses: {
            200: components["responses"]["OrderAnswer"];
        };
    };
    cancelOrder: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["orderInPath"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Cancellation"];
            };
        };
        responses: {
            200: components["responses"]["OrderAnswer"];
        };
    };
    refundOrder: {
        parameters: {
            query?: never;
            header: {
                /** @description 1 to 128 bytes of UTF-8 without control characters, bare or quoted. A shop has one key space, and remembers a key for at least `key_retention_hours`. A repeat gets the first success again. A refusal leaves the key unused. */
                "Idempotency-Key": components["parameters"]["idempotencyKey"];
            };
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["orderInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRefund"];
            };
        };
        responses: {
            200: components["responses"]["OrderAnswer"];
        };
    };
    listOrderEvents: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["orderInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of events. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Event"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    listRefunds: {
        parameters: {
            query?: {
                /** @description The first business day. */
                from?: components["parameters"]["from"];
                /** @description The last business day. */
                to?: components["parameters"]["to"];
                /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
                location?: components["parameters"]["atLocation"];
                /** @description Only those with a line of it. A page may then be short, or empty, although `next` is set. */
                sku?: components["schemas"]["Opaque"];
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of refunds. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["ListedRefund"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    getRanking: {
        parameters: {
            query?: {
                period?: "rolling" | "today" | "yesterday";
                /** @description The first business day. */
                from?: components["parameters"]["from"];
                /** @description The last business day. */
                to?: components["parameters"]["to"];
                /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
                location?: components["parameters"]["atLocation"];
                /** @description An item with no product is its own. */
                by?: "sku" | "product";
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: number;
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The ranking. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Ranking"];
                };
            };
        };
    };
    listSales: {
        parameters: {
            query?: {
                /** @description The first business day. */
                from?: components["parameters"]["from"];
                /** @description The last business day. */
                to?: components["parameters"]["to"];
                /** @description Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that. */
                location?: components["parameters"]["atLocation"];
                /** @description `location` gives each location its own rows, and null the orders with none. `sku` gives each item its own. Each sums to the ungrouped `total` and `refunded`. */
                group_by?: "location" | "sku";
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of takings. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Sales"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    listEvents: {
        parameters: {
            query?: {
                /** @description The `seq` of the last event that the reader has. */
                after?: number;
                limit?: components["parameters"]["limit"];
                /** @description How many seconds to wait if there is no event yet. */
                wait?: number;
                /** @description The `history` of the page that `after` came from. Another than the shop's gets `history_changed`, and so does an `after` that, once the wait is over, is beyond the newest event that the shop has decided. */
                history?: components["schemas"]["Opaque"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The next events. There may be fewer than `limit` although more follow. */
            200: {
                headers: {
                    "Till-Stale": components["headers"]["Stale"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Event"][];
                        /** @description Opaque. It changes when a `seq` may come to mean another event. */
                        history: string;
                    };
                };
            };
        };
    };
    listWebhooks: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of webhooks, oldest first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Webhook"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    createWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewWebhook"];
            };
        };
        responses: {
            201: components["responses"]["WebhookWithSecret"];
        };
    };
    getWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["webhookInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["WebhookAnswer"];
        };
    };
    deleteWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["webhookInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is removed. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    pauseWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["webhookInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["WebhookAnswer"];
        };
    };
    resumeWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["webhookInPath"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["WebhookResumption"];
            };
        };
        responses: {
            200: components["responses"]["WebhookAnswer"];
        };
    };
    rotateWebhookSecret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: components["parameters"]["webhookInPath"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["WebhookRotation"];
            };
        };
        responses: {
            200: components["responses"]["WebhookWithSecret"];
        };
    };
    listKeys: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of keys, without their secrets. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Key"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    createKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    scope: components["schemas"]["Scope"];
                    /** @description Within its scope it then reads the shop and its catalogue, reads and adjusts points, and reads and changes only that location's orders, stock and reports. All else is 403. Its idempotency keys are that location's own. */
                    location?: string | null;
                    name?: components["schemas"]["OptionalOpaque"];
                };
            };
        };
        responses: {
            /** @description The key, with its secret. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"] & {
                        /** @description Only in the answer that creates the key. */
                        secret: string;
                    };
                };
            };
        };
    };
    deleteKey: {
        parameters: {
            query?: {
                /** @description Leaves the keys and webhooks that were made with the key. So does a request by that key, or by one made with it. */
                keep?: components["parameters"]["keep"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Revoked"];
            /** @description The key is revoked, and nothing else has changed. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    resumeKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The key, which is active. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"];
                };
            };
        };
    };
    auditShop: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What the audit found. With `Accept: application/x-ndjson`, progress comes first, as one JSON object a line. The last line then has `audit` or, after a failure, `problem`. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Audit"];
                    "application/x-ndjson": components["schemas"]["AuditLine"][];
                };
            };
        };
    };
    rebuildShop: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Rebuild"];
            };
        };
        responses: {
            /** @description Progress, as one JSON object a line. The last line has `shop` or, after a failure, `problem`. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/x-ndjson": components["schemas"]["RebuildLine"][];
                };
            };
        };
    };
    listTrail: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of rows. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["TrailRow"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    listShopTrail: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of rows. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["TrailRow"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
    listOrphans: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: components["parameters"]["cursor"];
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path: {
                shop: components["parameters"]["shopInPath"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of orphans, in the order they were found. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Orphan"][];
                        next: components["schemas"]["Next"];
                    };
                };
            };
        };
    };
}
