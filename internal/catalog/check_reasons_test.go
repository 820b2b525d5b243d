package catalog

import "testing"

func TestAReasonKeepsOnlyTheHostOfAURL(t *testing.T) {
	for reason, want := range map[string]string{
		`Get "https://shop.example.com:8443/a?key=s3cr3t": dial failed`:                  `Get "shop.example.com:8443": dial failed`,
		"redirect from HTTP://me:s3cr3t@a.example.com/x to https://b.example.com#s3cr3t": "redirect from a.example.com to b.example.com",
		"bad https://monitor:s3cr3t/Zq==@host/ url":                                      "bad (a URL) url",
	} {
		if got := withoutURLs(reason); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
