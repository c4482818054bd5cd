package kafka

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"till/client"
)

const (
	maxMessageBytes = 64 << 10
	maxNameBytes    = 128
)

// A message is a command as it is written to the commands topic. Data is the body of the
// command's route, which till checks.
type message struct {
	Type           string         `json:"type"`
	IdempotencyKey string         `json:"idempotency_key"`
	OrderID        string         `json:"order_id"`
	SKU            string         `json:"sku"`
	Customer       string         `json:"customer"`
	Data           jsontext.Value `json:"data"`
}

// A command is a message made ready to send.
type command struct {
	request client.Request
	orderID string // Of the order that it changes, if it changes one.
}

// A route is where a type of message goes: /collection/{target}/action.
type route struct{ collection, target, action string }

var routes = map[string]route{
	"order.place":   {collection: "orders"},
	"order.confirm": {"orders", "order_id", "confirm"},
	"order.cancel":  {"orders", "order_id", "cancel"},
	"order.refund":  {"orders", "order_id", "refunds"},
	"stock.adjust":  {"items", "sku", "stock"},
	"points.adjust": {"customers", "customer", "points"},
}

// parseCommand refuses whatever could not travel as a request, since retrying that would
// block its partition for ever.
func parseCommand(shop string, value []byte) (command, error) {
	if len(value) > maxMessageBytes {
		return command{}, fmt.Errorf("the message has %d bytes, and may have %d", len(value), maxMessageBytes)
	}
	var m message
	if err := json.Unmarshal(value, &m, json.RejectUnknownMembers(true)); err != nil {
		return command{}, err
	}
	to, known := routes[m.Type]
	if !known {
		return command{}, errors.New("type must be order.place, order.confirm, order.cancel, order.refund, stock.adjust or points.adjust")
	}
	if err := checkName("idempotency_key", m.IdempotencyKey); err != nil {
		return command{}, err
	}
	path := client.ShopPath(shop, to.collection)
	for _, target := range []struct{ field, name string }{{"order_id", m.OrderID}, {"sku", m.SKU}, {"customer", m.Customer}} {
		if target.field == to.target {
			if err := checkName(target.field, target.name); err != nil {
				return command{}, err
			}
			path = client.ShopPath(shop, to.collection, target.name, to.action)
		} else if target.name != "" {
			return command{}, fmt.Errorf("%s takes no %s beside its data", m.Type, target.field)
		}
	}
	request := client.Request{Method: http.MethodPost, Path: path, IdempotencyKey: m.IdempotencyKey}
	if len(m.Data) > 0 && m.Data.Kind() != 'n' {
		request.Body = m.Data
	}
	return command{request: request, orderID: strings.ToLower(m.changedOrder())}, nil
}

// changedOrder is the message's target, or the order that an exchange refunds.
func (m *message) changedOrder() string {
	var exchange struct {
		Replaces struct {
			OrderID string `json:"order_id"`
		} `json:"replaces"`
	}
	if m.Type != "order.place" || json.Unmarshal(m.Data, &exchange) != nil {
		return m.OrderID
	}
	return exchange.Replaces.OrderID
}

func checkName(field, name string) error {
	if name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s must be 1 to %d bytes without control characters", field, maxNameBytes)
	}
	return nil
}
