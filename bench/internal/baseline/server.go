package baseline

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/valyala/fasthttp"
)

// constantAnswer is as long as till's answer to an order, or its list of one item.
var constantAnswer = []byte(`{"id":"01900000-0000-7000-8000-000000000000","customer":"customer-1000",` +
	`"status":"confirmed","payment":"points","lines":[{"sku":"item-0","quantity":1,"unit_price":100,"refunded":0}],` +
	`"total":100,"refunds":[],"reference":null,"payment_reference":null,"created_at":"2030-01-01T00:00:00.000Z",` +
	`"expires_at":null,"confirmed_at":"2030-01-01T00:00:00.000Z","business_date":"2030-01-01"}`)

// Settings are those of `till serve` that a baseline shares.
type Settings struct{ RedisURL, PostgresURL, AdminKey string }

// Serve answers for a design on the listener, until the context ends.
func Serve(ctx context.Context, design string, listener net.Listener, settings Settings) error {
	server := &fasthttp.Server{Handler: answerConstant, CloseOnShutdown: true}
	if design != Ceiling {
		seller, err := Open(ctx, design, settings.RedisURL, settings.PostgresURL)
		if err != nil {
			return err
		}
		defer seller.Close()
		server.Handler = seller.handler([]byte("Bearer " + settings.AdminKey))
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
		return server.Shutdown()
	}
}

func answerConstant(request *fasthttp.RequestCtx) {
	request.SetContentType("application/json")
	request.Response.SetBodyRaw(constantAnswer)
}

type orderLine struct {
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
}

type orderBody struct {
	ID       uuid.UUID   `json:"id"`
	Customer string      `json:"customer"`
	Payment  string      `json:"payment"`
	Lines    []orderLine `json:"lines"`
	Total    int64       `json:"total"`

	HoldSeconds      int64  `json:"hold_seconds,omitzero"`
	Reference        string `json:"reference,omitzero"`
	PaymentReference string `json:"payment_reference,omitzero"`
}

// handler takes every POST for an order or its confirmation, and every GET for a health check.
func (s *Seller) handler(authorization []byte) fasthttp.RequestHandler {
	return func(request *fasthttp.RequestCtx) {
		if request.IsGet() {
			return
		}
		if subtle.ConstantTimeCompare(request.Request.Header.Peek("Authorization"), authorization) != 1 {
			answerProblem(request, fasthttp.StatusUnauthorized, "unauthorized")
			return
		}
		var body orderBody
		err := s.answer(request, &body)
		if errors.Is(err, errInvalid) {
			answerProblem(request, fasthttp.StatusBadRequest, "invalid_request")
			return
		}
		if code, refused := errors.AsType[refusal](err); refused {
			answerProblem(request, fasthttp.StatusConflict, string(code))
			return
		}
		if err == nil {
			request.SetStatusCode(fasthttp.StatusCreated)
			request.SetContentType("application/json")
			err = json.MarshalWrite(request, &body)
		}
		if err != nil {
			request.Error(err.Error(), fasthttp.StatusInternalServerError)
		}
	}
}

var errInvalid = errors.New("the request is not valid")

// answer turns a request into its order.
func (s *Seller) answer(request *fasthttp.RequestCtx, body *orderBody) error {
	ctx, key := context.Background(), string(request.Request.Header.Peek("Idempotency-Key"))
	if json.Unmarshal(request.PostBody(), body) != nil {
		return errInvalid
	}
	if named, confirms := strings.CutSuffix(string(request.Path()), "/confirm"); confirms {
		id, _ := uuid.Parse(path.Base(named)) // Anything else names no order.
		return s.confirm(ctx, id, body)
	}
	if key == "" || len(body.Lines) == 0 || slices.ContainsFunc(body.Lines, func(line orderLine) bool { return line.Quantity < 1 }) {
		return errInvalid
	}
	if body.ID = uuid.Must(uuid.NewV7()); s.design == SQLCheckout {
		return s.hold(ctx, key, body)
	}
	o := order{id: body.ID, key: key, customer: body.Customer, sku: body.Lines[0].SKU, quantity: body.Lines[0].Quantity}
	err := s.sell(ctx, &o)
	body.ID, body.Total = o.id, o.total
	return err
}

func answerProblem(request *fasthttp.RequestCtx, status int, code string) {
	request.SetStatusCode(status)
	request.SetContentType("application/problem+json")
	fmt.Fprintf(request, `{"status":%d,"code":%q}`, status, code)
}
