package server

import (
	"github.com/fasthttp/router"
	"github.com/valyala/fasthttp"
)

// isForPages reports whether a page of any origin may call the route.
func (r route) isForPages() bool {
	return r.scope == browse || r.scope == anyKey || r.path == ticketRoute
}

// allowAnyOrigin lets pages read an answer, unless the call has a key that must never be in one.
func (c *call) allowAnyOrigin() {
	if c.key != nil && !c.isBrowsing() {
		return
	}
	c.http.Response.Header.Set("Access-Control-Allow-Origin", "*")
	if c.http.Request.Header.Peek("Origin") != nil {
		c.http.Response.Header.Set("Access-Control-Expose-Headers", "Retry-After, Till-Stale, "+requestIDHeader)
	}
}

// answeringPreflights puts the browser's own question before the router, which has no OPTIONS.
func answeringPreflights(handle fasthttp.RequestHandler) fasthttp.RequestHandler {
	forPages := router.New()
	for _, each := range routes() {
		if each.isForPages() {
			forPages.Handle(each.method, each.path, answerPreflight)
		}
	}
	return func(http *fasthttp.RequestCtx) {
		if http.IsOptions() {
			method := string(http.Request.Header.Peek("Access-Control-Request-Method"))
			if answer, _ := forPages.Lookup(method, string(http.URI().PathOriginal()), nil); answer != nil {
				answer(http)
				return
			}
		}
		handle(http)
	}
}

func answerPreflight(http *fasthttp.RequestCtx) {
	header := &http.Response.Header
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Access-Control-Allow-Methods", fasthttp.MethodGet)
	header.Set("Access-Control-Allow-Headers", "Authorization, "+requestIDHeader)
	header.Set("Access-Control-Max-Age", "86400")
	http.SetStatusCode(fasthttp.StatusNoContent)
}
