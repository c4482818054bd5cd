package server

import "till/shop/plan"

// maybeKeyed is keyed, for a route whose key is optional.
func (c *call) maybeKeyed(command plan.KeyedCommand) plan.Request {
	if len(c.http.Request.Header.PeekAll("Idempotency-Key")) == 0 || !c.ok() {
		return plan.Request{Command: command}
	}
	return c.keyed(command)
}

// onlyCreates reports whether a PUT must not replace anything.
func (c *call) onlyCreates() bool {
	const header = "If-None-Match"
	sent := string(c.http.Request.Header.Peek(header))
	c.require(sent == "" || sent == "*", header, "must be *")
	return sent != ""
}
