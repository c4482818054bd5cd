package server

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"till/ledger/trail"

	"github.com/fasthttp/router"
	"github.com/valyala/fasthttp"
)

// A route is one operation. Any query parameter that it does not list is refused.
type route struct {
	method, path string
	scope        scope
	query        string
	handle       func(*Server, *call) error
}

// answersHead leaves out the lists and the metrics, whose whole cost would go into a body that is not sent.
func (r route) answersHead() bool {
	return r.method == "GET" && (r.query == "" || r.query == "location") && r.path != "/metrics"
}

func (r route) waits() bool { return slices.Contains(strings.Fields(r.query), "wait") }

const (
	inShop = "/v1/shops/{shop}"
	paged  = "cursor limit"
)

func routes() []route {
	return []route{
		{"GET", "/healthz", public, "", (*Server).getHealth},
		{"GET", "/readyz", public, "", (*Server).getReadiness},
		{"GET", "/openapi.yaml", public, "", (*Server).getOpenAPI},
		{"GET", "/console", public, "", (*Server).getConsole},
		{"GET", "/console/{file}", public, "", (*Server).getConsole},
		{"GET", "/metrics", metrics, "", (*Server).getMetrics},
		{"GET", "/v1/status", status, "", (*Server).getStatus},
		{"GET", ticketRoute, public, "", (*Server).getTicket},

		{"GET", "/v1/key", anyKey, "", (*Server).getOwnKey},
		{"POST", "/v1/keys", admin, "", (*Server).createKey},
		{"GET", "/v1/keys", admin, paged, (*Server).listKeys},
		{"DELETE", "/v1/keys/{id}", admin, "keep", (*Server).deleteKey},
		{"POST", "/v1/keys/{id}/resume", admin, "", (*Server).resumeKey},

		{"GET", "/v1/trail", admin, paged, (*Server).listTrail},

		{"GET", "/v1/shops", read, paged, (*Server).listShops},
		{"PUT", inShop, manage, "", (*Server).createShop},
		{"PATCH", inShop, manage, "", (*Server).changeShop},
		{"GET", inShop, read, "", (*Server).getShop},
		{"DELETE", inShop, admin, "confirm", (*Server).deleteShop},

		{"GET", inShop + "/items", browse, paged + " product q waitlist location", (*Server).listItems},
		{"POST", inShop + itemsRoute, manage, "", (*Server).createItems},
		{"GET", inShop + "/items/{sku}", browse, "location", (*Server).getItem},
		{"PUT", inShop + "/items/{sku}", manage, "", (*Server).saveItem},
		{"PATCH", inShop + "/items/{sku}", manage, "", (*Server).patchItem},
		{"DELETE", inShop + "/items/{sku}", manage, "", (*Server).deleteItem},
		{"POST", inShop + "/items/{sku}/stock", manage, "", (*Server).adjustStock},
		{"GET", inShop + "/items/{sku}/adjustments", read, paged + " location", (*Server).listAdjustments},
		{"GET", inShop + "/items/{sku}/locations", read, paged, (*Server).listItemLocations},
		{"PUT", inShop + "/items/{sku}/locations/{id}", manage, "", (*Server).overrideItem},
		{"GET", inShop + "/deleted-items", read, paged, (*Server).listDeletedItems},

		{"GET", inShop + "/locations", read, paged, (*Server).listLocations},
		{"GET", inShop + "/locations/{id}", read, "", (*Server).getLocation},
		{"PUT", inShop + "/locations/{id}", manage, "", (*Server).saveLocation},

		{"GET", inShop + "/waitlists", read, paged, (*Server).listWaitlists},
		{"GET", inShop + "/waitlists/{name}", browse, "commitment", (*Server).getWaitlist},
		{"GET", inShop + "/waitlists/{name}/entries", browse, paged + " commitment", (*Server).listEntries},

		{"GET", inShop + "/coupons", manage, paged, (*Server).listCoupons},
		{"GET", inShop + "/coupons/{code}", manage, "", (*Server).getCoupon},
		{"PUT", inShop + "/coupons/{code}", manage, "", (*Server).saveCoupon},
		{"PATCH", inShop + "/coupons/{code}", manage, "", (*Server).patchCoupon},

		{"GET", inShop + "/customers/{customer}", read, "", (*Server).getCustomer},
		{"DELETE", inShop + "/customers/{customer}", manage, "forfeit expect", (*Server).eraseCustomer},
		{"GET", inShop + "/customers/{customer}/statement", read, paged, (*Server).getStatement},
		{"POST", inShop + "/customers/{customer}/points", points, "", (*Server).adjustPoints},

		{"POST", inShop + "/orders", sell, "", (*Server).placeOrder},
		{"POST", inShop + batchRoute, sell, "", (*Server).placeOrders},
		{"GET", inShop + "/orders", read, paged + " customer reference payment_reference idempotency_key status from to waitlist location sku", (*Server).listOrders},
		{"GET", inShop + "/orders/{id}", read, "", (*Server).getOrder},
		{"GET", inShop + "/orders/{id}/events", read, paged, (*Server).listOrderEvents},
		{"POST", inShop + "/orders/{id}/confirm", sell, "", (*Server).confirmOrder},
		{"POST", inShop + "/orders/{id}/extend", sell, "", (*Server).extendOrder},
		{"POST", inShop + "/orders/{id}/cancel", sell, "", (*Server).cancelOrder},
		{"POST", inShop + "/orders/{id}/refunds", sell, "", (*Server).refundOrder},
		{"GET", inShop + "/refunds", read, paged + " from to location sku", (*Server).listRefunds},

		{"GET", inShop + "/ranking", browse, paged + " period from to location by", (*Server).getRanking},
		{"GET", inShop + "/sales", read, paged + " from to location group_by", (*Server).listSales},
		{"GET", inShop + "/events", read, "after limit wait history", (*Server).listEvents},

		{"POST", inShop + "/webhooks", manage, "", onWebhooks((*Server).createWebhook)},
		{"GET", inShop + "/webhooks", manage, paged, onWebhooks((*Server).listWebhooks)},
		{"GET", inShop + "/webhooks/{id}", manage, "", onWebhooks((*Server).getWebhook)},
		{"DELETE", inShop + "/webhooks/{id}", manage, "", onWebhooks((*Server).deleteWebhook)},
		{"POST", inShop + "/webhooks/{id}/pause", manage, "", onWebhooks((*Server).pauseWebhook)},
		{"POST", inShop + "/webhooks/{id}/resume", manage, "", onWebhooks((*Server).resumeWebhook)},
		{"POST", inShop + "/webhooks/{id}/rotate", manage, "", onWebhooks((*Server).rotateWebhook)},
		{"POST", inShop + "/keys", manage, "", (*Server).createKey},
		{"GET", inShop + "/keys", manage, paged, (*Server).listKeys},
		{"DELETE", inShop + "/keys/{id}", manage, "keep", (*Server).deleteKey},
		{"POST", inShop + "/keys/{id}/resume", manage, "", (*Server).resumeKey},

		{"POST", inShop + "/audit", manage, "", (*Server).auditShop},
		{"POST", inShop + "/rebuild", manage, "", (*Server).rebuildShop},
		{"GET", inShop + "/orphans", manage, paged, (*Server).listOrphans},
		{"GET", inShop + "/trail", manage, paged, (*Server).listTrail},
	}
}

var errNoRoute = newProblem(fasthttp.StatusNotFound, "not_found", "there is no such route")

func (s *Server) router() fasthttp.RequestHandler {
	r := router.New()
	r.RedirectTrailingSlash, r.RedirectFixedPath, r.HandleOPTIONS = false, false, false
	r.NotFound = s.measured(unrouted, answerUnrouted)
	r.MethodNotAllowed = s.measured(unrouted, refuseMethod)
	r.PanicHandler = func(ctx *fasthttp.RequestCtx, cause any) {
		ctx.Response.Reset()
		s.measured(unrouted, s.panicked(cause, requestID(ctx)).write)(ctx)
	}
	for _, each := range routes() {
		handle := s.measured(each.method+" "+each.path, s.handler(each))
		r.Handle(each.method, each.path, handle)
		if each.answersHead() {
			r.HEAD(each.path, handle)
		}
	}
	return answeringPreflights(r.Handler)
}

func (s *Server) panicked(cause any, requestID string) *problem {
	s.Log.Error("a request panicked", "request_id", requestID, "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
	return unavailable("the server failed on this request")
}

func refuseMethod(ctx *fasthttp.RequestCtx) {
	// The router lists OPTIONS even when told not to answer it.
	listed := strings.Split(string(ctx.Response.Header.Peek("Allow")), ", ")
	ctx.Response.Header.Set("Allow", strings.Join(slices.DeleteFunc(listed, func(m string) bool { return m == "OPTIONS" }), ", "))
	newProblem(fasthttp.StatusMethodNotAllowed, "method_not_allowed", "the Allow header lists this route's methods").write(ctx)
}

func (s *Server) handler(r route) fasthttp.RequestHandler {
	parameters := strings.Fields(r.query)
	needsShop := strings.HasPrefix(r.path, inShop) && (r.path != inShop || r.method != "PUT")
	needsBooks := strings.HasPrefix(r.path, "/v1/") && r.path != "/v1/status" && r.path != "/v1/key"
	waits, forPages, forBranches, handle := r.waits(), r.isForPages(), r.isForBranches(), s.yielding(r)
	mayLeaveTrail := r.method != "GET" && (r.scope == manage || r.scope == admin)
	serve := func(c *call) (err error) {
		if err := s.authorize(c, r.scope); err != nil {
			return err
		}
		if c.branch() != "" && !forBranches {
			return errNotForBranches
		}
		if needsBooks && !s.open.Load() {
			return errNotOpen
		}
		if r.scope != public {
			c.allowQuery(parameters)
		}
		if mayLeaveTrail {
			c.ctx = trail.From(c.ctx, c.origin())
		}
		if needsShop {
			err = s.findShop(c)
		}
		if err != nil || !c.ok() {
			return err
		}
		if err := handle(s, c); err != nil || !waits {
			return err
		}
		return s.authorize(c, r.scope) // The key may have been revoked meanwhile.
	}
	return func(http *fasthttp.RequestCtx) {
		c := newCall(http)
		if err := serve(c); !c.ok() {
			c.invalid.write(http)
		} else if err != nil {
			s.problemFor(err, r, c.requestID).write(http)
		} else if http.IsGet() && r.scope != public && !s.unsent.Hold(http) { // Public answers are small, or the program's own bytes.
			errSlowReaders.write(http)
		}
		if forPages {
			c.allowAnyOrigin()
		}
	}
}

func (s *Server) findShop(c *call) (err error) {
	if id := c.shopID(); c.ok() {
		if c.shop, err = s.Engine.Shop(c.ctx, id); err == nil && c.hasOutlivedItsShop() {
			return errUnauthorized
		}
	}
	return err
}
