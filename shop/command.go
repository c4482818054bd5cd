package shop

// A Command is something asked of a shop. Its values have been checked against the limits.
//
// A command is stored by its field tags, under the name that it gives, and lua/rules has a file of
// that name with the same rule. A field may be added, but no name may change.
type Command interface {
	Describe() Description
	// need notes what judge may look at.
	need(*Needs)
	// judge is the rule. It changes nothing.
	judge(*View) Verdict
	// narrate says what a verdict that is no refusal means. For a verdict that was once stored,
	// its result must never change.
	narrate(*narrator, *Verdict) Outcome
}

// A Description is what those who carry a command must know of it.
type Description struct {
	Name string
	// Weight estimates the work that it causes, in lines, so that a batch can be bounded.
	Weight int
	Writes bool
	Repeat Repeat
}

// Repeat says what happens if a command runs twice, as it does when a reply is lost.
type Repeat int

// The kinds of repeat.
const (
	// Harmless: the second run changes nothing, or the client's key stops it.
	Harmless Repeat = iota
	// NeedsKey: it would be applied again, and clients need send no key for it.
	NeedsKey
	// MayBeRefused: the first run can make the second fail.
	MayBeRefused
)

// writeCommands makes an empty one of each command that can be the cause of an event.
var writeCommands = []func() Command{
	func() Command { return new(PlaceOrder) },
	func() Command { return new(ConfirmOrder) },
	func() Command { return new(ExtendOrder) },
	func() Command { return new(GiveGrace) },
	func() Command { return new(CancelOrder) },
	func() Command { return new(RefundOrder) },
	func() Command { return new(ExchangeOrder) },
	func() Command { return new(SaveItem) },
	func() Command { return new(PatchItem) },
	func() Command { return new(DeleteItem) },
	func() Command { return new(AdjustStock) },
	func() Command { return new(AdjustPoints) },
	func() Command { return new(SaveCoupon) },
	func() Command { return new(EraseCustomer) },
}

var writeCommandsByName = func() map[string]func() Command {
	byName := map[string]func() Command{}
	for _, newCommand := range writeCommands {
		byName[newCommand().Describe().Name] = newCommand
	}
	return byName
}()

// NewCommand returns an empty command to decode a stored one into.
func NewCommand(name string) (Command, error) {
	newCommand, known := writeCommandsByName[name]
	if !known {
		return nil, NewerError("the command " + name)
	}
	return newCommand(), nil
}

// A Request is a command on its way to a decider.
type Request struct {
	Command Command
	Key     Key
	Actor   Actor
}
