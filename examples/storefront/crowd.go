package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"till/client"
)

const maxCrowd = 10_000

// pretendToVisit does what a person does with the page, so that one person alone sees a real line.
func (s *store) pretendToVisit(ctx context.Context, n int) {
	customer, decide := fmt.Sprint("pretend-", n), s.pay
	if n%3 == 0 {
		decide = s.leave
	}
	pause(ctx, rand.N(5*time.Second))
	if err := s.visit(ctx, customer, decide); err != nil && ctx.Err() == nil {
		log.Printf("%s gave up: %v", customer, err)
	}
}

func (s *store) visit(ctx context.Context, customer string, decide func(ctx context.Context, customer, id string) (*client.Order, error)) error {
	order, err := s.join(ctx, customer, "1")
	if err != nil {
		return err
	}
	for {
		ticket, err := s.till.Ticket(ctx, order.Ticket)
		if err != nil {
			return err
		}
		switch ticket.Status {
		case client.OrderWaiting:
			pause(ctx, time.Duration(ticket.RetryAfter)*time.Second)
		case client.OrderHeld:
			pause(ctx, time.Second+rand.N(3*time.Second))
			_, err := decide(ctx, customer, order.ID)
			return err
		default:
			return nil
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
