package plan

import (
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// A Claim is one as it was sent. Its key is only for a refusal to name, and is stored nowhere.
type Claim struct {
	shop.Claim
	Key string
}

func storedClaims(sent []Claim) (claims []shop.Claim) {
	for _, claim := range sent {
		claims = append(claims, claim.Claim)
	}
	return claims
}

func (c *cart) keepClaims(choice *post.Choice) {
	for i, claim := range c.order.Claims {
		refusal := shop.Refusal{Code: shop.LimitReached, Cause: shop.ClaimUsedUp}
		if i < len(c.terms.Claims) { // A late confirmation has only the hashes.
			refusal.Claim = c.terms.Claims[i].Key
		}
		choice.Keep(-post.None, claim.Max, refusal, account.Claims.Of(claim.Hash))
	}
}

// sharesAClaim reports whether the order would tie up a place that many others need, if it waited.
func (c *PlaceOrder) sharesAClaim() bool {
	return slices.ContainsFunc(c.Claims, func(claim Claim) bool { return claim.Max > shop.MaxWaitingClaim })
}
