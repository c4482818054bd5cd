package webhook

import (
	"errors"
	"net"
	"strings"
	"testing"
)

// These are plain values: nothing here opens a socket.
func TestOnlyPublicAddressesPassTheGuard(t *testing.T) {
	for want, hosts := range map[bool][]string{
		true: {
			"1.2.3.4", "100.63.255.255", "100.128.0.0", "172.15.255.255", "172.32.0.0", "223.255.255.254",
			"2600::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4",
		},
		false: {
			"0.0.0.0", "0.1.2.3", "10.0.0.1", "100.64.0.1", "127.0.0.1", "127.255.0.9", "169.254.1.1", "172.16.0.1",
			"172.31.255.255", "192.0.0.8", "192.168.1.1", "198.19.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255",
			"::", "::1", "::10.0.0.1", "::ffff:127.0.0.1", "::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1",
			"2001::1", "2002:a00:1::", "2002:a00:1::%eth0", "fc00::1", "fd12::1", "fe80::1", "fe80::1%eth0", "fec0::1", "ff02::1",
		},
	} {
		for _, host := range hosts {
			if err := refusePrivate("tcp", net.JoinHostPort(host, "443"), nil); (err == nil) != want {
				t.Errorf("%s: the guard says %v, want public = %t", host, err, want)
			}
			if err := refusePublic("tcp", net.JoinHostPort(host, "80"), nil); errors.Is(err, errPlain) != want {
				t.Errorf("%s: the guard of plain HTTP says %v, want public = %t", host, err, want)
			}
		}
	}
}

func TestCheckURL(t *testing.T) {
	for _, c := range []struct {
		url          string
		allowPrivate bool
		want         string
	}{
		{url: "https://example.com/hook?token=a"},
		{url: "HTTPS://user:password@example.com:8080"},
		{url: "HTTP://example.com", want: "https"},
		{url: "http://1.2.3.4/", want: "https"},
		{url: "http://1.2.3.4/", allowPrivate: true, want: "https"},
		{url: "https://1.2.3.4/", allowPrivate: true},
		{url: "http://receiver:9000/", allowPrivate: true},
		{url: "http://10.0.0.1/", allowPrivate: true},
		{url: "http://10.0.0.1/", want: "TILL_WEBHOOKS_ALLOW_PRIVATE"},
		{url: "http://[::ffff:127.0.0.1]:80/", want: "TILL_WEBHOOKS_ALLOW_PRIVATE"},
		{url: "", want: "must look like"},
		{url: "example.com/hook", want: "must look like"},
		{url: "ftp://example.com", want: "must look like"},
		{url: "http://:80/", want: "must look like"},
		{url: "https://example.com/\x00", want: "must look like"},
		{url: "https://example.com:65536", want: "port"},
		{url: "https://example.com/" + strings.Repeat("a", maxURLBytes), want: "at most"},
	} {
		err := checkURL(c.url, c.allowPrivate)
		if (err == nil) != (c.want == "") || (err != nil && !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%.50q: got %v, want %q", c.url, err, c.want)
		}
	}
}
