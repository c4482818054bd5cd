package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/internal/delivery/webhook"
	"till/ledger"
	"till/ledger/keys"
	"till/ledger/webhooks"
	"till/shop"
	"till/shop/event"
)

const (
	defaultOverlapSeconds = 24 * 60 * 60
	maxOverlapSeconds     = 7 * defaultOverlapSeconds
	webhookTimeout        = 5 * time.Second
)

var errNoWebhook = newProblem(fasthttp.StatusNotFound, "not_found", "the shop has no such webhook")

// A webhookBody has the secret only when that is new.
type webhookBody struct {
	webhooks.Webhook
	Secret string `json:"secret,omitzero"`
}

// onWebhooks bounds a handler's time in Postgres, and turns the ledger's refusals into problems.
func onWebhooks(handle func(*Server, *call) error) func(*Server, *call) error {
	return func(s *Server, c *call) error {
		var cancel context.CancelFunc
		c.ctx, cancel = context.WithTimeout(c.ctx, webhookTimeout)
		defer cancel()
		switch err := handle(s, c); {
		case errors.Is(err, ledger.ErrNotFound):
			return errNoWebhook
		case errors.Is(err, keys.ErrActorRevoked):
			return errUnauthorized
		case errors.Is(err, webhooks.ErrNoSuchSeq):
			return invalid("after", "must not be past the shop's last event")
		case errors.Is(err, webhooks.ErrTooManyWebhooks):
			return newProblem(fasthttp.StatusConflict, string(shop.LimitReached), fmt.Sprintf("a shop may have %d webhooks", webhooks.MaxWebhooks))
		default:
			return err
		}
	}
}

// webhookID returns the nil id, which no webhook has, for one that is malformed.
func (c *call) webhookID() uuid.UUID {
	if id, err := uuid.Parse(c.path("id")); err == nil {
		return id
	}
	return uuid.Nil
}

func (c *call) webhookEdit() webhooks.WebhookEdit {
	return webhooks.WebhookEdit{Shop: c.shop.Row().Number, ID: c.webhookID(), By: c.actor()}
}

func (s *Server) createWebhook(c *call) error {
	var body struct {
		URL   string       `json:"url"`
		Types []event.Type `json:"types"`
		Batch *int64       `json:"batch"`
		After *int64       `json:"after"`
	}
	c.decode(&body)
	if err := s.Webhooks.CheckURL(body.URL); err != nil {
		c.require(false, "url", err.Error())
	}
	c.require(body.Types == nil || len(body.Types) > 0, "types", "must name a type, or be left out for all")
	for i := range body.Types {
		oneOf(c, fmt.Sprintf("types[%d]", i), &body.Types[i], event.Types()...)
	}
	spec := webhooks.NewWebhook{
		URL: body.URL, Types: slices.Compact(slices.Sorted(slices.Values(body.Types))),
		Batch: c.optionalNumber("batch", body.Batch, webhook.MinBatch, webhook.MaxBatch),
		After: c.optionalNumber("after", body.After, 0, maxSeq), Secret: webhook.NewSecret(), By: c.actor(),
	}
	if !c.ok() {
		return c.invalid
	}
	if err := c.shop.CatchUp(c.ctx); err != nil { // So that "now" is after every confirmed write.
		return err
	}
	created, err := s.Ledger.CreateWebhook(c.ctx, c.shop.Row().Number, spec)
	return s.replyChanged(c, fasthttp.StatusCreated, webhookBody{created, spec.Secret}, err)
}

func (s *Server) listWebhooks(c *call) error {
	limit := c.limit(defaultLimit)
	after, err := uuid.Parse(cmp.Or(c.cursor(), uuid.Nil.String()))
	if c.require(err == nil, "cursor", badCursor); !c.ok() {
		return c.invalid
	}
	listed, err := s.Ledger.Webhooks(c.ctx, c.shop.Row().Number, after, limit+1)
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, pageOf(listed, limit, func(w webhooks.Webhook) string { return w.ID.String() }))
}

func (s *Server) getWebhook(c *call) error {
	found, err := s.Ledger.Webhook(c.ctx, c.shop.Row().Number, c.webhookID())
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, found)
}

func (s *Server) deleteWebhook(c *call) error {
	if err := s.Ledger.DeleteWebhook(c.ctx, c.webhookEdit()); err != nil {
		return err
	}
	s.Webhooks.Wake()
	c.http.SetStatusCode(fasthttp.StatusNoContent)
	return nil
}

func (s *Server) pauseWebhook(c *call) error {
	if c.decode(&struct{}{}); !c.ok() {
		return c.invalid
	}
	paused, err := s.Ledger.PauseWebhook(c.ctx, c.webhookEdit())
	return s.replyChanged(c, fasthttp.StatusOK, webhookBody{Webhook: paused}, err)
}

func (s *Server) resumeWebhook(c *call) error {
	var body struct {
		After *int64 `json:"after"`
	}
	c.decode(&body)
	if c.optionalNumber("after", body.After, 0, maxSeq); !c.ok() {
		return c.invalid
	}
	resumed, err := s.Ledger.ResumeWebhook(c.ctx, c.webhookEdit(), body.After)
	return s.replyChanged(c, fasthttp.StatusOK, webhookBody{Webhook: resumed}, err)
}

func (s *Server) rotateWebhook(c *call) error {
	var body struct {
		OverlapSeconds *int64 `json:"overlap_seconds"`
	}
	c.decode(&body)
	overlap := c.numberOr(defaultOverlapSeconds, "overlap_seconds", body.OverlapSeconds, 0, maxOverlapSeconds)
	if !c.ok() {
		return c.invalid
	}
	secret := webhook.NewSecret()
	rotated, err := s.Ledger.RotateWebhookSecret(c.ctx, c.webhookEdit(), secret, time.Duration(overlap)*time.Second)
	return s.replyChanged(c, fasthttp.StatusOK, webhookBody{rotated, secret}, err)
}

func (s *Server) replyChanged(c *call, status int, body webhookBody, err error) error {
	if err != nil {
		return err
	}
	s.Webhooks.Wake()
	return c.reply(status, body)
}
