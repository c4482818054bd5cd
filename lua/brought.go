package lua

import "till/shop"

// What a request brings along stays out of the entry, which has what the script used among its minutes.

// A broughtOrder is a finished order, and where the shop was when the ledger had it so.
type broughtOrder struct {
	Order       string `msgpack:"order"` // Packed.
	Epoch       int64  `msgpack:"epoch"`
	Period      int64  `msgpack:"period"`
	LastErasure int64  `msgpack:"erasure,omitempty"`
}

// A broughtSpot is for an order that waits. One that may have to brings its spot and chance as one string.
type broughtSpot struct {
	Spot string `msgpack:"spot"`
}

type broughtCustomer struct {
	FirstSeq   int64    `msgpack:"first_seq"`
	OpenOrders int64    `msgpack:"open_orders"`
	Counters   []string `msgpack:"counters"`
	Epoch      int64    `msgpack:"epoch"`
	Seq        int64    `msgpack:"seq"`
}

// packBrought packs what requests bring along, by the request's place from 1.
func packBrought(requests []shop.Request) (string, error) {
	all := map[int]any{}
	for i := range requests {
		brought, err := broughtBy(requests[i].Command)
		if err != nil {
			return "", err
		}
		if brought != nil {
			all[i+1] = brought
		}
	}
	return pack(all)
}

func broughtBy(command shop.Command) (any, error) {
	switch c := command.(type) {
	case *shop.PlaceOrder:
		if c.WaitSeconds > 0 {
			spot := c.Spot()
			return string(spot[:]) + string(c.Chance[:]), nil
		}
	case shop.OrderCommand:
		if read := c.Target().Read; read != nil {
			return bringOrder(read)
		}
	case *shop.EraseCustomer:
		if c.Read != nil {
			return bringCustomer(c.Read), nil
		}
	}
	return nil, nil
}

func bringOrder(read *shop.OrderRead) (any, error) {
	if read.Order.Status == shop.Waiting {
		spot := read.Order.Spot()
		return &broughtSpot{Spot: string(spot[:])}, nil
	}
	order, err := pack(read.Order)
	return &broughtOrder{order, read.Epoch, read.Period, read.LastErasure}, err
}

func bringCustomer(read *shop.CustomerRead) *broughtCustomer {
	brought := &broughtCustomer{FirstSeq: read.FirstSeq, OpenOrders: read.OpenOrders, Epoch: read.Epoch, Seq: read.Seq}
	for _, counter := range read.Counters {
		brought.Counters = append(brought.Counters, fieldOf(counter))
	}
	return brought
}
