openapi: 3.0.3
info:
  title: till
  version: "1"
  description: |
    till sells limited stock to a crowd. Redis decides, Postgres remembers, and any server can take any request.

    A body is read as JSON whatever its Content-Type, and is at most 64 KiB, or 1 MiB for a batch of orders.
    An unknown field or query parameter is refused. In a request, null is the same as leaving the field out, except
    in `patchItem`. Money and points are whole numbers in the shop's smallest unit. The limits of strings count bytes of UTF-8.

    Every answer has an `X-Request-Id`, which the server's log repeats. It is the request's own, if that is 1 to 128
    visible ASCII characters.

    A later release may add fields to any answer, so ignore those that you do not know.
  license: { name: MIT }
security:
  - bearer: []
tags:
  - { name: shops }
  - { name: items }
  - { name: customers }
  - { name: orders }
  - { name: locations }
  - { name: waitlists }
  - { name: coupons }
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
      description: A server is ready once it has reached Postgres, for as long as either store answers, it has lost no store that other servers still reach, and it is not draining.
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
      description: Needs a key of scope `admin` or `metrics`.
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
      description: As of this server's last look, so it answers with either store down. A shop's key sees its own shop.
      responses:
        "200":
          description: The health of the stores and the shops.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Status" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/key:
    get:
      operationId: getOwnKey
      tags: [keys]
      summary: Describe the caller's own key
      responses:
        "200":
          description: The key.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/OwnKey" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/keys:
    post:
      operationId: createServiceKey
      tags: [keys]
      summary: Create a key for the whole service
      description: For admins. The answer has the secret, which cannot be had again.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [scope]
              properties:
                scope: { $ref: "#/components/schemas/ServiceScope" }
                name: { $ref: "#/components/schemas/OptionalOpaque" }
      responses:
        "201":
          description: The key, with its secret.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/ServiceKey"
                  - required: [secret]
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
    get:
      operationId: listServiceKeys
      tags: [keys]
      summary: List the service's keys, oldest first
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
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/ServiceKey" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/keys/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    delete:
      operationId: deleteServiceKey
      tags: [keys]
      summary: Revoke a key of the whole service
      description: >
        This server refuses the key at once, and the others within 5 seconds. The keys that were made with it are suspended,
        and the webhooks that any of them made or last changed are paused. An admin may revoke a key again, to end what a rotation left.
      parameters:
        - $ref: "#/components/parameters/keep"
      responses:
        "200": { $ref: "#/components/responses/Revoked" }
        "204": { description: "The key is revoked, and nothing else has changed." }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/keys/{id}/resume:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    post:
      operationId: resumeServiceKey
      tags: [keys]
      summary: Bring back a suspended key of the whole service
      responses:
        "200":
          description: The key, which is active.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ServiceKey" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/tickets/{ticket}:
    parameters:
      - { name: ticket, in: path, required: true, schema: { type: string } }
    get:
      operationId: getTicket
      tags: [orders]
      summary: Tell where an order stands in its waitlist
      description: Any origin may ask. An unknown or altered ticket is `not_found`.
      security: []
      responses:
        "200":
          description: The standing of the order, and nothing about its customer.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Ticket" }
        "400": { $ref: "#/components/responses/Invalid" }
        "404": { $ref: "#/components/responses/NotFound" }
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
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    put:
      operationId: createShop
      tags: [shops]
      summary: Create a shop
      description: A shop that exists with other settings is refused with `settings_differ`, and one that is being deleted with `in_use`.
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
      summary: Change a shop's settings
      description: A change of `durability` or `ranking_days` rebuilds the shop in Redis, and the answer comes after that.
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
    delete:
      operationId: deleteShop
      tags: [shops]
      summary: Delete a shop and all its data
      description: For admins. The shop is sealed before the answer, and its data leaves both stores afterwards.
      parameters:
        - { name: confirm, in: query, required: true, description: "The shop's id again.", schema: { $ref: "#/components/schemas/ShopID" } }
      responses:
        "204": { description: The shop is sealed. }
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
      description: The list may lag a second. A `browse` key sees only active items, from any origin.
      parameters:
        - { name: product, in: query, schema: { $ref: "#/components/schemas/Opaque" } }
        - { name: waitlist, in: query, description: Only the items whose orders join it., schema: { $ref: "#/components/schemas/Opaque" } }
        - { name: q, in: query, description: "Words that are each a part of the name or the SKU, whatever their order, case and accents.", schema: { type: string, minLength: 1, maxLength: 256 } }
        - $ref: "#/components/parameters/atLocation"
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
    post:
      operationId: createItems
      tags: [items]
      summary: Create up to 1,000 items
      description: >
        Each is created by itself, and none is replaced, so a repeat gets `already_exists`. If any is malformed,
        the whole request is refused. The body may have 1 MiB.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [items]
              properties:
                items: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/NewItem" } }
              example: { items: [{ sku: mug, name: Mug, price: 1800, initial_stock: 50 }] }
      responses:
        "200":
          description: A result for each item, in the same order.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data:
                    type: array
                    maxItems: 1000
                    items:
                      type: object
                      required: [status]
                      properties:
                        status: { type: integer, description: "201, or else the problem's." }
                        problem: { $ref: "#/components/schemas/Problem" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/items/{sku}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/sku"
    get:
      operationId: getItem
      tags: [items]
      summary: Get an item
      parameters:
        - $ref: "#/components/parameters/atLocation"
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
      description: >
        Omitted fields are reset. The stock of an item that exists is not touched. While orders wait for it, leaving out
        its `starts_at`, `line_opens_at`, `max_held`, `limit_per_customer` or `limit_group` is refused with `in_use`.
      parameters:
        - $ref: "#/components/parameters/optionalKey"
        - $ref: "#/components/parameters/onlyCreate"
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
        "409": { $ref: "#/components/responses/Refused" }
        "412": { $ref: "#/components/responses/AlreadyExists" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    patch:
      operationId: patchItem
      tags: [items]
      summary: Change some fields of an item
      description: The change is atomic. Null resets a field to its default.
      parameters:
        - $ref: "#/components/parameters/optionalKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ItemPatch" }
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
    delete:
      operationId: deleteItem
      tags: [items]
      summary: Delete an item
      description: Orders keep it, and the SKU can be made again. Refuses with `in_use` while it is held or waited for.
      parameters:
        - $ref: "#/components/parameters/optionalKey"
      responses:
        "204": { description: The item is deleted. }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/items/{sku}/adjustments:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/sku"
    get:
      operationId: listAdjustments
      tags: [items]
      summary: List a SKU's stock adjustments, newest first
      parameters:
        - $ref: "#/components/parameters/atLocation"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of `stock.adjusted` events.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Event" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/deleted-items:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listDeletedItems
      tags: [items]
      summary: List the SKUs that have ever been deleted
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of SKUs.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/DeletedItem" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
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
    delete:
      operationId: eraseCustomer
      tags: [customers]
      summary: Erase a customer
      description: >
        Their id, references and reasons leave both stores, and a random alias stands for them. Refuses with `in_use`
        while they have a held or waiting order, or have or owe points that are not forfeited, and with
        `points_changed`.
      parameters:
        - $ref: "#/components/parameters/optionalKey"
        - { name: expect, in: query, description: "Their `points`, as you read them.", schema: { type: integer, format: int64, minimum: 0 } }
        - { name: forfeit, in: query, description: "Give up their points, or write off what they owe.", schema: { type: boolean, default: false } }
      responses:
        "200":
          description: They are erased.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Erasure" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/customers/{customer}/points:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/customer"
    post:
      operationId: adjustPoints
      tags: [customers]
      summary: Top up or deduct points
      description: Refuses with `points_changed`, `insufficient_points` or `out_of_range`.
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

  /v1/shops/{shop}/customers/{customer}/statement:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/customer"
    get:
      operationId: listMovements
      tags: [customers]
      summary: List every change to a balance, newest first
      description: The amounts sum to the balance.
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of changes. It may be short although `next` is set.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Movement" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/locations:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listLocations
      tags: [locations]
      summary: List the locations by id
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of locations.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Location" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/locations/{id}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/locationInPath"
    get:
      operationId: getLocation
      tags: [locations]
      summary: Get a location
      responses:
        "200": { $ref: "#/components/responses/LocationAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
    put:
      operationId: saveLocation
      tags: [locations]
      summary: Create a location or replace it
      description: A shop may have 1000. One more is `out_of_range`.
      parameters:
        - $ref: "#/components/parameters/optionalKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/LocationDefinition" }
      responses:
        "200": { $ref: "#/components/responses/LocationAnswer" }
        "201": { $ref: "#/components/responses/LocationAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/items/{sku}/locations:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/sku"
    get:
      operationId: listItemLocations
      tags: [locations]
      summary: List an item as it is at each location
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of locations.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/ItemAtLocation" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/items/{sku}/locations/{id}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/sku"
      - $ref: "#/components/parameters/locationInPath"
    put:
      operationId: overrideItem
      tags: [locations]
      summary: Say what differs about an item at a location
      parameters:
        - $ref: "#/components/parameters/optionalKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Override" }
      responses:
        "200": { $ref: "#/components/responses/ItemAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/waitlists:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listWaitlists
      tags: [waitlists]
      summary: List the waitlists that have waiting orders or a draw
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of waitlists, by name.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/WaitlistRow" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/waitlists/{name}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/waitlistInPath"
    get:
      operationId: getWaitlist
      tags: [waitlists]
      summary: Get a waitlist, with its draw
      description: A `browse` key may ask.
      parameters:
        - $ref: "#/components/parameters/earlierDraw"
      responses:
        "200":
          description: The waitlist.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Waitlist" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/waitlists/{name}/entries:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/waitlistInPath"
    get:
      operationId: listEntries
      tags: [waitlists]
      summary: List the entries of a draw, in the drawn order
      description: >
        They are those that were waiting at the close, by SHA-256 of the seed's bytes and then the entry's, lowest
        first. The list never changes. Until the close it refuses with `wrong_status`. A `browse` key may ask.
      parameters:
        - $ref: "#/components/parameters/earlierDraw"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of entries.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/DrawnEntry" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/coupons:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listCoupons
      tags: [coupons]
      summary: List coupons by code
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of coupons.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Coupon" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/coupons/{code}:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - { name: code, in: path, required: true, schema: { $ref: "#/components/schemas/TypedCouponCode" } }
    get:
      operationId: getCoupon
      tags: [coupons]
      summary: Get a coupon
      responses:
        "200": { $ref: "#/components/responses/CouponAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
    put:
      operationId: saveCoupon
      tags: [coupons]
      summary: Create a coupon or replace its definition
      description: Omitted fields are reset. `uses` is kept.
      parameters:
        - $ref: "#/components/parameters/optionalKey"
        - $ref: "#/components/parameters/onlyCreate"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/CouponDefinition" }
      responses:
        "200": { $ref: "#/components/responses/CouponAnswer" }
        "201": { $ref: "#/components/responses/CouponAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "412": { $ref: "#/components/responses/AlreadyExists" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
    patch:
      operationId: patchCoupon
      tags: [coupons]
      summary: Change some fields of a coupon
      description: The change is atomic. Null resets a field to its default.
      parameters:
        - $ref: "#/components/parameters/optionalKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/CouponPatch" }
      responses:
        "200": { $ref: "#/components/responses/CouponAnswer" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/orders:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: placeOrder
      tags: [orders]
      summary: Buy a cart, hold it, or join its waitlist
      description: >
        All or nothing. The first refusal that applies is given, out of `item_not_found`, `not_on_sale`,
        `limit_reached`, `sold_out`, `must_wait`, `coupon_not_found`, `coupon_not_valid`, `coupon_used_up`,
        `out_of_range`, `price_changed` and `insufficient_points`. An exchange may first be refused as a refund is.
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
        - { name: payment_reference, in: query, schema: { $ref: "#/components/schemas/Opaque" } }
        - name: idempotency_key
          in: query
          description: The key that placed the order, without quotes. To find one that a branch's key sent, give its `location` too.
          schema: { $ref: "#/components/schemas/Opaque" }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/OrderStatus" } }
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - { name: waitlist, in: query, description: "The orders that wait in it, from the front. It goes with no other filter, and refuses with `wrong_status` while its draw is open.", schema: { $ref: "#/components/schemas/Opaque" } }
        - $ref: "#/components/parameters/atLocation"
        - { name: sku, in: query, description: "Only those with a line of it. A page may then be short, or empty, although `next` is set.", schema: { $ref: "#/components/schemas/Opaque" } }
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
        "409": { $ref: "#/components/responses/Refused" }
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
        A confirmed order is returned as it is, but takes a `payment_reference` if it has none.
        Refuses with `wrong_status`, and a late confirmation also with
        `item_not_found`, `not_on_sale`, `limit_reached`, `sold_out`, `must_wait`, `coupon_used_up` or
        `insufficient_points`. An exclusive one may get `already_paid`.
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
      description: The end is never later than 24 hours after the hold began. Refuses with `wrong_status`.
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
      summary: End a wait, release a hold, or refund and restock what is left of a sale
      description: >
        An order that is cancelled, expired or refunded is returned as it is, whatever `if_status` says,
        except that `final` cancels an expired hold. A confirmed order needs `if_status: confirmed`.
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
      summary: Refund units of a confirmed order at the price paid, or a part of its total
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

  /v1/shops/{shop}/orders/{id}/events:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - $ref: "#/components/parameters/orderInPath"
    get:
      operationId: listOrderEvents
      tags: [events]
      summary: List an order's events, oldest first
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of events.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Event" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/refunds:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listRefunds
      tags: [reports]
      summary: List refunds by the business day they were made on, newest first
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/atLocation"
        - { name: sku, in: query, description: "Only those with a line of it. A page may then be short, or empty, although `next` is set.", schema: { $ref: "#/components/schemas/Opaque" } }
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of refunds.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/ListedRefund" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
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
        - $ref: "#/components/parameters/atLocation"
        - { name: by, in: query, description: An item with no product is its own., schema: { type: string, enum: [sku, product], default: sku } }
        - $ref: "#/components/parameters/cursor"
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
        - $ref: "#/components/parameters/atLocation"
        - { name: group_by, in: query, description: "`location` gives each location its own rows, and null the orders with none. `sku` gives each item its own. Each sums to the ungrouped `total` and `refunded`.", schema: { type: string, enum: [location, sku] } }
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
        - name: history
          in: query
          description: >
            The `history` of the page that `after` came from. Another than the shop's gets `history_changed`, and so does
            an `after` that, once the wait is over, is beyond the newest event that the shop has decided.
          schema: { $ref: "#/components/schemas/Opaque" }
      responses:
        "200":
          description: The next events. There may be fewer than `limit` although more follow.
          headers:
            Till-Stale: { $ref: "#/components/headers/Stale" }
          content:
            application/json:
              schema:
                type: object
                required: [data, history]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Event" } }
                  history: { type: string, minLength: 1, description: "Opaque. It changes when a `seq` may come to mean another event." }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Refused" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/webhooks:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    post:
      operationId: createWebhook
      tags: [events]
      summary: Have events sent to a URL
      description: >
        Each event, or each batch, is one POST, signed as Standard Webhooks specifies, at least once and in order.
        `Till-History` has the feed's `history`. A public address needs `https`. A shop may have 100 webhooks.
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
                location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "Within its scope it then reads the shop and its catalogue, reads and adjusts points, and reads and changes only that location's orders, stock and reports. All else is 403. Its idempotency keys are that location's own." }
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
      description: >
        This server refuses the key at once, and the others within 5 seconds. The keys that were made with it are suspended,
        and the webhooks that any of them made or last changed are paused. An admin may revoke a key again, to end what a rotation left.
      parameters:
        - $ref: "#/components/parameters/keep"
      responses:
        "200": { $ref: "#/components/responses/Revoked" }
        "204": { description: "The key is revoked, and nothing else has changed." }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/keys/{id}/resume:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
      - { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    post:
      operationId: resumeKey
      tags: [keys]
      summary: Bring back a suspended key
      responses:
        "200":
          description: The key, which is active.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Key" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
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

  /v1/trail:
    get:
      operationId: listTrail
      tags: [keys]
      summary: List who changed any shop, key or webhook, newest first
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of rows.
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/TrailRow" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /v1/shops/{shop}/trail:
    parameters:
      - $ref: "#/components/parameters/shopInPath"
    get:
      operationId: listShopTrail
      tags: [keys]
      summary: List who changed the shop, its keys or its webhooks, newest first
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of rows.
          content:
            application/json:
              schema:
                type: object
                required: [data, next]
                properties:
                  data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/TrailRow" } }
                  next: { $ref: "#/components/schemas/Next" }
        "400": { $ref: "#/components/responses/Invalid" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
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
    bearer: { type: http, scheme: bearer, description: "The admin key, a key of the whole service, or a key of one shop." }

  parameters:
    locationInPath: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/LocationID" } }
    atLocation: { name: location, in: query, description: "Only what is at this location, and as it is there. A refund counts at its order's. A key that has a location always asks for that.", schema: { $ref: "#/components/schemas/LocationID" } }
    waitlistInPath: { name: name, in: path, required: true, schema: { $ref: "#/components/schemas/Opaque" } }
    earlierDraw: { name: commitment, in: query, description: "That of an earlier draw, in place of the latest.", schema: { type: string, pattern: "^[0-9a-f]{64}$" } }
    keep:
      name: keep
      in: query
      description: Leaves the keys and webhooks that were made with the key. So does a request by that key, or by one made with it.
      schema: { type: boolean, default: false }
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
    optionalKey:
      name: Idempotency-Key
      in: header
      description: With one, a repeat gets the first answer, and cannot undo what others have done since.
      schema: { type: string, minLength: 1 }
    onlyCreate: { name: If-None-Match, in: header, description: Replace nothing., schema: { type: string, enum: ["*"] } }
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
    LocationAnswer:
      description: The location.
      headers:
        Till-Stale: { $ref: "#/components/headers/Stale" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Location" }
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
    Revoked:
      description: The key is revoked, and these keys are suspended and webhooks paused.
      content:
        application/json:
          schema:
            type: object
            required: [keys, webhooks]
            properties:
              keys: { type: array, items: { type: string, format: uuid } }
              webhooks: { type: array, items: { type: string, format: uuid } }
    CouponAnswer:
      description: The coupon.
      headers:
        Till-Stale: { $ref: "#/components/headers/Stale" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Coupon" }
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
              - properties: { status: { type: integer, enum: [404] }, code: { type: string, enum: [shop_not_found, item_not_found, order_not_found, coupon_not_found, location_not_found, not_found] } }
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
                      - history_changed
                      - sold_out
                      - not_on_sale
                      - limit_reached
                      - insufficient_points
                      - price_changed
                      - stock_changed
                      - points_changed
                      - settings_differ
                      - out_of_range
                      - wrong_status
                      - refund_exceeds_order
                      - must_wait
                      - cannot_wait
                      - location_needed
                      - coupon_not_valid
                      - coupon_used_up
                      - already_paid
                      - in_use
    TooLarge:
      description: The body is over 64 KiB, or a batch of orders over 1 MiB.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [413] }, code: { type: string, enum: [too_large] } }
    AlreadyExists:
      description: It exists, and `If-None-Match` asked only to create.
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - properties: { status: { type: integer, enum: [412] }, code: { type: string, enum: [already_exists] } }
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
        part: { type: string, minLength: 1, description: "The part of that item, if that is the cause." }
        claim: { type: string, minLength: 1, description: The key of the claim that is used up. }
        order_status: { $ref: "#/components/schemas/OrderStatus" }
        held: { type: integer, format: int64, minimum: 1, description: "The units that are held, if a count of stock was below that." }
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
    OptionalPositive: { type: integer, format: int64, nullable: true, minimum: 1, maximum: 1000000000000 }
    Change: { type: integer, format: int64, minimum: -1000000000000, maximum: 1000000000000 }
    Count: { type: integer, format: int64, minimum: 0 }
    Seq: { type: integer, format: int64, minimum: 1 }
    Next: { type: string, nullable: true, minLength: 1, description: "The `cursor` of the next page, or null on the last." }

    ShopID: { type: string, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$" }
    Currency: { type: string, nullable: true, pattern: "^[A-Z]{3}$", description: An ISO 4217 code. It is only for displays. }
    CurrencyDecimals:
      type: integer
      nullable: true
      minimum: 0
      maximum: 4
      description: How many digits of an amount come after the decimal point. It needs a currency, and a new currency resets it to ISO 4217's minor unit. In an answer, null means that it is not known.
    Selling: { type: boolean, description: False while a good order would get 503 from this server. }
    SellingReason: { type: string, nullable: true, description: "Why the shop is not selling, or not as its settings ask, in words. Null if all is well." }
    Durability:
      type: string
      enum: [async, sync]
      description: An async shop answers once Redis has decided, a sync shop once the ledger has committed. On a Redis with no AOF, both wait for the ledger.
    NewShop:
      type: object
      additionalProperties: false
      properties:
        durability: { type: string, nullable: true, enum: [async, sync, null], description: "The default is `sync`. For a shop that exists, it is compared only if given." }
        time_zone: { type: string, nullable: true, description: "An IANA name. The default is `UTC`." }
        day_starts_at: { type: string, nullable: true, pattern: '^([01]\d|2[0-3])(:[0-5]\d){1,2}$', description: "The default is `00:00`." }
        ranking_days: { type: integer, nullable: true, minimum: 1, maximum: 31, description: "The default is `7`." }
        key_retention_hours: { type: integer, nullable: true, minimum: 1, maximum: 8760, description: "The default is `24`." }
        earn_basis_points: { type: integer, nullable: true, minimum: 0, maximum: 10000, description: "The default is `0`. Like `currency` and `currency_decimals`, it is compared only if given." }
        currency: { $ref: "#/components/schemas/Currency" }
        currency_decimals: { $ref: "#/components/schemas/CurrencyDecimals" }
      example: { durability: sync, time_zone: Asia/Seoul, day_starts_at: "02:00" }
    ShopChange:
      type: object
      additionalProperties: false
      properties:
        durability: { type: string, nullable: true, enum: [async, sync, null] }
        ranking_days: { type: integer, nullable: true, minimum: 1, maximum: 31 }
        earn_basis_points: { type: integer, nullable: true, minimum: 0, maximum: 10000 }
        currency: { $ref: "#/components/schemas/Currency" }
        currency_decimals: { $ref: "#/components/schemas/CurrencyDecimals" }
      example: { durability: sync }
    Shop:
      type: object
      required: [id, durability, time_zone, day_starts_at, ranking_days, key_retention_hours, earn_basis_points, currency, currency_decimals, status]
      properties:
        id: { $ref: "#/components/schemas/ShopID" }
        durability: { $ref: "#/components/schemas/Durability" }
        time_zone: { type: string }
        day_starts_at: { type: string, pattern: '^([01]\d|2[0-3])(:[0-5]\d){1,2}$' }
        ranking_days: { type: integer, minimum: 1, maximum: 31 }
        key_retention_hours: { type: integer, minimum: 1, maximum: 8760 }
        earn_basis_points: { type: integer, minimum: 0, maximum: 10000, description: "The points that 10,000 of `due` earn." }
        currency: { $ref: "#/components/schemas/Currency" }
        currency_decimals: { $ref: "#/components/schemas/CurrencyDecimals" }
        status:
          type: object
          required: [selling, reason, decided_by, epoch, seq, outbox_lag, orphans, halted]
          properties:
            selling: { $ref: "#/components/schemas/Selling" }
            reason: { $ref: "#/components/schemas/SellingReason" }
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
        earn_basis_points: 100
        currency: KRW
        currency_decimals: 0
        status: { selling: true, reason: null, decided_by: redis, epoch: 1, seq: 120, outbox_lag: 0, orphans: 0, halted: false }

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
        line_opens_at: { type: string, format: date-time, nullable: true, description: "From then until a later `starts_at`, orders may join its waitlist for the draw. Adding it gets `in_use` while orders wait and no draw is open." }
        waitlist: { type: string, nullable: true, minLength: 1, maxLength: 128, description: "The waitlist that its orders join; by default its SKU. It cannot change while orders wait for the item. A PUT leaves it unless it is given." }
        keep_seconds: { type: integer, nullable: true, minimum: 0, maximum: 2592000, description: "For how long after it gains units, or a choice that is on sale first waits for it, its free units are kept for an order that needs more; by default 3,600. A PUT leaves it unless it is given." }
        max_held: { type: integer, format: int64, nullable: true, minimum: 1, maximum: 1000000000000, description: Turns and new holds stop while they would take `held` past this. }
        limit_per_order: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 1, maximum: 1000000000000, description: "The most that one order may have. If it is omitted, an item keeps its own." }
        uses: { type: array, nullable: true, x-omitempty: true, minItems: 1, maxItems: 10, items: { $ref: "#/components/schemas/Part" }, description: "What each unit sold also takes. If it is omitted, an item keeps its own." }
        sku: { type: string, nullable: true, description: Ignored. }
        available: { type: integer, format: int64, nullable: true, description: Ignored. }
        held: { type: integer, format: int64, nullable: true, description: Ignored. }
        sold: { type: integer, format: int64, nullable: true, description: Ignored. }
        purchasable: { type: boolean, nullable: true, description: Ignored. }
        waiting: { type: integer, format: int64, nullable: true, description: Ignored. }
        kept: { type: integer, format: int64, nullable: true, description: Ignored. }
        turns: { type: integer, format: int64, nullable: true, description: Ignored. }
        sellable: { type: integer, format: int64, nullable: true, description: Ignored. }
        by_location: { type: boolean, nullable: true, x-omitempty: true, description: "It has a stock in each location, and no `initial_stock`. This can change only while it has no stock and no open order. A PUT leaves it unless it is given." }
        location: { type: string, nullable: true, x-omitempty: true, description: Ignored. }
      example: { name: Runner 270, price: 18000, product: runner, initial_stock: 50, limit_per_customer: 1, limit_group: runner-drop }
    NewItem:
      description: An ItemDefinition with its SKU.
      allOf:
        - $ref: "#/components/schemas/ItemDefinition"
        - { type: object, required: [sku], properties: { sku: { $ref: "#/components/schemas/Opaque" } } }

    ItemPatch:
      # Without x-omitempty, a generated Go client sends null for each field that it does not set.
      description: The fields of an ItemDefinition to change.
      type: object
      additionalProperties: false
      properties:
        name: { $ref: "#/components/schemas/Name" }
        price: { $ref: "#/components/schemas/Amount" }
        product: { type: string, nullable: true, x-omitempty: true, minLength: 1, maxLength: 128, description: Groups the options of one product. }
        initial_stock: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 0, maximum: 1000000000000, description: "Used only at creation. The default is `0`." }
        unlimited: { type: boolean, nullable: true, x-omitempty: true, description: "The default is `false`." }
        active: { type: boolean, nullable: true, x-omitempty: true, description: "The default is `true`." }
        limit_per_customer: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 1, maximum: 1000000000000 }
        limit_group: { type: string, nullable: true, x-omitempty: true, minLength: 1, maxLength: 128, description: Items of one group share a limit. The default is the SKU. }
        starts_at: { type: string, format: date-time, nullable: true, x-omitempty: true }
        ends_at: { type: string, format: date-time, nullable: true, x-omitempty: true }
        restock_to: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 0, maximum: 1000000000000, description: Each day close raises `available + held` to this. }
        line_opens_at: { type: string, format: date-time, nullable: true, x-omitempty: true, description: "From then until a later `starts_at`, orders may join its waitlist for the draw. Adding it gets `in_use` while orders wait and no draw is open." }
        waitlist: { type: string, nullable: true, x-omitempty: true, minLength: 1, maxLength: 128, description: "The waitlist that its orders join; by default its SKU. It cannot change while orders wait for the item. A PUT leaves it unless it is given." }
        keep_seconds: { type: integer, nullable: true, x-omitempty: true, minimum: 0, maximum: 2592000, description: "For how long after it gains units, or a choice that is on sale first waits for it, its free units are kept for an order that needs more; by default 3,600. A PUT leaves it unless it is given." }
        max_held: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 1, maximum: 1000000000000, description: Turns and new holds stop while they would take `held` past this. }
        limit_per_order: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 1, maximum: 1000000000000, description: "The most that one order may have. If it is omitted, an item keeps its own." }
        uses: { type: array, nullable: true, x-omitempty: true, minItems: 1, maxItems: 10, items: { $ref: "#/components/schemas/Part" }, description: "What each unit sold also takes. If it is omitted, an item keeps its own." }
        sku: { type: string, nullable: true, x-omitempty: true, description: Ignored. }
        available: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        held: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        sold: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        purchasable: { type: boolean, nullable: true, x-omitempty: true, description: Ignored. }
        waiting: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        kept: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        turns: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        sellable: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        by_location: { type: boolean, nullable: true, x-omitempty: true, description: "It has a stock in each location, and no `initial_stock`. This can change only while it has no stock and no open order. A PUT leaves it unless it is given." }
        location: { type: string, nullable: true, x-omitempty: true, description: Ignored. }
      example: { price: 16000, ends_at: null }
    Item:
      description: The fields that are not required are missing only from the data of old events.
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
        line_opens_at: { $ref: "#/components/schemas/OptionalTime" }
        max_held: { $ref: "#/components/schemas/OptionalPositive" }
        limit_per_order: { $ref: "#/components/schemas/OptionalPositive" }
        uses: { $ref: "#/components/schemas/Parts" }
        waitlist: { $ref: "#/components/schemas/Opaque" }
        keep_seconds: { type: integer, minimum: 0, maximum: 2592000 }
        kept: { type: integer, format: int64, minimum: 0, description: "The part of `available` that is kept for the earliest waiting order of each waitlist." }
        sellable: { type: integer, format: int64, nullable: true, minimum: 0, description: "The most units that its stock and its parts' allow, less what is kept. Null if none of them is limited." }
        available: { type: integer, format: int64, nullable: true, minimum: 0, description: Null if the item is unlimited. }
        held: { $ref: "#/components/schemas/Count" }
        sold: { type: integer, format: int64, minimum: 0, description: Net of refunds. }
        purchasable: { type: boolean, description: "Active, within its sale window, and with a `sellable` that is not 0." }
        waiting: { type: integer, format: int64, minimum: 0, description: The waiting orders whose first choice names it. }
        turns: { type: integer, format: int64, minimum: 0, description: Given so far to such orders. }
        by_location: { type: boolean }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "Where it is shown. With none, the counts are sums. `waiting` and `turns` are always the whole shop's." }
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
        line_opens_at: null
        max_held: null
        limit_per_order: null
        uses: null
        waitlist: runner-270
        keep_seconds: 3600
        kept: 0
        sellable: 47
        available: 47
        held: 1
        sold: 2
        purchasable: true
        waiting: 0
        turns: 0
    LocationID: { type: string, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$" }
    OptionalLocation: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$" }
    LocationDefinition:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: { $ref: "#/components/schemas/Name" }
        active: { type: boolean, nullable: true, description: "An inactive one gives no turns, gets no refill, and takes no new orders. The default is `true`." }
        id: { type: string, nullable: true, description: Ignored. }
    Location:
      type: object
      required: [id, name, active]
      properties:
        id: { $ref: "#/components/schemas/LocationID" }
        name: { $ref: "#/components/schemas/Name" }
        active: { type: boolean }
    Override:
      description: What differs about an item at a location. A field that is null or left out is the item's own.
      type: object
      additionalProperties: false
      properties:
        price: { $ref: "#/components/schemas/OptionalAmount" }
        active: { type: boolean, nullable: true, description: An item that is inactive is so everywhere. }
        restock_to: { $ref: "#/components/schemas/OptionalAmount" }
    ItemAtLocation:
      type: object
      required: [location, price, active, available, held, sold, differs]
      properties:
        location: { $ref: "#/components/schemas/LocationID" }
        price: { $ref: "#/components/schemas/Amount" }
        active: { type: boolean }
        available: { type: integer, format: int64, nullable: true, minimum: 0, description: "Null if the item is unlimited. The counts of one that is not `by_location` are the whole shop's." }
        held: { $ref: "#/components/schemas/Count" }
        sold: { $ref: "#/components/schemas/Count" }
        differs:
          description: Its Override there.
          type: object
          required: [price, active, restock_to]
          properties:
            price: { $ref: "#/components/schemas/OptionalAmount" }
            active: { type: boolean, nullable: true }
            restock_to: { $ref: "#/components/schemas/OptionalAmount" }
    TrailRow:
      type: object
      required: [at, actor, action, shop, subject, detail, request_id]
      properties:
        at: { $ref: "#/components/schemas/Time" }
        actor: { $ref: "#/components/schemas/Actor" }
        action: { type: string, pattern: "^(shop|key|webhook)\\.[a-z]+$" }
        shop: { type: string, nullable: true, description: Null for a service key. }
        subject: { type: string, nullable: true, description: The id of the key or the webhook. }
        detail: { description: It depends on the action. }
        request_id: { type: string, nullable: true }
      example:
        at: "2030-01-31T09:00:00.125Z"
        actor: admin
        action: key.created
        shop: cafe
        subject: 01b8f0c2-7a10-7c3e-9d44-5b6a7c8d9e0f
        detail: { name: web checkout, scope: sell }
        request_id: K3XQ7M2D-1

    DeletedItem:
      type: object
      required: [sku, times]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        times: { $ref: "#/components/schemas/Count" }
      example: { sku: runner-260, times: 1 }

    StockAdjustment:
      description: Give either `add` or `set`. `set` and `expect` count `available + held`, as a shelf count does.
      type: object
      additionalProperties: false
      properties:
        add: { type: integer, format: int64, nullable: true, minimum: -1000000000000, maximum: 1000000000000 }
        set: { $ref: "#/components/schemas/OptionalAmount" }
        expect: { $ref: "#/components/schemas/OptionalAmount" }
        reason: { $ref: "#/components/schemas/Reason" }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "Needed for an item that is `by_location`, and refused for another." }
        from: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "Another location, from which an `add` above 0 is moved, atomically." }
      example: { set: 48, expect: 50, reason: shelf count }

    PointsAdjustment:
      type: object
      additionalProperties: false
      required: [amount]
      properties:
        amount: { $ref: "#/components/schemas/Change" }
        expect: { type: integer, format: int64, nullable: true, minimum: 0, description: "The customer's `points`, as you read them." }
        reason: { $ref: "#/components/schemas/Reason" }
      example: { amount: 10000, reason: top-up }
    Balance:
      type: object
      required: [customer, points, points_owed]
      properties:
        customer: { $ref: "#/components/schemas/Opaque" }
        points: { $ref: "#/components/schemas/Count" }
        points_owed: { $ref: "#/components/schemas/PointsOwed" }
      example: { customer: ana, points: 10000, points_owed: 0 }
    PointsOwed: { type: integer, format: int64, minimum: 0, description: What refunds could not take back. It comes off the next points that reach the balance. }
    Movement:
      type: object
      required: [seq, at, kind, amount, points, order_id, reason]
      properties:
        seq: { $ref: "#/components/schemas/Seq" }
        at: { $ref: "#/components/schemas/Time" }
        kind: { type: string, enum: [adjusted, spent, released, refunded, earned, unearned] }
        amount: { type: integer, format: int64, description: Negative if it took points. }
        points: { type: integer, format: int64, minimum: 0, description: The balance after it. }
        order_id: { type: string, format: uuid, nullable: true }
        reason: { $ref: "#/components/schemas/Reason" }
      example: { seq: 121, at: "2030-01-31T09:00:00.125Z", kind: adjusted, amount: 10000, points: 12500, order_id: null, reason: top-up }
    Erasure:
      type: object
      required: [alias]
      properties:
        alias: { type: string, nullable: true, minLength: 1, description: What stands for them in orders and events. Null for a stranger. }

    CouponCode: { type: string, pattern: "^[A-Z0-9_-]{1,64}$" }
    TypedCouponCode: { type: string, minLength: 1, description: "1 to 64 letters, digits, `-` or `_`. Case and surrounding spaces do not count." }
    CouponSKUs: { type: array, nullable: true, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Opaque" }, description: "The items it covers, or null for all." }
    CouponDefinition:
      description: "Give one of `percent_off`, `amount_off` and `basis_points_off`. A PUT leaves `products` and `locations` unless they are given, and `basis_points_off` unless it or another kind is."
      type: object
      additionalProperties: false
      properties:
        percent_off: { type: integer, nullable: true, minimum: 1, maximum: 100, description: "Of the lines it covers, rounded down." }
        amount_off: { $ref: "#/components/schemas/OptionalPositive" }
        skus: { $ref: "#/components/schemas/CouponSKUs" }
        min_total: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000, description: Of the lines it covers. }
        max_uses: { $ref: "#/components/schemas/OptionalPositive" }
        max_uses_per_customer: { $ref: "#/components/schemas/OptionalPositive" }
        starts_at: { $ref: "#/components/schemas/OptionalTime" }
        ends_at: { $ref: "#/components/schemas/OptionalTime" }
        active: { type: boolean, nullable: true, description: "The default is `true`." }
        code: { type: string, nullable: true, description: Ignored. }
        uses: { type: integer, format: int64, nullable: true, description: Ignored. }
        basis_points_off: { type: integer, nullable: true, x-omitempty: true, minimum: 1, maximum: 10000, description: "Ten-thousandths of the lines it covers, rounded down." }
        products: { type: array, nullable: true, x-omitempty: true, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Opaque" }, description: "It covers the items that this or `skus` names, and all if it has neither." }
        locations: { type: array, nullable: true, x-omitempty: true, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/LocationID" }, description: "An order elsewhere, or with none, gets `coupon_not_valid`." }
      example: { percent_off: 10, max_uses_per_customer: 1 }
    CouponPatch:
      description: The fields of a CouponDefinition to change. To switch between `percent_off` and `amount_off`, make the other null.
      type: object
      additionalProperties: false
      properties:
        percent_off: { type: integer, nullable: true, x-omitempty: true, minimum: 1, maximum: 100 }
        amount_off: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 1, maximum: 1000000000000 }
        skus: { type: array, nullable: true, x-omitempty: true, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Opaque" } }
        min_total: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 0, maximum: 1000000000000 }
        max_uses: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 1, maximum: 1000000000000 }
        max_uses_per_customer: { type: integer, format: int64, nullable: true, x-omitempty: true, minimum: 1, maximum: 1000000000000 }
        starts_at: { type: string, format: date-time, nullable: true, x-omitempty: true }
        ends_at: { type: string, format: date-time, nullable: true, x-omitempty: true }
        active: { type: boolean, nullable: true, x-omitempty: true, description: "The default is `true`." }
        code: { type: string, nullable: true, x-omitempty: true, description: Ignored. }
        uses: { type: integer, format: int64, nullable: true, x-omitempty: true, description: Ignored. }
        basis_points_off: { type: integer, nullable: true, x-omitempty: true, minimum: 1, maximum: 10000, description: "Ten-thousandths of the lines it covers, rounded down." }
        products: { type: array, nullable: true, x-omitempty: true, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Opaque" }, description: "It covers the items that this or `skus` names, and all if it has neither." }
        locations: { type: array, nullable: true, x-omitempty: true, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/LocationID" }, description: "An order elsewhere, or with none, gets `coupon_not_valid`." }
      example: { active: false }
    Coupon:
      allOf:
        - $ref: "#/components/schemas/SavedCoupon"
        - properties: { code: { $ref: "#/components/schemas/CouponCode" } }
    SavedCoupon:
      type: object
      required: [code, percent_off, amount_off, skus, min_total, max_uses, max_uses_per_customer, starts_at, ends_at, active, uses]
      properties:
        code: { type: string, nullable: true, pattern: "^[A-Z0-9_-]{1,64}$", description: "Null in an event that is read with a key below `manage`." }
        percent_off: { type: integer, nullable: true, minimum: 1, maximum: 100 }
        amount_off: { $ref: "#/components/schemas/OptionalPositive" }
        skus: { $ref: "#/components/schemas/CouponSKUs" }
        min_total: { $ref: "#/components/schemas/OptionalAmount" }
        max_uses: { $ref: "#/components/schemas/OptionalPositive" }
        max_uses_per_customer: { $ref: "#/components/schemas/OptionalPositive" }
        starts_at: { $ref: "#/components/schemas/OptionalTime" }
        ends_at: { $ref: "#/components/schemas/OptionalTime" }
        active: { type: boolean }
        uses: { type: integer, format: int64, minimum: 0, description: "Orders that are cancelled, expired or refunded have given theirs back." }
        basis_points_off: { type: integer, nullable: true, minimum: 1, maximum: 10000, description: "Ten-thousandths of the lines it covers, rounded down." }
        products: { type: array, nullable: true, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Opaque" }, description: "It covers the items that this or `skus` names, and all if it has neither." }
        locations: { type: array, nullable: true, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/LocationID" }, description: "An order elsewhere, or with none, gets `coupon_not_valid`." }

    OrderID: { type: string, format: uuid }
    OrderStatus: { type: string, enum: [waiting, held, confirmed, cancelled, expired, refunded] }
    Payment: { type: string, enum: [points, external] }
    Quantities:
      description: Lines of one SKU are merged, and the limit on a quantity holds for their sum.
      type: array
      minItems: 1
      maxItems: 100
      items: { $ref: "#/components/schemas/Quantity" }
    Quantity:
      type: object
      additionalProperties: false
      required: [sku, quantity]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        quantity: { type: integer, minimum: 1, maximum: 1000000 }
    Part:
      type: object
      required: [sku, quantity]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        quantity: { type: integer, minimum: 1, maximum: 1000, description: For each unit of the item that uses it. }

    Parts: { type: array, nullable: true, minItems: 1, maxItems: 10, items: { $ref: "#/components/schemas/Part" } }

    Choices:
      description: They are tried in turn if the order's own lines are refused. All together have at most 100 lines.
      type: array
      nullable: true
      minItems: 1
      maxItems: 10
      items:
        type: object
        additionalProperties: false
        description: It has `lines`, `location` or both, in place of the order's own.
        properties:
          lines: { $ref: "#/components/schemas/Quantities" }
          location: { $ref: "#/components/schemas/OptionalLocation" }

    Claims:
      description: Limits of your own, each with another key. The order is refused if `max` orders already have one.
      type: array
      nullable: true
      minItems: 1
      maxItems: 5
      items:
        type: object
        additionalProperties: false
        required: [key]
        properties:
          key: { $ref: "#/components/schemas/Opaque" }
          max: { type: integer, format: int64, nullable: true, minimum: 1, maximum: 1000000000000, description: "The default is `1`." }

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
        wait_seconds: { type: integer, nullable: true, minimum: 1, maximum: 2592000, description: "How long it may wait. It needs `hold_seconds`. It is `cannot_wait` without at most 10 units in each choice, one `waitlist` for all its items, the same total and allowances in all its choices, and no claim with a `max` above 10." }
        coupon: { type: string, nullable: true, minLength: 1, description: "A coupon's code. Case and surrounding spaces do not count." }
        points: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000, description: "The most to take from the balance, on an `external` order." }
        payment_reference: { type: string, nullable: true, minLength: 1, maxLength: 128, description: Only without a hold. }
        otherwise: { $ref: "#/components/schemas/Choices" }
        claims: { $ref: "#/components/schemas/Claims" }
        replaces: { $ref: "#/components/schemas/Replacement" }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "It takes stock there, at that location's prices. An exchange restocks there." }
      example: { customer: ana, lines: [{ sku: runner-270, quantity: 1 }], payment: external, hold_seconds: 600 }
    Replacement:
      description: >
        What an exchange refunds, of an earlier order of the same customer's. The refund and the new order both happen,
        or neither. The new order cannot be held or wait. Unless it names a coupon, it keeps what the customer had saved.
      type: object
      nullable: true
      additionalProperties: false
      required: [order_id, lines]
      properties:
        order_id: { $ref: "#/components/schemas/OrderID" }
        lines: { $ref: "#/components/schemas/Quantities" }
        restock: { type: boolean, nullable: true, description: "The default is `true`." }
        reason: { $ref: "#/components/schemas/Reason" }
        expected_total: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000, description: "What the refund should return. Otherwise it gets `price_changed`." }
    OrderBatch:
      type: object
      additionalProperties: false
      required: [orders]
      properties:
        orders: { type: array, minItems: 1, maxItems: 1000, items: { $ref: "#/components/schemas/BatchedOrder" } }
    BatchedOrder:
      description: A NewOrder with its idempotency key, which is taken as it is, without unquoting. It cannot be an exchange.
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
        wait_seconds: { type: integer, nullable: true, minimum: 1, maximum: 2592000, description: "How long it may wait. It needs `hold_seconds`. It is `cannot_wait` without at most 10 units in each choice, one `waitlist` for all its items, the same total and allowances in all its choices, and no claim with a `max` above 10." }
        coupon: { type: string, nullable: true, minLength: 1, description: "A coupon's code. Case and surrounding spaces do not count." }
        points: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000, description: "The most to take from the balance, on an `external` order." }
        payment_reference: { type: string, nullable: true, minLength: 1, maxLength: 128, description: Only without a hold. }
        otherwise: { $ref: "#/components/schemas/Choices" }
        claims: { $ref: "#/components/schemas/Claims" }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "It takes stock there, at that location's prices. An exchange restocks there." }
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
            status: { type: integer, enum: [400, 403, 404, 409, 413, 422, 503] }
            problem: { $ref: "#/components/schemas/Problem" }
    Confirmation:
      type: object
      additionalProperties: false
      properties:
        payment_reference: { $ref: "#/components/schemas/OptionalOpaque" }
        late: { type: boolean, nullable: true, description: "Confirm an expired hold too, if what it held can be taken again. The default is `false`." }
        exclusive: { type: boolean, nullable: true, description: "Refuse an order that is confirmed under another `payment_reference`. The default is `true` if one is given." }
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
        if_status: { type: string, nullable: true, enum: [waiting, held, confirmed, cancelled, expired, refunded, null] }
        final: { type: boolean, nullable: true, description: "Cancel an expired hold too, so that no late confirmation can follow, and refuse a sale. The default is `false`." }
      example: { if_status: held }
    NewRefund:
      description: Give either `lines` or `total`. A total moves no stock, allowance or ranking, and never changes the status.
      type: object
      additionalProperties: false
      properties:
        lines: { type: array, nullable: true, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Quantity" } }
        total: { $ref: "#/components/schemas/OptionalPositive" }
        restock: { type: boolean, nullable: true, description: "The default is `true`." }
        reason: { $ref: "#/components/schemas/Reason" }
        expected_total: { type: integer, format: int64, nullable: true, minimum: 0, maximum: 1000000000000, description: "What the refund should return. Otherwise it gets `price_changed`." }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "Where it restocks, if not at its order's." }
      example: { lines: [{ sku: runner-270, quantity: 1 }], restock: false, reason: damaged }
    Order:
      description: The fields that are not required are missing only from the data of old events.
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
              discount: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: Its share of the order's. }
              uses: { $ref: "#/components/schemas/Parts" }
        total: { $ref: "#/components/schemas/Amount" }
        refunds: { type: array, items: { $ref: "#/components/schemas/Refund" } }
        reference: { $ref: "#/components/schemas/OptionalOpaque" }
        payment_reference: { $ref: "#/components/schemas/OptionalOpaque" }
        created_at: { $ref: "#/components/schemas/Time" }
        expires_at: { type: string, format: date-time, nullable: true, description: The end of the wait or of the hold. Null once the order is confirmed. }
        confirmed_at: { $ref: "#/components/schemas/OptionalTime" }
        business_date: { type: string, format: date, description: "The business day of confirmation, and until then that of placement." }
        place: { $ref: "#/components/schemas/Place" }
        ticket: { type: string, nullable: true, minLength: 1, description: "For `getTicket`, on an order placed with `wait_seconds`. Null in events." }
        coupon: { type: string, nullable: true, pattern: "^[A-Z0-9_-]{1,64}$" }
        subtotal: { $ref: "#/components/schemas/Amount" }
        discount: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: "`total` is `subtotal` less this." }
        points: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: The part of `total` that the balance paid. }
        due: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: The rest of `total`. }
        earned: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: Points earned at confirmation. }
        choice: { type: integer, nullable: true, minimum: 0, maximum: 10, description: "Which was taken, from 0 for the order's own lines. Null until an order that waits has its turn." }
        replaces: { type: string, format: uuid, nullable: true, description: The order that this one was exchanged for. }
        waitlist: { type: string, nullable: true, minLength: 1, description: "That of an order placed with `wait_seconds`." }
        entry: { $ref: "#/components/schemas/OwnEntry" }
        commitment: { $ref: "#/components/schemas/OwnCommitment" }
        location: { $ref: "#/components/schemas/OptionalLocation" }
      example:
        id: 01b8f6a2-7c00-7d4e-9b1a-3f5c2e8d4a61
        customer: ana
        status: held
        payment: external
        lines: [{ sku: runner-270, quantity: 1, unit_price: 18000, refunded: 0, discount: 0 }]
        total: 18000
        refunds: []
        reference: null
        payment_reference: null
        created_at: "2030-01-31T09:00:00.125Z"
        expires_at: "2030-01-31T09:10:00.125Z"
        confirmed_at: null
        business_date: "2030-01-31"
        place: null
        ticket: null
        coupon: null
        subtotal: 18000
        discount: 0
        points: 0
        due: 18000
        earned: 0
        replaces: null
    Place: { type: integer, format: int64, nullable: true, minimum: 1, description: Null unless the order is waiting and the sale has started. Null in events. }
    Ticket:
      type: object
      required: [status, place, waiting, sku, waitlist, entry, commitment, expires_at, retry_after]
      properties:
        status: { $ref: "#/components/schemas/OrderStatus" }
        place: { $ref: "#/components/schemas/Place" }
        waiting: { type: integer, format: int64, minimum: 0, description: Orders in the waitlist. }
        sku: { $ref: "#/components/schemas/Opaque" }
        expires_at: { $ref: "#/components/schemas/OptionalTime" }
        waitlist: { $ref: "#/components/schemas/Opaque" }
        entry: { $ref: "#/components/schemas/OwnEntry" }
        commitment: { $ref: "#/components/schemas/OwnCommitment" }
        retry_after: { type: integer, nullable: true, minimum: 1, maximum: 60, description: Seconds to let pass before asking again. Null once the order is neither waiting nor held. }
      example: { status: waiting, place: 212, waiting: 4800, sku: runner-270, waitlist: runner, entry: null, commitment: null, expires_at: "2030-01-31T10:00:00Z", retry_after: 5 }
    OwnEntry: { type: string, nullable: true, pattern: "^[0-9a-f]{32}$", description: "Its entry, if it joined before a draw closed. An erasure makes it null." }
    OwnCommitment: { type: string, nullable: true, pattern: "^[0-9a-f]{64}$", description: That of the draw which it entered. }
    WaitlistRow:
      type: object
      required: [name, waiting, turns]
      properties:
        name: { $ref: "#/components/schemas/Opaque" }
        waiting: { $ref: "#/components/schemas/Count" }
        turns: { $ref: "#/components/schemas/Count" }
    Waitlist:
      type: object
      required: [name, waiting, turns, draw]
      properties:
        name: { $ref: "#/components/schemas/Opaque" }
        waiting: { $ref: "#/components/schemas/Count" }
        turns: { $ref: "#/components/schemas/Count" }
        draw: { $ref: "#/components/schemas/Draw" }
    Draw:
      description: It closes when the first of the waitlist's items that has a `line_opens_at` goes on sale.
      type: object
      nullable: true
      required: [commitment, seed, entries]
      properties:
        commitment: { type: string, pattern: "^[0-9a-f]{64}$", description: The SHA-256 of the seed's bytes. }
        seed: { type: string, nullable: true, pattern: "^[0-9a-f]{64}$", description: Null until the draw has closed. }
        entries: { type: integer, format: int64, minimum: 0, description: "How many are in it, or were waiting at its close." }
    DrawnEntry:
      type: object
      required: [entry]
      properties:
        entry: { type: string, pattern: "^[0-9a-f]{32}$" }
    RefundedLines:
      description: Empty if a total was refunded.
      type: array
      maxItems: 100
      items:
        type: object
        required: [sku, quantity]
        properties:
          sku: { $ref: "#/components/schemas/Opaque" }
          quantity: { type: integer, minimum: 1, maximum: 1000000 }
    Refund:
      description: The fields that are not required are missing only from the data of old events.
      type: object
      required: [lines, amount, restock, reason, at]
      properties:
        lines: { $ref: "#/components/schemas/RefundedLines" }
        amount: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: "On an `external` order, the money that the shop owes: `total` less `points`. Otherwise `total`." }
        restock: { type: boolean }
        reason: { $ref: "#/components/schemas/Reason" }
        at: { $ref: "#/components/schemas/Time" }
        total: { $ref: "#/components/schemas/Amount" }
        points: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: The part of `total` that went back to the balance. }
        unearned: { type: integer, format: int64, minimum: 0, maximum: 1000000000000, description: Earned points that it took back. }
        replaced_by: { type: string, format: uuid, nullable: true, description: "The new order, if an exchange made the refund." }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "Where it was made: its order's, unless it named another." }
    ListedRefund:
      description: A Refund with its order.
      type: object
      required: [seq, date, order_id, customer, payment, lines, amount, restock, reason, at, total, points, unearned]
      properties:
        seq: { $ref: "#/components/schemas/Seq" }
        date: { $ref: "#/components/schemas/Date" }
        order_id: { $ref: "#/components/schemas/OrderID" }
        customer: { $ref: "#/components/schemas/Opaque" }
        payment: { $ref: "#/components/schemas/Payment" }
        lines: { $ref: "#/components/schemas/RefundedLines" }
        amount: { $ref: "#/components/schemas/Amount" }
        restock: { type: boolean }
        reason: { $ref: "#/components/schemas/Reason" }
        at: { $ref: "#/components/schemas/Time" }
        total: { $ref: "#/components/schemas/Amount" }
        points: { $ref: "#/components/schemas/Amount" }
        unearned: { $ref: "#/components/schemas/Amount" }
        replaced_by: { type: string, format: uuid, nullable: true, description: "The new order, if an exchange made the refund." }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "Where it was made: its order's, unless it named another." }
        order_location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: Where reports and the filter count it. }

    Rank:
      type: object
      required: [rank, sku, name, units]
      properties:
        rank: { type: integer, minimum: 1 }
        sku: { $ref: "#/components/schemas/Opaque" }
        name: { $ref: "#/components/schemas/Name" }
        units: { type: integer, format: int64, minimum: 1 }
        product: { type: string, description: "Only with `by=product`. `sku` and `name` are then those of its best seller." }
    Ranking:
      type: object
      required: [from, to, data]
      properties:
        from: { $ref: "#/components/schemas/Date" }
        to: { $ref: "#/components/schemas/Date" }
        data: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Rank" } }
        next: { $ref: "#/components/schemas/Next" }
      example: { from: "2030-01-25", to: "2030-01-31", data: [{ rank: 1, sku: latte, name: Latte, units: 412 }] }
    Sales:
      description: With `group_by=sku` a row has `sku`, `units` and `units_refunded`, and otherwise all the other fields.
      type: object
      required: [date, total, refunded]
      properties:
        sku: { type: string, nullable: true, description: Null for the refunds of a total. }
        units: { $ref: "#/components/schemas/Count" }
        units_refunded: { $ref: "#/components/schemas/Count" }
        date: { $ref: "#/components/schemas/Date" }
        payment: { $ref: "#/components/schemas/Payment" }
        orders: { type: integer, format: int64, minimum: 0, description: Orders confirmed on that day. }
        total: { type: integer, format: int64, minimum: 0, description: "Their totals, before any refund." }
        refunded: { type: integer, format: int64, minimum: 0, description: "Refunded on that day, for orders of any day." }
        points: { type: integer, format: int64, minimum: 0, description: The part of `total` that was points. }
        points_refunded: { type: integer, format: int64, minimum: 0, description: The part of `refunded` that was points. }
        location: { $ref: "#/components/schemas/OptionalLocation" }
      example: { date: "2030-01-31", payment: points, orders: 96, total: 432000, refunded: 4500, points: 432000, points_refunded: 4500 }

    EventType:
      type: string
      enum:
        [order.held, order.extended, order.confirmed, order.cancelled, order.expired, order.refunded, item.saved,
         stock.adjusted, points.adjusted, day.closed, order.waiting, order.left, order.closed, order.referenced, item.deleted,
         coupon.saved, customer.erased, day.refilled, location.saved, item.overridden]
    Actor: { type: string, nullable: true, minLength: 1, description: "The id of the key that caused it, `admin` for TILL_ADMIN_KEY, or null for the clock, old events and orphans." }
    Event:
      type: object
      required: [seq, type, at, actor, data]
      properties:
        seq: { $ref: "#/components/schemas/Seq" }
        type: { $ref: "#/components/schemas/EventType" }
        at: { $ref: "#/components/schemas/Time" }
        actor: { $ref: "#/components/schemas/Actor" }
        data: { description: It depends on the type. }
      allOf:
        - $ref: "#/components/schemas/EventData"
      example:
        seq: 121
        type: points.adjusted
        at: "2030-01-31T09:00:00.125Z"
        actor: admin
        data: { customer: ana, amount: 10000, points: 12500, points_owed: 0, reason: top-up }
    EventData:
      description: Which data goes with which type. An order or an item is as it was after the change.
      oneOf:
        - $ref: "#/components/schemas/OrderEvent"
        - $ref: "#/components/schemas/ItemEvent"
        - $ref: "#/components/schemas/StockEvent"
        - $ref: "#/components/schemas/PointsEvent"
        - $ref: "#/components/schemas/DayEvent"
        - $ref: "#/components/schemas/DeletionEvent"
        - $ref: "#/components/schemas/CouponEvent"
        - $ref: "#/components/schemas/ErasureEvent"
        - $ref: "#/components/schemas/RefillEvent"
        - $ref: "#/components/schemas/LocationEvent"
        - $ref: "#/components/schemas/OverrideEvent"
    OrderEvent:
      required: [type, data]
      properties:
        type:
          type: string
          enum: [order.held, order.extended, order.confirmed, order.cancelled, order.expired, order.refunded, order.waiting, order.left, order.closed, order.referenced]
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
    DeletionEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [item.deleted] }
        data: { $ref: "#/components/schemas/ItemDeleted" }
    CouponEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [coupon.saved] }
        data: { $ref: "#/components/schemas/SavedCoupon" }
    ErasureEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [customer.erased] }
        data: { $ref: "#/components/schemas/CustomerErased" }
    RefillEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [day.refilled] }
        data: { $ref: "#/components/schemas/DayRefilled" }
    LocationEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [location.saved] }
        data: { $ref: "#/components/schemas/Location" }
    OverrideEvent:
      required: [type, data]
      properties:
        type: { type: string, enum: [item.overridden] }
        data: { $ref: "#/components/schemas/ItemOverridden" }
    DayRefilled:
      description: The refill of the locations' stocks that began when the day closed has ended.
      type: object
      required: [date]
      properties:
        date: { $ref: "#/components/schemas/Date" }
    ItemOverridden:
      type: object
      required: [sku, location, price, active, restock_to]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        location: { $ref: "#/components/schemas/LocationID" }
        price: { $ref: "#/components/schemas/OptionalAmount" }
        active: { type: boolean, nullable: true, description: An item that is inactive is so everywhere. }
        restock_to: { $ref: "#/components/schemas/OptionalAmount" }
    ItemDeleted:
      type: object
      required: [sku, delta]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        delta: { type: integer, format: int64, maximum: 0, description: It takes away all that was available. }
    CustomerErased:
      type: object
      required: [alias, first_seq]
      properties:
        alias: { $ref: "#/components/schemas/Opaque" }
        first_seq: { type: integer, format: int64, minimum: 1, description: "The first event that named them, by which a consumer finds its own copy." }
    StockAdjusted:
      description: An adjustment, or a refill at day close, whose reason is `restock`.
      type: object
      required: [sku, delta, available, reason]
      properties:
        sku: { $ref: "#/components/schemas/Opaque" }
        delta: { type: integer, format: int64 }
        available: { $ref: "#/components/schemas/Count" }
        reason: { $ref: "#/components/schemas/Reason" }
        location: { $ref: "#/components/schemas/OptionalLocation" }
    PointsAdjusted:
      description: A top-up or a deduction. Orders and refunds move points without one.
      type: object
      required: [customer, amount, points, reason]
      properties:
        customer: { $ref: "#/components/schemas/Opaque" }
        amount: { $ref: "#/components/schemas/Change" }
        points: { $ref: "#/components/schemas/Count" }
        points_owed: { $ref: "#/components/schemas/PointsOwed" }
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
    WebhookBatch:
      description: >
        The most events in one request, whose body is then `{"data": [events]}`. With null, the body is one event.
      type: integer
      nullable: true
      minimum: 2
      maximum: 1000
    NewWebhook:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: { type: string, maxLength: 2048, description: "An http or https URL. It must be public, unless TILL_WEBHOOKS_ALLOW_PRIVATE is true." }
        types: { $ref: "#/components/schemas/WebhookTypes" }
        batch: { $ref: "#/components/schemas/WebhookBatch" }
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
      required: [id, url, types, batch, status, reason, position, lag, failures, next_attempt_at, last_response, created_at, created_by]
      properties:
        id: { type: string, format: uuid }
        url: { type: string }
        types: { $ref: "#/components/schemas/WebhookTypes" }
        batch: { $ref: "#/components/schemas/WebhookBatch" }
        status: { type: string, enum: [active, paused, disabled], description: An answer of 410 disables a webhook. }
        reason: { type: string, nullable: true, description: "Why till has paused it by itself, in words." }
        created_by: { $ref: "#/components/schemas/Creator" }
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
            seq: { type: integer, format: int64, minimum: 1, description: "The event, or the last of the batch." }
            status: { type: integer, nullable: true, description: Null if no answer came. }
            error: { type: string, nullable: true, description: Null on success. }
        created_at: { $ref: "#/components/schemas/Time" }
        secret: { type: string, pattern: "^whsec_", description: Only in the answers that create and rotate it. }
    Scope:
      type: string
      enum: [browse, read, sell, points, manage]
      description: >
        `browse` is active items and the ranking, and is safe in a page. `sell` is `read` and the order routes.
        `points` is `sell` and adjusting points. `manage` is all of one shop.
    ServiceScope:
      type: string
      enum: [admin, metrics]
      description: "`metrics` is `/metrics` and `/v1/status`."
    Creator: { type: string, nullable: true, minLength: 1, description: "The id of the key that made it, `admin` for TILL_ADMIN_KEY, or null if that is not known." }
    KeyStatus: { type: string, enum: [active, suspended], description: A key is suspended when one that it was made with is revoked. }
    Key:
      type: object
      required: [id, scope, name, status, created_at, created_by]
      properties:
        id: { type: string, format: uuid }
        scope: { $ref: "#/components/schemas/Scope" }
        name: { $ref: "#/components/schemas/OptionalOpaque" }
        created_at: { $ref: "#/components/schemas/Time" }
        status: { $ref: "#/components/schemas/KeyStatus" }
        created_by: { $ref: "#/components/schemas/Creator" }
        secret: { type: string, description: Only in the answer that creates the key. }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "The only location that it may act for." }
    ServiceKey:
      type: object
      required: [id, scope, name, status, created_at, created_by]
      properties:
        id: { type: string, format: uuid }
        scope: { $ref: "#/components/schemas/ServiceScope" }
        name: { $ref: "#/components/schemas/OptionalOpaque" }
        location: { type: string, nullable: true, description: Always null. }
        created_at: { $ref: "#/components/schemas/Time" }
        status: { $ref: "#/components/schemas/KeyStatus" }
        created_by: { $ref: "#/components/schemas/Creator" }
        secret: { type: string, description: Only in the answer that creates the key. }
    OwnKey:
      type: object
      required: [id, scope, name, status, created_at, created_by, shop]
      properties:
        id: { type: string, description: "A UUID, or `admin` for TILL_ADMIN_KEY." }
        scope: { type: string, enum: [browse, read, sell, points, manage, metrics, admin] }
        name: { $ref: "#/components/schemas/OptionalOpaque" }
        created_at: { $ref: "#/components/schemas/OptionalTime" }
        status: { $ref: "#/components/schemas/KeyStatus" }
        created_by: { $ref: "#/components/schemas/Creator" }
        shop: { type: string, nullable: true, description: Null for a key of the whole service. }
        location: { type: string, nullable: true, pattern: "^[a-z0-9][a-z0-9_-]{0,62}$", description: "The only location that it may act for." }

    Status:
      type: object
      required: [redis_up, postgres_up, shops]
      properties:
        redis_up: { type: boolean }
        postgres_up: { type: boolean }
        redis_fsync_gap:
          type: string
          nullable: true
          description: A setting, such as `appendfsync everysec`, with which async shops can lose confirmed orders. With `appendonly no` they wait for the ledger instead. Null if the server sees none.
        shops:
          type: array
          items:
            type: object
            required: [id, durability, selling, reason, decided_by, halted, epoch, outbox_lag, outbox_cap, outbox_age_seconds, orphans, waiting, turns, webhook_lag]
            properties:
              id: { $ref: "#/components/schemas/ShopID" }
              durability: { $ref: "#/components/schemas/Durability" }
              selling: { $ref: "#/components/schemas/Selling" }
              reason: { $ref: "#/components/schemas/SellingReason" }
              decided_by: { type: string, enum: [redis, ledger, none] }
              halted: { type: boolean }
              epoch: { $ref: "#/components/schemas/Count" }
              outbox_lag: { $ref: "#/components/schemas/Count" }
              outbox_cap: { type: integer, format: int64, minimum: 1, description: The lag at which this server refuses orders. }
              outbox_age_seconds: { type: number, minimum: 0 }
              orphans: { $ref: "#/components/schemas/Count" }
              waiting: { type: integer, format: int64, nullable: true, minimum: 0, description: Orders in all its waitlists. Null while Postgres is down. }
              turns: { type: integer, format: int64, nullable: true, minimum: 0, description: Turns given so far. Null while Postgres is down. }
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
      description: Each of these needs an admin's key.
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
      required: [epoch, durability, seq, type, at, actor, data]
      properties:
        epoch: { $ref: "#/components/schemas/Count" }
        durability: { $ref: "#/components/schemas/Durability" }
        seq: { $ref: "#/components/schemas/Seq" }
        type: { $ref: "#/components/schemas/EventType" }
        at: { $ref: "#/components/schemas/Time" }
        actor: { $ref: "#/components/schemas/Actor" }
        data: { description: It depends on the type. }
      allOf:
        - $ref: "#/components/schemas/EventData"
