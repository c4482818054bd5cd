package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"till/internal/service/tilltest"
)

func TestKeyedRoutesNeedOneGoodKey(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	requests := s.keyedRequests()
	s.wantUnchanged(func() {
		for _, r := range requests {
			for _, keys := range [][]string{nil, {""}, {`""`}, {"a", "b"}, {"a\tb"}, {"\xff"}, {strings.Repeat("k", 129)}} {
				sent := s.call(tilltest.Request{Method: "POST", Path: r.path, Body: r.body, Header: http.Header{"Idempotency-Key": keys}})
				check(t, sent, 400, invalidField("Idempotency-Key"))
			}
		}
	})
	s.postAs(strings.Repeat("k", 128), requests[0].path, requests[0].body).Want(201)
}

func TestWrongKeyLearnsNothing(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for _, authorization := range [][]string{
		nil, {"Bearer"}, {"Bearer wrong"}, {"Bearer " + tilltest.AdminKey + "x"}, {tilltest.AdminKey}, {"Basic " + tilltest.AdminKey},
	} {
		for _, shop := range []*store{s, s.unopened("missing")} {
			header := http.Header{"Authorization": authorization}
			check(t, shop.call(tilltest.Request{Method: "GET", Header: header}), 401, refusal("unauthorized"))
			check(t, shop.call(tilltest.Request{Method: "POST", Path: "/orders?x=1", Body: "{", Header: header}), 401, refusal("unauthorized"))
		}
	}
	s.call(tilltest.Request{Method: "GET", Header: http.Header{"Authorization": {"bearer " + tilltest.AdminKey}}}).Want(200)
}

func TestEveryRouteOfAnUnknownShopSaysSo(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	missing := s.unopened("missing")
	for _, route := range s.bodyRoutes()[1:] { // The first would create it.
		check(t, missing.call(tilltest.Request{Method: route.method, Path: route.path, Key: "k", Body: route.good}), 404, refusal("shop_not_found"))
	}
	for _, path := range []string{"", "/items", "/items/tea", "/customers/ana", "/orders", "/orders/" + noSuchOrder, "/ranking", "/sales", "/events", "/orphans"} {
		check(t, missing.get(path), 404, refusal("shop_not_found"))
	}
}

func TestUnknownRouteOrMethodIsAProblem(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for _, path := range []string{"/", "/item", "/Items", "/items/", "/items/a/b", "//items", "/customers", "/orders/" + noSuchOrder + "/pay"} {
		check(t, s.get(path), 404, refusal("not_found"))
	}
	for _, method := range []string{"POST", "OPTIONS"} {
		refused := s.send(method, "/items/tea", "").Want(405, refusal("method_not_allowed"))
		wantSame(t, "Allow", refused.Header.Get("Allow"), "DELETE, GET, HEAD, PATCH, PUT")
	}
}

func TestBodyIsJSONWhateverItsContentType(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for i, kind := range []string{"application/json; charset=latin1", "text/plain", "application/x-www-form-urlencoded", "multipart/form-data; boundary=x"} {
		s.call(tilltest.Request{
			Method: "POST", Path: "/customers/ana/points", Key: kind, Body: `{"amount": 1}`, Header: http.Header{"Content-Type": {kind}},
		}).Want(200, fmt.Sprintf(`{"points": %d}`, i+1))
	}
}

func TestRequestAtItsLimitsIsTaken(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		sku, customer := strings.Repeat("s", 128), strings.Repeat("c", 128)
		s.item(sku, `{"name": "`+strings.Repeat("n", 256)+`", "price": 1000000, "initial_stock": 1000000}`)
		s.post("/customers/"+customer+"/points", `{"amount": 1000000000000, "reason": "`+strings.Repeat("r", 512)+`"}`).Want(200)

		parts := []cartPart{inPoints, heldFor(86_400), {"expected_total": 1_000_000_000_000}}
		for range 100 {
			parts = append(parts, line(sku, 10_000))
		}
		body := cart(customer, parts...)
		s.post("/orders", body+strings.Repeat(" ", 64<<10-len(body))).Want(201, `{"lines": [{"quantity": 1000000}]}`)
		s.wantPoints(customer, 0)
	})
}

// These are requests that net/http would not send.
func TestBrokenHTTPGetsAProblem(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	head := func(method, path string) string {
		return method + " " + s.path(path) + " HTTP/1.1\r\nHost: till\r\nIdempotency-Key: k\r\nAuthorization: Bearer " + tilltest.AdminKey + "\r\n"
	}
	order := head("POST", "/orders")
	for _, c := range []struct {
		request, want string
	}{
		{"hello\r\n\r\n", `400 invalid_request`},
		{head("GET", "/items/100%") + "\r\n", `400 invalid_request`},
		{head("GET", "/items/%zz") + "\r\n", `400 invalid_request`},
		{order + "Content-Length: -1\r\n\r\n", `400 invalid_request`},
		{order + "Transfer-Encoding: chunked\r\n\r\nxyz\r\n", `400 invalid_request`},
		{order + "Content-Length: 1000000000000\r\n\r\n", `413 too_large`},
		{order + "Content-Length: 65537\r\nExpect: 100-continue\r\n\r\n", `413 too_large`},
		{order + "Transfer-Encoding: chunked\r\n\r\n10001\r\n", `413 too_large`},
		{order + "Cookie: " + strings.Repeat("c", 8<<10) + "\r\n\r\n", `431 too_large`},
	} {
		wantSame(t, fmt.Sprintf("answer to %.200q", c.request), s.sendBytes(c.request), c.want)
	}
	wantSame(t, "last event", s.committed(), 0)
}

// sendBytes returns the status and the code of the answer.
func (s *store) sendBytes(request string) string {
	s.t.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(s.servers[0].URL(), "http://"))
	tilltest.Must(s.t, err)
	defer connection.Close()
	tilltest.Must(s.t, connection.SetDeadline(time.Now().Add(tilltest.Patience)))
	_, err = io.WriteString(connection, request)
	tilltest.Must(s.t, err)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	tilltest.Must(s.t, err)
	defer response.Body.Close()
	var problem struct {
		Code string `json:"code"`
	}
	tilltest.Must(s.t, json.UnmarshalRead(response.Body, &problem))
	return fmt.Sprint(response.StatusCode, " ", problem.Code)
}
