package traffic

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"till/client"
)

const (
	sideName    = "side"
	sideSKU     = "souvenir"
	sideBuyer   = "tourist"
	sideOldKey  = "first" // The idempotency key of the old shop's first order.
	sideTimeout = 2 * time.Second
	sidePause   = 150 * time.Millisecond
)

// A SideShop sells a little beside the others, is deleted in the middle of the faults, and is made again.
type SideShop struct {
	clients, oldClients []*client.Client // One to each server. The old have a key of the first shop's.
	durability          client.Durability
	rand                *rand.Rand
	mayLoseSeal         bool // Then an async shop sells on until each server has heard of the deletion.
	oldOrder            string
	orders              int

	deleted, remade bool
	strayDeletion   bool // One timed out. A frozen server may yet carry it out, on a new shop too.
	problems        []string
}

// OpenSideShop creates the shop with one of the durabilities, and with a key, an item and an order.
func OpenSideShop(ctx context.Context, service Service, durabilities []string, losesData bool, rand *rand.Rand) (s *SideShop, err error) {
	s = &SideShop{durability: client.Durability(pick(rand, durabilities)), rand: rand}
	s.mayLoseSeal = losesData && s.durability == client.Async
	if s.clients, err = service.connect(service.Key); err != nil {
		return nil, err
	}
	shop := s.clients[0].Shop(sideName)
	if _, err := shop.Create(ctx, client.ShopSettings{Durability: s.durability}); err != nil {
		return nil, err
	}
	key, err := shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeSell})
	if err != nil {
		return nil, err
	}
	if s.oldClients, err = service.connect(key.Secret); err != nil {
		return nil, err
	}
	if _, err := shop.AdjustPoints(ctx, sideBuyer, client.PointsAdjustment{Amount: 5}); err != nil {
		return nil, err
	}
	s.oldOrder, err = s.stockAndSell(ctx)
	return s, err
}

// stockAndSell returns the id of the order.
func (s *SideShop) stockAndSell(ctx context.Context) (string, error) {
	if _, err := s.clients[0].Shop(sideName).SaveItem(ctx, sideSKU, client.ItemDefinition{Name: sideSKU, Price: 1, Unlimited: true}); err != nil {
		return "", err
	}
	return s.buy(ctx, s.clients[0], sideOldKey)
}

func (s *SideShop) buy(ctx context.Context, server *client.Client, key string) (string, error) {
	var order struct {
		ID string `json:"id"`
	}
	body := object{"customer": sideBuyer, "payment": "external", "lines": []object{{"sku": sideSKU, "quantity": 1}}}
	err := server.Do(ctx, client.Request{Method: http.MethodPost, Path: client.ShopPath(sideName, "orders"), IdempotencyKey: key, Body: body}, &order)
	return order.ID, err
}

// Drive orders until a random moment, then tries to delete the shop and to make it again, until ctx ends.
func (s *SideShop) Drive(ctx context.Context) {
	doomed := time.Now().Add(time.Duration(100+s.rand.IntN(600)) * time.Millisecond)
	every(ctx, sidePause, func() {
		waitsForThaw := s.deleted && s.strayDeletion
		if !s.remade && !waitsForThaw {
			_ = s.step(ctx, time.Now().After(doomed)) // Faults are at work. Finish reports what goes on failing.
		}
	})
}

// step sends each server an order, then one of them the next request towards a new shop.
func (s *SideShop) step(ctx context.Context, doomed bool) error {
	once := func(call func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, sideTimeout)
		defer cancel()
		return call(ctx)
	}
	for i, server := range s.oldClients {
		s.orders++
		err := once(func(ctx context.Context) error {
			_, err := s.buy(ctx, server.WithoutRetries(), fmt.Sprint("order-", s.orders))
			return err
		})
		if err == nil && s.deleted && !s.mayLoseSeal {
			s.problem("server %d confirmed an order after the shop was deleted", i)
		}
	}

	server := pick(s.rand, s.clients).WithoutRetries()
	switch {
	case s.deleted:
		err := once(func(ctx context.Context) error {
			_, err := server.Shop(sideName).Create(ctx, client.ShopSettings{Durability: s.durability})
			return err
		})
		s.remade = err == nil
		return err
	case doomed:
		request := client.Request{Method: http.MethodDelete, Path: client.ShopPath(sideName), Query: url.Values{"confirm": {sideName}}}
		err := once(func(ctx context.Context) error { return server.Do(ctx, request, nil) })
		s.deleted = err == nil || errors.Is(err, client.ErrShopNotFound)
		s.strayDeletion = s.strayDeletion || errors.Is(err, context.DeadlineExceeded)
		return err
	default:
		return nil
	}
}

// Finish is for when the faults are over. It sees the deletion through, and with remake the rest too.
func (s *SideShop) Finish(ctx context.Context, remake bool) error {
	err := keepTrying(ctx, func() error {
		if s.remade {
			return nil
		}
		wasDeleted := s.deleted
		if err := s.step(ctx, true); !wasDeleted || remake && !s.remade {
			return errors.Join(err, errors.New("it is not yet deleted, or made again"))
		}
		return nil
	})
	if err == nil && s.remade {
		err = s.checkIsNew(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", sideName, err)
	}
	return nil
}

// checkIsNew looks for anything of the old shop in the new one.
func (s *SideShop) checkIsNew(ctx context.Context) error {
	for i, server := range s.clients {
		for _, read := range []struct {
			by   *client.Client
			path []string
			want error // Nil for an answer with no points and no data.
		}{
			{server, []string{"events"}, nil},
			{server, []string{"orphans"}, nil},
			{server, []string{"items"}, nil},
			{server, []string{"customers", sideBuyer}, nil},
			{server, []string{"orders", s.oldOrder}, client.ErrOrderNotFound},
			{s.oldClients[i], []string{"items"}, client.ErrUnauthorized},
		} {
			var got struct {
				Points int64 `json:"points"`
				Data   []any `json:"data"`
			}
			err := read.by.Do(ctx, client.Request{Method: http.MethodGet, Path: client.ShopPath(sideName, read.path...)}, &got)
			if !errors.Is(err, read.want) || got.Points != 0 || len(got.Data) > 0 {
				s.problem("the new shop is not empty: server %d answers %q with %v and error %v; want error %v", i, read.path, got, err, read.want)
			}
		}
	}
	order, err := s.stockAndSell(ctx)
	if err != nil {
		return err
	}
	if order == s.oldOrder {
		s.problem("the new shop replays an order of the old")
	}
	found, err := s.clients[0].Shop(sideName).Audit(ctx)
	if err != nil {
		return err
	}
	for _, difference := range found.Differences {
		s.problem("audit: %s", difference)
	}
	return nil
}

func (s *SideShop) problem(format string, args ...any) {
	s.problems = append(s.problems, fmt.Sprintf("%s (%s): ", sideName, s.durability)+fmt.Sprintf(format, args...))
}

// Problems returns what has been found. Nothing else of the shop may be running.
func (s *SideShop) Problems() []string { return s.problems }
