package server

import (
	"fmt"
	"strconv"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/shop"
	"till/shop/plan"
)

const itemsRoute = "/items"

// createItems spares an import the cost of a request for each item. It only creates, so a repeat undoes no edit.
func (s *Server) createItems(c *call) error {
	if c.shop.Busy() {
		return errBusy
	}
	var body struct {
		Items []struct {
			itemBody
			SKU string `json:"sku"`
		} `json:"items"`
	}
	c.decode(&body)
	c.require(len(body.Items) >= 1 && len(body.Items) <= maxBatchLength, "items", "must have 1 to 1000 items")
	var requests []plan.Request
	for i := 0; i < len(body.Items) && c.ok(); i++ {
		var alone call
		sku := alone.opaque("sku", body.Items[i].SKU)
		save := &plan.SaveItem{SKU: sku, Definition: body.Items[i].check(&alone, sku), OnlyCreate: true}
		if cause := save.Definition.Flaw(); cause != "" && alone.ok() {
			alone.invalid = problemOf(&shop.Refusal{Code: shop.InvalidRequest, Cause: cause})
		}
		if place := fmt.Sprintf("items[%d].", i); !alone.ok() {
			alone.invalid.Field, alone.invalid.Detail = place+alone.invalid.Field, place+alone.invalid.Detail
			return alone.invalid
		}
		requests = append(requests, plan.Request{Command: save, Actor: c.actor()})
	}
	if !c.ok() {
		return c.invalid
	}
	answers, err := c.shop.DoAll(c.ctx, requests)
	if err != nil {
		return err
	}
	s.items.forget(c.shop)
	c.http.SetContentType(contentTypeJSON)
	c.http.SetBody(s.appendCreations(c, answers))
	return nil
}

func (s *Server) appendCreations(c *call, answers []engine.Answer) []byte {
	b := []byte(`{"data":[`)
	for i := range answers {
		if i > 0 {
			b = append(b, ',')
		}
		if err := answers[i].Err; err != nil {
			b = appendProblem(b, s.problemFor(err, route{method: fasthttp.MethodPost, path: inShop + itemsRoute}, c.requestID))
		} else {
			b = append(strconv.AppendInt(append(b, `{"status":`...), fasthttp.StatusCreated, 10), '}')
		}
	}
	return append(b, "]}"...)
}
