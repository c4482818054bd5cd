package server

import (
	"crypto/rand"
	"slices"
	"strconv"

	"github.com/valyala/fasthttp"
)

const requestIDHeader = "X-Request-Id"

// processID keeps apart the ids that different servers make.
var processID = rand.Text()[:8] + "-"

// appendRequestID appends the caller's id for a request if that is fit for a header and a log, and
// otherwise one that follows from the connection.
func appendRequestID(b []byte, http *fasthttp.RequestCtx) []byte {
	sent := http.Request.Header.Peek(requestIDHeader)
	if len(sent) > 0 && len(sent) <= maxOpaque && !slices.ContainsFunc(sent, func(c byte) bool { return c <= ' ' || c > '~' }) {
		return append(b, sent...)
	}
	return strconv.AppendUint(append(b, processID...), http.ID(), 16)
}

func requestID(http *fasthttp.RequestCtx) string { return string(appendRequestID(nil, http)) }

var requestIDName = []byte(requestIDHeader)

func setRequestID(http *fasthttp.RequestCtx) {
	var buffer [32]byte
	http.Response.Header.SetCanonical(requestIDName, appendRequestID(buffer[:0], http))
}

// identified sets the id last, since a handler may start its answer over.
func identified(handle fasthttp.RequestHandler) fasthttp.RequestHandler {
	return func(http *fasthttp.RequestCtx) {
		handle(http)
		setRequestID(http)
	}
}

func (c *call) requestID() string { return requestID(c.http) }
