package webhook

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"syscall"
)

const maxURLBytes = 2048

var (
	errPrivate = errors.New("private and loopback destinations are refused unless TILL_WEBHOOKS_ALLOW_PRIVATE=true")
	errPlain   = errors.New("must use https on a public address")
)

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	// reserved lists what netip counts as global unicast although it is not the internet.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // This network.
		netip.MustParsePrefix("100.64.0.0/10"),   // Carriers' and clouds' inner networks.
		netip.MustParsePrefix("192.0.0.0/24"),    // Protocol assignments.
		netip.MustParsePrefix("192.0.2.0/24"),    // Documentation.
		netip.MustParsePrefix("198.18.0.0/15"),   // Benchmarking.
		netip.MustParsePrefix("198.51.100.0/24"), // Documentation.
		netip.MustParsePrefix("203.0.113.0/24"),  // Documentation.
		netip.MustParsePrefix("240.0.0.0/4"),     // Future use.
		netip.MustParsePrefix("2001::/23"),       // Protocol assignments, Teredo among them.
		netip.MustParsePrefix("2001:db8::/32"),   // Documentation.
		netip.MustParsePrefix("2002::/16"),       // 6to4, which can wrap any IPv4 address.
	}
)

func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		(address.Is4() || globalIPv6.Contains(address)) &&
		!slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(address) })
}

// refusePrivate is a dialer's Control. It sees the very address about to be connected to, so a
// name that resolves differently from one moment to the next gains nothing.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if target, err := netip.ParseAddrPort(address); err != nil || !isPublic(target.Addr()) {
		return errPrivate
	}
	return nil
}

// refusePublic is the Control for plain HTTP, which must not cross the internet.
func refusePublic(network, address string, _ syscall.RawConn) error {
	if refusePrivate(network, address, nil) == nil {
		return fmt.Errorf("the URL %w", errPlain)
	}
	return nil
}

func refuseBoth(network, address string, _ syscall.RawConn) error {
	return cmp.Or(refusePrivate(network, address, nil), refusePublic(network, address, nil))
}

// checkURL reports what can be seen to be wrong with a destination without looking it up.
func checkURL(destination string, allowPrivate bool) error {
	if len(destination) > maxURLBytes {
		return fmt.Errorf("must be at most %d bytes", maxURLBytes)
	}
	parsed, err := url.Parse(destination)
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return errors.New("must look like https://example.com/path")
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); parsed.Port() != "" && (err != nil || port == 0) {
		return errors.New("must have a port from 1 to 65535")
	}
	// Where private addresses are refused, a name can only be of use if it is public.
	public := !allowPrivate
	if address, err := netip.ParseAddr(parsed.Hostname()); err == nil {
		public = isPublic(address)
	}
	switch {
	case !public && !allowPrivate:
		return fmt.Errorf("must be public: %w", errPrivate)
	case public && parsed.Scheme == "http":
		return errPlain
	default:
		return nil
	}
}
