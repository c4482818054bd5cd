package shop

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
)

// A Topic names something that a seller defines. Plans are made from definitions, and the stores
// keep them all alike, as JSON.
type Topic struct {
	Kind TopicKind
	Name string
}

// A TopicKind is stored, so none ever changes.
type TopicKind string

// The kinds, with the types of their definitions.
const (
	ItemTopic     TopicKind = "item"     // *Definition
	CouponTopic   TopicKind = "coupon"   // *Coupon
	EarningTopic  TopicKind = "earning"  // *int64
	DrawTopic     TopicKind = "draw"     // *Draw
	LocationTopic TopicKind = "location" // *Location
	OverrideTopic TopicKind = "override" // *Override, by the pair of a SKU and a location
	RosterTopic   TopicKind = "roster"   // *[]string
	RefillTopic   TopicKind = "refill"   // *Refill
)

// Earning is the setting earn_basis_points. It is undefined while that is zero.
var Earning = Topic{Kind: EarningTopic}

// A shop that has locations has these two: their ids, and its last Refill.
var (
	Roster     = Topic{Kind: RosterTopic}
	LastRefill = Topic{Kind: RefillTopic}
)

// Of returns the topic with a name.
func (k TopicKind) Of(name string) Topic { return Topic{k, name} }

func (t Topic) String() string { return string(t.Kind) + ":" + t.Name }

// ParseTopic undoes String.
func ParseTopic(text string) Topic {
	kind, name, _ := strings.Cut(text, ":")
	return Topic{TopicKind(kind), name}
}

// Decode reads a definition of the topic.
func (t Topic) Decode(text []byte) (value any, err error) {
	switch t.Kind {
	case ItemTopic:
		value = new(Definition)
	case CouponTopic:
		value = new(Coupon)
	case LocationTopic:
		value = new(Location)
	case OverrideTopic:
		value = new(Override)
	case RosterTopic:
		value = new([]string)
	case RefillTopic:
		value = new(Refill)
	case DrawTopic:
		value = new(Draw)
	case EarningTopic:
		value = new(int64)
	default:
		return nil, fmt.Errorf("%s is no topic", t)
	}
	return value, json.Unmarshal(text, value)
}

// A Defined is what a topic's definition was when it was read. The zero value says that it had none.
// Its value is shared, and never changed.
type Defined struct {
	Value any
	// Version is a hash of the JSON, so it means the same in either store and in any epoch.
	Version string
	Bytes   int
}

var noItem Definition

// Item returns the definition of an item, which is empty if there is none.
func (d Defined) Item() *Definition {
	if item, found := d.Value.(*Definition); found {
		return item
	}
	return &noItem
}

// VersionBytes is the length of a Version.
const VersionBytes = 8

// Define returns a definition with its version, and its JSON.
func Define(value any) (Defined, []byte) {
	if value == nil {
		return Defined{}, nil
	}
	text, _ := json.Marshal(value) // Its values have been checked.
	sum := sha256.Sum256(text)
	return Defined{value, string(sum[:VersionBytes]), len(text)}, text
}

// Describe returns a definition as a person may be shown it, and tell it from another.
func Describe(value any) string {
	if draw, isDraw := value.(*Draw); isDraw {
		public := *draw
		public.Secret, value = draw.Commitment(), &public
	}
	_, text := Define(value)
	return string(text)
}

// EarningAt returns the definition of Earning for a rate.
func EarningAt(rate int64) any {
	if rate == 0 {
		return nil
	}
	return &rate
}
