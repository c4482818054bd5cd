package ledger

import (
	"github.com/google/uuid"

	"till/shop"
)

// needs lists the rows that a batch may look at.
type needs struct {
	digests   [][16]byte
	orders    []uuid.UUID
	late      []uuid.UUID // Orders that may have to take their goods again.
	skus      map[string]bool
	customers map[string]bool
	purchases map[purchase]bool
	groups    map[string][]string // By SKU: the batch itself may move an item to another group.
}

type purchase struct{ customer, sku string }

func needsOf(batch shop.Batch) *needs {
	n := &needs{
		skus: map[string]bool{}, customers: map[string]bool{}, purchases: map[purchase]bool{}, groups: map[string][]string{},
	}
	for _, request := range batch.Requests {
		if !request.Key.IsZero() {
			n.digests = append(n.digests, request.Key.Digest)
		}
		switch c := request.Command.(type) {
		case *shop.PlaceOrder:
			for _, line := range c.Lines {
				n.addPurchase(c.Customer, line.SKU)
			}
		case shop.OrderCommand:
			n.orders = append(n.orders, c.Target().ID)
			if confirm, ok := c.(*shop.ConfirmOrder); ok && confirm.Late {
				n.late = append(n.late, confirm.ID)
			}
		case *shop.SaveItem:
			n.skus[c.SKU] = true
			n.addLimit(c.SKU, c.Definition)
		case *shop.AdjustStock:
			n.skus[c.SKU] = true
		case *shop.ReadItem:
			n.skus[c.SKU] = true
		case *shop.AdjustPoints:
			n.customers[c.Customer] = true
		case *shop.ReadPoints:
			n.customers[c.Customer] = true
		}
	}
	return n
}

func (n *needs) addPurchase(customer, sku string) {
	n.customers[customer], n.skus[sku], n.purchases[purchase{customer, sku}] = true, true, true
}

func (n *needs) addLimit(sku string, definition shop.Definition) {
	if definition.LimitPerCustomer != nil {
		n.groups[sku] = append(n.groups[sku], definition.LimitGroup)
	}
}

// allowances returns the counts that the purchases may be checked against, as two columns.
func (n *needs) allowances() (customers, groups []string) {
	for p := range n.purchases {
		for _, group := range n.groups[p.sku] {
			customers, groups = append(customers, p.customer), append(groups, group)
		}
	}
	return customers, groups
}
