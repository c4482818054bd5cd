openapi: 3.0.3
info:
  title: till
  version: "1"
  description: |
    till sells limited stock to a crowd. Redis decides, Postgres remembers, and any server can take any request.

    A body is read as JSON whatever its Content-Type, and is at most 64 KiB, or 1 MiB for a batch of orders.
    An unknown field or query parameter is refused. In a request, null is the same as leaving the field out. Money and points are whole numbers in
    the shop's smallest unit. The limits of strings count bytes of UTF-8.

    A later release may add fields to any answer, so ignore those that you do not know.
  license: { name: MIT }
security:
  - bearer: []
tags:
  - { name: shops }
  - { name: items }
  - { name: customers }
  - { name: orders }
  - { name: reports }
  - { name: events }
  - { name: keys }
  - { name: operations }

paths:
  /healthz:
    get:
      operationId: getHealth
      tags: [operations]
      summary: Tell whether the server is running
      security: []
      responses:
        "200": { $ref: "#/components/responses/Health" }

  /readyz:
    get:
      operationId: getReadiness
      tags: [operations]
      summary: Tell whether the server can sell
      description: A server is ready once it has reached Postgres, for as long as either store answers and it is not draining.
      security: []
      responses:
        "200": { $ref: "#/components/responses/Health" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [operations]
      summary: Get this document
      security: []
      responses:
        "200":
          description: This document.
          content:
            application/yaml:
              schema: { type: object }

  /console:
    get:
      operationId: getConsole
      tags: [operations]
      summary: Get the console
      security: []
      responses:
        "200": { description: The console's page., content: { text/html: {} } }

  /console/{file}:
    get:
      operationId: getConsoleFile
      tags: [operations]
      summary: Get a file of the console
      description: The files' names may change in any release.
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string } }
      responses:
        "200": { description: The file., content: { "*/*": {} } }
        "400": { $ref: "#/components/responses/Invalid" }
        "404": { $ref: "#/components/responses/NotFound" }

  /metrics:
    get:
      operationId: getMetrics
      tags: [operations]
      summary: Get this server's metrics, for Prometheus
      description: Needs the admin key.
      responses:
        "200": { description: The metrics., content: { text/plain: {}, application/vnd.google.protobuf: {} } }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/status:
    get:
      operationId: getStatus
      tags: [operations]
      summary: Tell how the stores and the shops are doing
      description: As of this server's last look, so it answers with either store down. A scoped key sees its own shop.
      responses:
        "200":
          description: The health of the stores and the shops.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops:
    get:
      operationId: listShops
      tags: [shops]
      summary: List shops by id
      description: Each status is as of the server's last look, which is under a second ago.
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of shops.
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Shop" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    put:
      operationId: createShop
      tags: [shops]
      summary: Create a shop
      description: A shop that exists with other settings is refused with `settings_differ`.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewShop" }
      responses:
        "200": { $ref: "#/components/responses/ShopAnswer" }
        "201": { $ref: "#/components/responses/ShopAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
    patch:
      operationId: changeShop
      tags: [shops]
      summary: Change a shop's durability or ranking window
      description: A change rebuilds the shop in Redis, and the answer comes after that.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ShopChange" }
      responses:
        "200": { $ref: "#/components/responses/ShopAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
    get:
      operationId: getShop
      tags: [shops]
      summary: Get a shop's settings and status
      responses:
        "200": { $ref: "#/components/responses/ShopAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/items:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listItems
      tags: [items]
      summary: List items by SKU
      description: The list is served from memory, and may lag a second.
      parameters:
        - { name: product, in: query, schema: { $ref: "#/components/schemas/Opaque" } }
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of items.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Item" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/items/{sku}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/sku"
    get:
      operationId: getItem
      tags: [items]
      summary: Get an item
      responses:
        "200": { $ref: "#/components/responses/ItemAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
    put:
      operationId: saveItem
      tags: [items]
      summary: Create an item or replace its definition
      description: Omitted fields are reset. The stock of an item that exists is not touched.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ItemDefinition" }
      responses:
        "200": { $ref: "#/components/responses/ItemAnswer" }
        "201": { $ref: "#/components/responses/ItemAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/items/{sku}/stock:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/sku"
    post:
      operationId: adjustStock
      tags: [items]
      summary: Add to an item's stock, or set it
      description: Refuses with `stock_changed` or `out_of_range`.
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/StockAdjustment" }
      responses:
        "200": { $ref: "#/components/responses/ItemAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/customers/{customer}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/customer"
    get:
      operationId: getCustomer
      tags: [customers]
      summary: Get a customer's points
      description: A customer whom the shop has never seen has 0.
      responses:
        "200": { $ref: "#/components/responses/BalanceAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/customers/{customer}/points:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/customer"
    post:
      operationId: adjustPoints
      tags: [customers]
      summary: Top up or deduct points
      description: Refuses with `insufficient_points` or `out_of_range`.
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/PointsAdjustment" }
      responses:
        "200": { $ref: "#/components/responses/BalanceAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: placeOrder
      tags: [orders]
      summary: Buy a cart, or hold it
      description: >
        All or nothing. The first refusal that applies is given, out of `item_not_found`, `not_on_sale`,
        `limit_reached`, `sold_out`, `out_of_range`, `price_changed` and `insufficient_points`.
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewOrder" }
      responses:
        "201": { $ref: "#/components/responses/OrderAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    get:
      operationId: listOrders
      tags: [orders]
      summary: Search orders, newest first
      parameters:
        - { name: customer, in: query, schema: { $ref: "#/components/schemas/Opaque" } }
        - { name: reference, in: query, schema: { $ref: "#/components/schemas/Opaque" } }
        - name: idempotency_key
          in: query
          description: The key that placed the order, without quotes.
          schema: { $ref: "#/components/schemas/Opaque" }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/OrderStatus" } }
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of orders. It ends early at about 4 MiB.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Order" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders/batch:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: placeOrders
      tags: [orders]
      summary: Place up to 1,000 orders in one request
      description: >
        Each order is decided alone, in the order given, as if sent in turn to `placeOrder`, whose keys it shares.
        An order that is invalid gets a 400 of its own, and does not stop the others. A batch enters the shop's
        queue whole, or gets 503. A 503 for the request leaves every outcome unknown.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/OrderBatch" }
      responses:
        "200":
          description: A result for each order, in the same order.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/OrderResult" } }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders/{id}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/orderInPath"
    get:
      operationId: getOrder
      tags: [orders]
      summary: Get an order
      responses:
        "200": { $ref: "#/components/responses/OrderAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders/{id}/confirm:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/orderInPath"
    post:
      operationId: confirmOrder
      tags: [orders]
      summary: Turn a hold into a sale
      description: >
        A confirmed order is returned as it is. Refuses with `wrong_status`, and a late confirmation also with
        `limit_reached`, `sold_out` or `insufficient_points`.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Confirmation" }
      responses:
        "200": { $ref: "#/components/responses/OrderAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders/{id}/extend:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/orderInPath"
    post:
      operationId: extendOrder
      tags: [orders]
      summary: Give a hold a new end
      description: The end is never later than 24 hours after the order was placed. Refuses with `wrong_status`.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Extension" }
      responses:
        "200": { $ref: "#/components/responses/OrderAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders/{id}/cancel:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/orderInPath"
    post:
      operationId: cancelOrder
      tags: [orders]
      summary: Release a hold, or refund and restock what is left of a sale
      description: >
        An order that is cancelled, expired or refunded is returned as it is, whatever `if_status` says.
        Refuses with `wrong_status`.
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Cancellation" }
      responses:
        "200": { $ref: "#/components/responses/OrderAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders/{id}/refunds:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/orderInPath"
    post:
      operationId: refundOrder
      tags: [orders]
      summary: Refund units of a confirmed order, at the price paid
      description: >
        Refuses with `wrong_status` or `refund_exceeds_order`. A refund that would take the order past 1,000
        refund lines is `out_of_range`, unless it refunds all that is left.
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewRefund" }
      responses:
        "200": { $ref: "#/components/responses/OrderAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/ranking:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: getRanking
      tags: [reports]
      summary: Get the best sellers
      description: >
        Give `period`, or both `from` and `to`. Units count on the business day of confirmation, less their
        refunds. Ties go by SKU, bytewise.
      parameters:
        - { name: period, in: query, schema: { type: string, enum: [rolling, today, yesterday], default: rolling } }
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 10 } }
      responses:
        "200":
          description: The ranking.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Ranking" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/sales:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listSales
      tags: [reports]
      summary: List takings by business day and payment, oldest first
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of takings.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Sales" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/events:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listEvents
      tags: [events]
      summary: Read the feed of committed events
      description: Events are numbered from 1, without gaps. The feed may lag a second.
      parameters:
        - name: after
          in: query
          description: The `seq` of the last event that the reader has.
          schema: { type: integer, format: int64, minimum: 0, maximum: 9007199254740991, default: 0 }
        - $ref: "#/components/parameters/limit"
        - name: wait
          in: query
          description: How many seconds to wait if there is no event yet.
          schema: { type: integer, minimum: 0, maximum: 60, default: 0 }
      responses:
        "200":
          description: The next events. There may be fewer than `limit` although more follow.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Event" } }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/webhooks:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: createWebhook
      tags: [events]
      summary: Have events sent to a URL
      description: Each event is one POST, signed as Standard Webhooks specifies, at least once and in order. A shop may have 100 webhooks.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewWebhook" }
      responses:
        "201": { $ref: "#/components/responses/WebhookWithSecret" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
    get:
      operationId: listWebhooks
      tags: [events]
      summary: List webhooks
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of webhooks, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Webhook" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/webhooks/{id}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/webhookInPath"
    get:
      operationId: getWebhook
      tags: [events]
      summary: Read a webhook's position and last response
      responses:
        "200": { $ref: "#/components/responses/WebhookAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
    delete:
      operationId: deleteWebhook
      tags: [events]
      summary: Remove a webhook
      responses:
        "204": { description: It is removed. }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/webhooks/{id}/pause:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/webhookInPath"
    post:
      operationId: pauseWebhook
      tags: [events]
      summary: Stop delivery, and keep the position
      responses:
        "200": { $ref: "#/components/responses/WebhookAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/webhooks/{id}/resume:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/webhookInPath"
    post:
      operationId: resumeWebhook
      tags: [events]
      summary: Deliver again at once, from the position or from any event
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WebhookResumption" }
      responses:
        "200": { $ref: "#/components/responses/WebhookAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/webhooks/{id}/rotate:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/webhookInPath"
    post:
      operationId: rotateWebhookSecret
      tags: [events]
      summary: Replace the signing secret
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WebhookRotation" }
      responses:
        "200": { $ref: "#/components/responses/WebhookWithSecret" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/keys:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: createKey
      tags: [keys]
      summary: Create a key for this shop
      description: The answer has the secret, which cannot be had again. A shop may have 1000 keys.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [scope]
              properties:
                scope: { $ref: "#/components/schemas/Scope" }
                name: { $ref: "#/components/schemas/OptionalOpaque" }
      responses:
        "201":
          description: The key, with its secret.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Key"
                  - required: [secret]
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
    get:
      operationId: listKeys
      tags: [keys]
      summary: List the shop's keys, oldest first
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of keys, without their secrets.
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Key" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/keys/{id}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    delete:
      operationId: deleteKey
      tags: [keys]
      summary: Revoke a key
      description: This server refuses the key at once, and the others within 5 seconds.
      responses:
        "204": { description: The key is revoked. }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/audit:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: auditShop
      tags: [operations]
      summary: Check both stores against the shop's events
      description: The shop goes on selling meanwhile.
      responses:
        "200":
          description: >-
            What the audit found. With `Accept: application/x-ndjson`, progress comes first, as one JSON object a line.
            The last line then has `audit` or, after a failure, `problem`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Audit" }
            application/x-ndjson:
              schema: { type: array, minItems: 1, items: { $ref: "#/components/schemas/AuditLine" } }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/rebuild:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: rebuildShop
      tags: [operations]
      summary: Load the shop into Redis anew, from the ledger
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Rebuild" }
      responses:
        "200":
          description: Progress, as one JSON object a line. The last line has `shop` or, after a failure, `problem`.
          content:
            application/x-ndjson:
              schema: { type: array, minItems: 1, items: { $ref: "#/components/schemas/RebuildLine" } }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orphans:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listOrphans
      tags: [operations]
      summary: List events that Redis decided and that never joined the ledger
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of orphans, in the order they were found.
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Orphan" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: "The admin key, or a key of one shop." }

  parameters:
    shopInPath: { name: shop, in: path, required: true, schema: { $ref: "#/components/schemas/ShopID" } }
    sku: { name: sku, in: path, required: true, schema: { $ref: "#/components/schemas/Opaque" } }
    customer: { name: customer, in: path, required: true, schema: { $ref: "#/components/schemas/Opaque" } }
    orderInPath: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/OrderID" } }
    webhookInPath: { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    idempotencyKey:
      name: Idempotency-Key
      in: header
      required: true
      description: >
        1 to 128 bytes of UTF-8 without control characters, bare or quoted. A shop has one key space, and remembers
        a key for at least `key_retention_hours`. A repeat gets the first success again. A refusal leaves the key unused.
      schema: { type: string, minLength: 1 }
      example: checkout-7f3a
    cursor: { name: cursor, in: query, description: "The `next` of the page before.", schema: { type: string, minLength: 1 } }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }
    from: { name: from, in: query, description: The first business day., schema: { $ref: "#/components/schemas/Date" } }
    to: { name: to, in: query, description: The last business day., schema: { $ref: "#/components/schemas/Date" } }

  headers:
    Replayed:
      description: Present when this is the answer to an earlier request under the same key.
      schema: { type: string, enum: ["true"] }
    Stale:
      description: Present when an async shop's Redis is down, so that the answer may lack the newest writes.
      schema: { type: string, enum: ["true"] }

  responses:
    Health:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: { type: string, enum: [ok] }
    ShopAnswer:
      description: The shop.
      headers:
        Till-Stale: { $ref: "#/components/headers/Stale" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Shop" }
    ItemAnswer:
      description: The item.
      headers:
        Idempotent-Replayed: { $ref: "#/components/headers/Replayed" }
        Till-Stale: { $ref: "#/components/headers/Stale" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Item" }
    BalanceAnswer:
      description: The customer's points.
      headers:
        Idempotent-Replayed: { $ref: "#/components/headers/Replayed" }
        Till-Stale: { $ref: "#/components/headers/Stale" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Balance" }
    OrderAnswer:
      description: The order.
      headers:
        Idempotent-Replayed: { $ref: "#/components/headers/Replayed" }
        Till-Stale: { $ref: "#/components/headers/Stale" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Order" }
    WebhookAnswer:
      description: The webhook.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Webhook" }
    WebhookWithSecret:
      description: The webhook and, this once, its secret.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Webhook"
              - required: [secret]
    Invalid:
      description: The request is malformed, or past a limit. `field` names the cause.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [400] }, code: { type: string, enum: [invalid_request] } }
    Unauthorized:
      description: The key is missing or unknown.
      headers:
        WWW-Authenticate: { required: true, schema: { type: string } }
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [401] }, code: { type: string, enum: [unauthorized] } }
    Forbidden:
      description: The key is for another shop, or its scope is too narrow.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [403] }, code: { type: string, enum: [forbidden] } }
    NotFound:
      description: Something that the request names does not exist.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [404] }, code: { type: string, enum: [shop_not_found, item_not_found, order_not_found, not_found] } }
    Refused:
      description: A rule forbids the request. Nothing has changed.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties:
                  status: { type: integer, enum: [409] }
                  code:
                    type: string
                    enum:
                      - sold_out
                      - not_on_sale
                      - limit_reached
                      - insufficient_points
                      - price_changed
                      - stock_changed
                      - settings_differ
                      - out_of_range
                      - wrong_status
                      - refund_exceeds_order
    TooLarge:
      description: The body is over 64 KiB, or a batch of orders over 1 MiB.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [413] }, code: { type: string, enum: [too_large] } }
    KeyReused:
      description: The Idempotency-Key was used for another request.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [422] }, code: { type: string, enum: [key_reused] } }
    Unavailable:
      description: The outcome is unknown. Send the request again, with the same Idempotency-Key.
      headers:
        Retry-After: { required: true, schema: { type: integer, minimum: 1 } }
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [503] }, code: { type: string, enum: [unavailable] } }

  schemas:
    Problem:
      description: An RFC 9457 problem. Programs should go by `code`.
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: { type: string, pattern: "^urn:till:problem:[a-z_]+$" }
        title: { type: string, minLength: 1 }
        status: { type: integer, minimum: 400, maximum: 599 }
        code: { type: string, pattern: "^[a-z_]+$" }
        detail: { type: string, minLength: 1 }
        field: { type: string, description: "The field, parameter or header that is the cause." }
        sku: { $ref: "#/components/schemas/Opaque" }
        order_status: { $ref: "#/components/schemas/OrderStatus" }
      example:
        type: urn:till:problem:sold_out
        title: Conflict
        status: 409
        code: sold_out
        detail: not enough of the item is left
        sku: runner-270

    Opaque: { type: string, minLength: 1, maxLength: 128, description: 1 to 128 bytes of UTF-8 without control characters. }
    OptionalOpaque: { type: string, nullable: true, minLength: 1, maxLength: 128, description: 1 to 128 bytes of UTF-8 without control characters. }
    Name: { type: string, minLength: 1, maxLength: 256, description: 1 to 256 bytes of UTF-8 without control characters. }
    Reason: { type: string, nullable: true, maxLength: 512, description: At most 512 bytes of UTF-8 without NUL. }
    Time: { type: string, format: date-time, description: "Kept to the millisecond, and shown in UTC." }
    OptionalTime: { type: string, format: date-time, nullable: true, description: "Kept to the millisecond, and shown in UTC." }
    Date: { type: string, format: date, description: "A business day, named for the local date it starts on." }
    Amount: { type: integer, format: int64, minimum: 0, maximum: 1000000000000 }
    OptionalAmount: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000 }
    Change: { type: integer, format: int64, minimum: -1000000000000, maximum: 1000000000000 }
    Count: { type: integer, format: int64, minimum: 0 }
    Seq: { type: integer, format: int64, minimum: 1 }
    Next: { type: string, nullable: true, minLength: 1, description: "The `cursor` of the next page, or null on the last." }

    ShopID: { type: string, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$" }
    Durability:
      type: string
      enum: [async, sync]
      description: An async shop answers once Redis has decided, a sync shop once the ledger has committed.
    NewShop:
      type: object
      additionalProperties: false
      properties:
        durability: { type: string, nullable: true, enum: [async, sync, null], description: "The default is `async`." }
        time_zone: { type: string, nullable: true, description: "An IANA name. The default is `UTC`." }
        day_starts_at: { type: string, nullable: true, pattern: '^([01]\d|2[0-3])(:[0-5]\d){1,2}$', description: "The default is `00:00`." }
        ranking_days: { type: integer, nullable: true, minimum: 1, maximum: 31, description: "The default is `7`." }
        key_retention_hours: { type: integer, nullable: true, minimum: 1, maximum: 8760, description: "The default is `24`." }
      example: { durability: sync, time_zone: Asia/Seoul, day_starts_at: "02:00" }
    ShopChange:
      type: object
      additionalProperties: false
      properties:
        durability: { type: string, nullable: true, enum: [async, sync, null] }
        ranking_days: { type: integer, nullable: true, minimum: 1, maximum: 31 }
      example: { durability: sync }
    Shop:
      type: object
      required: [id, durability, time_zone, day_starts_at, ranking_days, key_retention_hours, status]
      properties:
        id: { $ref: "#/components/schemas/ShopID" }
        durability: { $ref: "#/components/schemas/Durability" }
        time_zone: { type: string }
        day_starts_at: { type: string, pattern: '^([01]\d|2[0-3])(:[0-5]\d){1,2}$' }
        ranking_days: { type: integer, minimum: 1, maximum: 31 }
        key_retention_hours: { type: integer, minimum: 1, maximum: 8760 }
        status:
          type: object
          required: [decided_by, epoch, seq, outbox_lag, orphans, halted]
          properties:
            decided_by: { type: string, enum: [redis, ledger, none] }
            epoch: { type: integer, format: int64, minimum: 0, description: Rises with every rebuild. }
            seq: { type: integer, format: int64, minimum: 0, description: The last committed event. }
            outbox_lag: { type: integer, format: int64, minimum: 0, description: Events decided and not yet committed. }
            orphans: { type: integer, format: int64, minimum: 0, description: Events that never joined the ledger. }
            halted: { type: boolean, description: The ledger is behind what it once committed. }
      example:
        id: books
        durability: sync
        time_zone: Asia/Seoul
        day_starts_at: "02:00"
        ranking_days: 7
        key_retention_hours: 24
        status: { decided_by: redis, epoch: 1, seq: 120, outbox_lag: 0, orphans: 0, halted: false }

    ItemDefinition:
      type: object
      additionalProperties: false
      required: [name, price]
      properties:
        name: { $ref: "#/components/schemas/Name" }
        price: { $ref: "#/components/schemas/Amount" }
        product: { type: string, nullable: true, minLength: 1, maxLength: 128, description: Groups the options of one product. }
        initial_stock: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000, description: "Used only at creation. The default is `0`." }
        unlimited: { type: boolean, nullable: true, description: "The default is `false`." }
        active: { type: boolean, nullable: true, description: "The default is `true`." }
        limit_per_customer: { type: integer, format: int64, nullable: true, minimum: 1, maximum: 1000000000000 }
        limit_group: { type: string, nullable: true, minLength: 1, maxLength: 128, description: Items of one group share a limit. The default is the SKU. }
        starts_at: { $ref: "#/components/schemas/OptionalTime" }
        ends_at: { $ref: "#/components/schemas/OptionalTime" }
        restock_to: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000, description: Each day close raises `available + held` to this. }
        sku: { type: string, nullable: true, description: Ignored. }
        available: { type: integer, format: int64, nullable: true, description: Ignored. }
        held: { type: integer, format: int64, nullable: true, description: Ignored. }
        sold: { type: integer, format: int64, nullable: true, description: Ignored. }
        purchasable: { type: boolean, nullable: true, description: Ignored. }
      example: { name: Runner 270, price: 18000, product: runner, initial_stock: 50, limit_per_customer: 1, limit_group: runner-drop }
    Item:
      type: object
      required:
        [sku, name, price, product, initial_stock, unlimited, active, limit_per_customer, limit_group, starts_at,
         ends_at, restock_to, available, held, sold, purchasable]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        name: { $ref: "#/components/schemas/Name" }
        price: { $ref: "#/components/schemas/Amount" }
        product: { $ref: "#/components/schemas/OptionalOpaque" }
        initial_stock: { $ref: "#/components/schemas/Amount" }
        unlimited: { type: boolean }
        active: { type: boolean }
        limit_per_customer: { type: integer, format: int64, nullable: true, minimum: 1, maximum: 1000000000000 }
        limit_group: { $ref: "#/components/schemas/Opaque" }
        starts_at: { $ref: "#/components/schemas/OptionalTime" }
        ends_at: { $ref: "#/components/schemas/OptionalTime" }
        restock_to: { $ref: "#/components/schemas/OptionalAmount" }
        available: { type: integer, format: int64, nullable: true, minimum: 0, description: Null if the item is unlimited. }
        held: { $ref: "#/components/schemas/Count" }
        sold: { type: integer, format: int64, minimum: 0, description: Net of refunds. }
        purchasable: { type: boolean, description: "Active, within its sale window, and in stock." }
      example:
        sku: runner-270
        name: Runner 270
        price: 18000
        product: runner
        initial_stock: 50
        unlimited: false
        active: true
        limit_per_customer: 1
        limit_group: runner-drop
        starts_at: null
        ends_at: null
        restock_to: null
        available: 47
        held: 1
        sold: 2
        purchasable: true
    StockAdjustment:
      description: Give either `add` or `set`. `set` and `expect` count `available + held`, as a shelf count does.
      type: object
      additionalProperties: false
      properties:
        add: { type: integer, format: int64, nullable: true, minimum: -1000000000000, maximum: 1000000000000 }
        set: { $ref: "#/components/schemas/OptionalAmount" }
        expect: { $ref: "#/components/schemas/OptionalAmount" }
        reason: { $ref: "#/components/schemas/Reason" }
      example: { set: 48, expect: 50, reason: shelf count }

    PointsAdjustment:
      type: object
      additionalProperties: false
      required: [amount]
      properties:
        amount: { $ref: "#/components/schemas/Change" }
        reason: { $ref: "#/components/schemas/Reason" }
      example: { amount: 10000, reason: top-up }
    Balance:
      type: object
      required: [customer, points]
      properties:
        customer: { $ref: "#/components/schemas/Opaque" }
        points: { $ref: "#/components/schemas/Count" }
      example: { customer: ana, points: 10000 }

    OrderID: { type: string, format: uuid }
    OrderStatus: { type: string, enum: [held, confirmed, cancelled, expired, refunded] }
    Payment: { type: string, enum: [points, external] }
    Quantities:
      description: Lines of one SKU are merged, and the limit on a quantity holds for their sum.
      type: array
      minItems: 1
      maxItems: 100
      items:
        type: object
        additionalProperties: false
        required: [sku, quantity]
        properties:
          sku: { $ref: "#/components/schemas/Opaque" }
          quantity: { type: integer, minimum: 1, maximum: 1000000 }
    NewOrder:
      type: object
      additionalProperties: false
      required: [customer, lines, payment]
      properties:
        customer: { $ref: "#/components/schemas/Opaque" }
        lines: { $ref: "#/components/schemas/Quantities" }
        payment: { $ref: "#/components/schemas/Payment" }
        hold_seconds: { type: integer, nullable: true, minimum: 1, maximum: 86400, description: Without it the order is confirmed at once. }
        expected_total: { $ref: "#/components/schemas/OptionalAmount" }
        reference: { $ref: "#/components/schemas/OptionalOpaque" }
      example: { customer: ana, lines: [{ sku: runner-270, quantity: 1 }], payment: external, hold_seconds: 600 }
    OrderBatch:
      type: object
      additionalProperties: false
      required: [orders]
      properties:
        orders: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/BatchedOrder" } }
    BatchedOrder:
      description: A NewOrder with its idempotency key, which is taken as it is, without unquoting.
      type: object
      additionalProperties: false
      required: [idempotency_key, customer, lines, payment]
      properties:
        idempotency_key: { $ref: "#/components/schemas/Opaque" }
        customer: { $ref: "#/components/schemas/Opaque" }
        lines: { $ref: "#/components/schemas/Quantities" }
        payment: { $ref: "#/components/schemas/Payment" }
        hold_seconds: { type: integer, nullable: true, minimum: 1, maximum: 86400, description: Without it the order is confirmed at once. }
        expected_total: { $ref: "#/components/schemas/OptionalAmount" }
        reference: { $ref: "#/components/schemas/OptionalOpaque" }
      example: { idempotency_key: cart-1, customer: ana, lines: [{ sku: runner-270, quantity: 1 }], payment: external }
    OrderResult:
      description: What `placeOrder` would have answered. After a 503, send that order again under the same key.
      oneOf:
        - type: object
          required: [status, replayed, order]
          properties:
            status: { type: integer, enum: [201] }
            replayed: { type: boolean, description: This is the answer to an earlier request under the same key. }
            order: { $ref: "#/components/schemas/Order" }
        - type: object
          required: [status, problem]
          properties:
            status: { type: integer, enum: [400, 404, 409, 413, 422, 503] }
            problem: { $ref: "#/components/schemas/Problem" }
    Confirmation:
      type: object
      additionalProperties: false
      properties:
        payment_reference: { $ref: "#/components/schemas/OptionalOpaque" }
        late: { type: boolean, nullable: true, description: "Confirm an expired hold too, if what it held can be taken again. The default is `false`." }
      example: { payment_reference: ch_1042 }
    Extension:
      type: object
      additionalProperties: false
      required: [hold_seconds]
      properties:
        hold_seconds: { type: integer, minimum: 1, maximum: 86400, description: Counted from now. }
      example: { hold_seconds: 300 }
    Cancellation:
      type: object
      additionalProperties: false
      properties:
        if_status: { type: string, nullable: true, enum: [held, confirmed, cancelled, expired, refunded, null] }
      example: { if_status: held }
    NewRefund:
      type: object
      additionalProperties: false
      required: [lines]
      properties:
        lines: { $ref: "#/components/schemas/Quantities" }
        restock: { type: boolean, nullable: true, description: "The default is `true`." }
        reason: { $ref: "#/components/schemas/Reason" }
      example: { lines: [{ sku: runner-270, quantity: 1 }], restock: false, reason: damaged }
    Order:
      type: object
      required:
        [id, customer, status, payment, lines, total, refunds, reference, payment_reference, created_at, expires_at,
         confirmed_at, business_date]
      properties:
        id: { $ref: "#/components/schemas/OrderID" }
        customer: { $ref: "#/components/schemas/Opaque" }
        status: { $ref: "#/components/schemas/OrderStatus" }
        payment: { $ref: "#/components/schemas/Payment" }
        lines:
          type: array
          minItems: 1
          maxItems: 100
          items:
            type: object
            required: [sku, quantity, unit_price, refunded]
            properties:
              sku: { $ref: "#/components/schemas/Opaque" }
              quantity: { type: integer, minimum: 1, maximum: 1000000 }
              unit_price: { $ref: "#/components/schemas/Amount" }
              refunded: { type: integer, minimum: 0, maximum: 1000000, description: In units. }
        total: { $ref: "#/components/schemas/Amount" }
        refunds:
          type: array
          items:
            type: object
            required: [lines, amount, restock, reason, at]
            properties:
              lines:
                type: array
                minItems: 1
                maxItems: 100
                items:
                  type: object
                  required: [sku, quantity]
                  properties:
                    sku: { $ref: "#/components/schemas/Opaque" }
                    quantity: { type: integer, minimum: 1, maximum: 1000000 }
              amount: { $ref: "#/components/schemas/Amount" }
              restock: { type: boolean }
              reason: { $ref: "#/components/schemas/Reason" }
              at: { $ref: "#/components/schemas/Time" }
        reference: { $ref: "#/components/schemas/OptionalOpaque" }
        payment_reference: { $ref: "#/components/schemas/OptionalOpaque" }
        created_at: { $ref: "#/components/schemas/Time" }
        expires_at: { type: string, format: date-time, nullable: true, description: Null once the order is confirmed. }
        confirmed_at: { $ref: "#/components/schemas/OptionalTime" }
        business_date: { type: string, format: date, description: "The business day of confirmation, and until then that of placement." }
      example:
        id: 01b8f6a2-7c00-7d4e-9b1a-3f5c2e8d4a61
        customer: ana
        status: held
        payment: external
        lines: [{ sku: runner-270, quantity: 1, unit_price: 18000, refunded: 0 }]
        total: 18000
        refunds: []
        reference: null
        payment_reference: null
        created_at: "2030-01-31T09:00:00.125Z"
        expires_at: "2030-01-31T09:10:00.125Z"
        confirmed_at: null
        business_date: "2030-01-31"

    Rank:
      type: object
      required: [rank, sku, name, units]
      properties:
        rank: { type: integer, minimum: 1 }
        sku: { $ref: "#/components/schemas/Opaque" }
        name: { $ref: "#/components/schemas/Name" }
        units: { type: integer, format: int64, minimum: 1 }
    Ranking:
      type: object
      required: [from, to, data]
      properties:
        from: { $ref: "#/components/schemas/Date" }
        to: { $ref: "#/components/schemas/Date" }
        data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Rank" } }
      example: { from: "2030-01-25", to: "2030-01-31", data: [{ rank: 1, sku: latte, name: Latte, units: 412 }] }
    Sales:
      type: object
      required: [date, payment, orders, total, refunded]
      properties:
        date: { $ref: "#/components/schemas/Date" }
        payment: { $ref: "#/components/schemas/Payment" }
        orders: { type: integer, format: int64, minimum: 0, description: Orders confirmed on that day. }
        total: { type: integer, format: int64, minimum: 0, description: "Their totals, before any refund." }
        refunded: { type: integer, format: int64, minimum: 0, description: "Refunded on that day, for orders of any day." }
      example: { date: "2030-01-31", payment: points, orders: 96, total: 432000, refunded: 4500 }

    EventType:
      type: string
      enum:
        [order.held, order.extended, order.confirmed, order.cancelled, order.expired, order.refunded, item.saved,
         stock.adjusted, points.adjusted, day.closed]
    Event:
      type: object
      required: [seq, type, at, data]
      properties:
        seq: { $ref: "#/components/schemas/Seq" }
        type: { $ref: "#/components/schemas/EventType" }
        at: { $ref: "#/components/schemas/Time" }
        data: { description: It depends on the type. }
      allOf:
        - $ref: "#/components/schemas/EventData"
      example:
        seq: 121
        type: points.adjusted
        at: "2030-01-31T09:00:00.125Z"
        data: { customer: ana, amount: 10000, points: 12500, reason: top-up }
    EventData:
      description: Which data goes with which type. An order or an item is as it was after the change.
      oneOf:
        - $ref: "#/components/schemas/OrderEvent"
        - $ref: "#/components/schemas/ItemEvent"
        - $ref: "#/components/schemas/StockEvent"
        - $ref: "#/components/schemas/PointsEvent"
        - $ref: "#/components/schemas/DayEvent"
    OrderEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [order.held, order.extended, order.confirmed, order.cancelled, order.expired, order.refunded] }
        data: { $ref: "#/components/schemas/Order" }
    ItemEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [item.saved] }
        data: { $ref: "#/components/schemas/Item" }
    StockEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [stock.adjusted] }
        data: { $ref: "#/components/schemas/StockAdjusted" }
    PointsEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [points.adjusted] }
        data: { $ref: "#/components/schemas/PointsAdjusted" }
    DayEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [day.closed] }
        data: { $ref: "#/components/schemas/DayClosed" }
    StockAdjusted:
      description: An adjustment, or a refill at day close, whose reason is `restock`.
      type: object
      required: [sku, delta, available, reason]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        delta: { type: integer, format: int64 }
        available: { $ref: "#/components/schemas/Count" }
        reason: { $ref: "#/components/schemas/Reason" }
    PointsAdjusted:
      description: A top-up or a deduction. Orders and refunds move points without one.
      type: object
      required: [customer, amount, points, reason]
      properties:
        customer: { $ref: "#/components/schemas/Opaque" }
        amount: { $ref: "#/components/schemas/Change" }
        points: { $ref: "#/components/schemas/Count" }
        reason: { $ref: "#/components/schemas/Reason" }
    DayClosed:
      type: object
      required: [date, ranking]
      properties:
        date: { $ref: "#/components/schemas/Date" }
        ranking: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Rank" } }

    WebhookTypes:
      description: The types to deliver, or null for all.
      type: array
      nullable: true
      minItems: 1
      items: { $ref: "#/components/schemas/EventType" }
    NewWebhook:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: { type: string, maxLength: 2048, description: "An http or https URL. It must be public, unless TILL_WEBHOOKS_ALLOW_PRIVATE is true." }
        types: { $ref: "#/components/schemas/WebhookTypes" }
        after: { type: integer, format: int64, nullable: true, minimum: 0, description: "Deliver the events after this `seq`. By default, those from now on." }
      example: { url: "https://example.com/till", types: [order.confirmed] }
    WebhookResumption:
      type: object
      additionalProperties: false
      properties:
        after: { type: integer, format: int64, nullable: true, minimum: 0, description: "A new position, to replay or to skip events." }
    WebhookRotation:
      type: object
      additionalProperties: false
      properties:
        overlap_seconds: { type: integer, nullable: true, minimum: 0, maximum: 604800, description: "How long the previous secret signs too. The default is `86400`." }
    Webhook:
      type: object
      required: [id, url, types, status, position, lag, failures, next_attempt_at, last_response, created_at]
      properties:
        id: { type: string, format: uuid }
        url: { type: string }
        types: { $ref: "#/components/schemas/WebhookTypes" }
        status: { type: string, enum: [active, paused, disabled], description: An answer of 410 disables a webhook. }
        position: { type: integer, format: int64, minimum: 0, description: "Every event up to this `seq` is delivered, or not of its types." }
        lag: { type: integer, format: int64, minimum: 0, description: "How many of the shop's events come after `position`." }
        failures: { type: integer, minimum: 0, description: Failed attempts in a row. }
        next_attempt_at: { $ref: "#/components/schemas/OptionalTime" }
        last_response:
          type: object
          nullable: true
          required: [at, seq, status, error]
          properties:
            at: { $ref: "#/components/schemas/Time" }
            seq: { $ref: "#/components/schemas/Seq" }
            status: { type: integer, nullable: true, description: Null if no answer came. }
            error: { type: string, nullable: true, description: Null on success. }
        created_at: { $ref: "#/components/schemas/Time" }
        secret: { type: string, pattern: "^whsec_", description: Only in the answers that create and rotate it. }
    Scope:
      type: string
      enum: [read, sell, manage]
      description: "`sell` is `read` and the order routes. `manage` is all of one shop."
    Key:
      type: object
      required: [id, scope, name, created_at]
      properties:
        id: { type: string, format: uuid }
        scope: { $ref: "#/components/schemas/Scope" }
        name: { $ref: "#/components/schemas/OptionalOpaque" }
        created_at: { $ref: "#/components/schemas/Time" }
        secret: { type: string, description: Only in the answer that creates the key. }

    Status:
      type: object
      required: [redis_up, postgres_up, shops]
      properties:
        redis_up: { type: boolean }
        postgres_up: { type: boolean }
        redis_fsync_gap:
          type: string
          nullable: true
          description: A setting, such as `appendonly no`, with which async shops can lose confirmed orders. Null if the server sees none.
        shops:
          type: array
          items:
            type: object
            required: [id, durability, decided_by, halted, epoch, outbox_lag, outbox_age_seconds, orphans, webhook_lag]
            properties:
              id: { $ref: "#/components/schemas/ShopID" }
              durability: { $ref: "#/components/schemas/Durability" }
              decided_by: { type: string, enum: [redis, ledger, none] }
              halted: { type: boolean }
              epoch: { $ref: "#/components/schemas/Count" }
              outbox_lag: { $ref: "#/components/schemas/Count" }
              outbox_age_seconds: { type: number, minimum: 0 }
              orphans: { $ref: "#/components/schemas/Count" }
              webhook_lag:
                type: integer
                format: int64
                nullable: true
                description: Events that the furthest-behind webhook has yet to get. Null while Postgres is down.

    Audit:
      type: object
      required: [seq, redis_values, differences, more]
      properties:
        seq: { type: integer, format: int64, minimum: 0, description: The event up to which the ledger was checked. }
        redis_values: { type: integer, format: int64, nullable: true, minimum: 0, description: Values compared in Redis. Null if Redis was not deciding. }
        differences: { type: array, maxItems: 1000, items: { type: string } }
        more: { type: boolean, description: There were too many differences to list. }
      example: { seq: 120, redis_values: 64, differences: [], more: false }
    AuditLine:
      type: object
      minProperties: 1
      properties:
        step: { type: string, enum: [events, ledger, redis], description: The steps begin again if the shop changes its day or its epoch. }
        checked: { type: integer, format: int64, minimum: 1, description: "Events, records or values checked so far in this step." }
        total: { type: integer, format: int64, minimum: 1, description: How many events there are to check. }
        audit: { $ref: "#/components/schemas/Audit" }
        problem: { $ref: "#/components/schemas/Problem" }
      example: { step: events, checked: 20000, total: 215000 }
    Rebuild:
      type: object
      additionalProperties: false
      properties:
        accept_redis_loss: { type: boolean, nullable: true, description: "Give up the orders that an unreachable Redis may hold. The default is `false`." }
        accept_ledger_loss: { type: boolean, nullable: true, description: "Resume a halted shop from the ledger as it is. The default is `false`." }
        accept_new_ledger: { type: boolean, nullable: true, description: "Take the shop in Redis from another database, which this one replaces. The default is `false`." }
    RebuildLine:
      type: object
      minProperties: 1
      properties:
        step: { type: string, enum: [seal, drain, fence, retire, load, catch-up, open] }
        loaded: { type: integer, format: int64, minimum: 1, description: Records loaded so far. }
        shop: { $ref: "#/components/schemas/Shop" }
        problem: { $ref: "#/components/schemas/Problem" }
      example: { step: load, loaded: 20000 }
    Orphan:
      type: object
      required: [epoch, durability, seq, type, at, data]
      properties:
        epoch: { $ref: "#/components/schemas/Count" }
        durability: { $ref: "#/components/schemas/Durability" }
        seq: { $ref: "#/components/schemas/Seq" }
        type: { $ref: "#/components/schemas/EventType" }
        at: { $ref: "#/components/schemas/Time" }
        data: { description: It depends on the type. }
      allOf:
        - $ref: "#/components/schemas/EventData"
