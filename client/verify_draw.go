package client

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

const (
	seedBytes  = 32
	entryBytes = 16
)

// What [ShopClient.VerifyDraw] can find. After any other error, the draw has not been judged.
var (
	ErrNoDraw     = errors.New("the waitlist has had no draw")
	ErrDrawIsOpen = errors.New("the draw has not closed, so it cannot be checked yet")
	ErrBadDraw    = errors.New("the draw fails the check")
)

// A DrawCheck is what an entrant knows, from their [Order] or [Ticket]. Either field may be empty.
type DrawCheck struct {
	// Commitment picks the draw. Without it the latest is checked, and nothing shows that its seed was fixed beforehand.
	Commitment string
	// Entry must be in the draw.
	Entry string
}

// A VerifiedDraw is one whose order follows from its seed.
type VerifiedDraw struct {
	Draw
	// Place is where the entry was drawn, from 1. It is zero if none was given.
	Place int64
}

// VerifyDraw checks a draw without trusting the server: that its seed has the commitment, and that its entries are as
// many as it says, each once, in the order of SHA-256(seed ‖ entry). It holds one page at a time. [ScopeBrowse] is enough.
func (s *ShopClient) VerifyDraw(ctx context.Context, waitlist string, known DrawCheck) (*VerifiedDraw, error) {
	commitment, isCommitment := fromHex(known.Commitment, sha256.Size)
	entry, isEntry := fromHex(known.Entry, entryBytes)
	if !isCommitment && known.Commitment != "" {
		return nil, unsendable("a commitment is 64 hex digits")
	} else if !isEntry && known.Entry != "" {
		return nil, unsendable("an entry is 32 hex digits")
	}
	list, err := s.Waitlist(ctx, waitlist, DrawQuery{Commitment: hex.EncodeToString(commitment)})
	if err != nil {
		return nil, err
	}
	check, err := checkSeed(list.Draw, commitment)
	if err != nil {
		return nil, err
	}
	check.sought = entry
	if err := s.readEntries(ctx, waitlist, check); err != nil {
		return nil, err
	} else if check.read != check.Entries {
		return nil, badDraw("it should have %d entries, and lists %d", check.Entries, check.read)
	} else if isEntry && check.Place == 0 {
		return nil, badDraw("the entry %x is not in it; that is right only if its order left or was served before the close, or was in another draw", entry)
	}
	return &check.VerifiedDraw, nil
}

func badDraw(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadDraw, fmt.Sprintf(format, args...))
}

func fromHex(text string, length int) ([]byte, bool) {
	decoded, err := hex.DecodeString(text)
	return decoded, err == nil && len(decoded) == length
}

// An orderCheck follows the entries of a draw whose seed is sound.
type orderCheck struct {
	VerifiedDraw
	seed, sought []byte
	read         int64
	lastHash     []byte
}

func checkSeed(draw *Draw, commitment []byte) (*orderCheck, error) {
	if draw == nil {
		return nil, ErrNoDraw
	}
	shown, _ := fromHex(draw.Commitment, sha256.Size)
	seed, isSeed := fromHex(draw.Seed, seedBytes)
	switch hash := sha256.Sum256(seed); {
	case len(commitment) > 0 && !bytes.Equal(shown, commitment):
		return nil, badDraw("the server shows the commitment %.64q, and not %x", draw.Commitment, commitment)
	case draw.Seed == "":
		return nil, fmt.Errorf("%w; its commitment is %x", ErrDrawIsOpen, shown)
	case !isSeed:
		return nil, badDraw("the seed %.80q is not 64 hex digits", draw.Seed)
	case draw.Commitment != hex.EncodeToString(hash[:]):
		return nil, badDraw("the seed's SHA-256 is %x, and the commitment is %.80q", hash, draw.Commitment)
	default:
		return &orderCheck{VerifiedDraw: VerifiedDraw{Draw: *draw}, seed: seed}, nil
	}
}

// readEntries does not use [ShopClient.Entries], which would follow empty pages for ever. It names the draw, since the
// waitlist may begin another meanwhile.
func (s *ShopClient) readEntries(ctx context.Context, waitlist string, check *orderCheck) error {
	for by := (filters{"commitment": check.Commitment, "limit": strconv.Itoa(maxPageSize)}); ; {
		got, err := fetch[page[DrawnEntry]](ctx, s.client, get(s.path("waitlists", waitlist, "entries"), by.query()))
		if err != nil {
			return err
		}
		for _, drawn := range got.Data {
			if err := check.next(drawn.Entry); err != nil {
				return err
			}
		}
		if by["cursor"] = got.Next; got.Next == "" {
			return nil
		} else if len(got.Data) == 0 {
			return badDraw("after place %d, a page has no entries and is not the last", check.read)
		}
	}
}

// next needs only the last hash: if each is above the one before, no entry is there twice.
func (c *orderCheck) next(text string) error {
	entry, isEntry := fromHex(text, entryBytes)
	hash := sha256.Sum256(slices.Concat(c.seed, entry))
	switch c.read++; {
	case c.read > c.Entries:
		return badDraw("it should have %d entries, and lists more", c.Entries)
	case !isEntry:
		return badDraw("the entry %.40q at place %d is not 32 hex digits", text, c.read)
	case bytes.Equal(hash[:], c.lastHash):
		return badDraw("the entry %x is at both places %d and %d", entry, c.read-1, c.read)
	case bytes.Compare(hash[:], c.lastHash) < 0:
		return badDraw("the entry %x at place %d belongs ahead of the one before it", entry, c.read)
	case bytes.Equal(entry, c.sought):
		c.Place = c.read
	}
	c.lastHash = hash[:]
	return nil
}
