package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// An Endpoint is a provider at an address that is safe to send code to.
type Endpoint struct {
	Provider
	// base is nil for a program.
	base *url.URL
}

const setBaseURL = "run 'git config --global sphinx.baseUrl https://HOST/v1'"

// Locate checks a provider's name and address, without using the network.
// An empty baseURL means the provider's own.
func Locate(provider, baseURL string) (Endpoint, error) {
	p, ok := Lookup(provider)
	if !ok {
		return Endpoint{}, hint.Wrap(fmt.Errorf("unknown provider %q", provider),
			"set sphinx.provider to builtin, command, or one of: "+strings.Join(Names(), ", "))
	}
	if p.IsProgram() {
		return Endpoint{Provider: p}, nil
	}
	base, err := parseBase(cmp.Or(strings.TrimSpace(baseURL), p.BaseURL))
	if err != nil {
		return Endpoint{}, hint.Wrap(fmt.Errorf("provider %s: %w", p.Name, err), setBaseURL)
	}
	return Endpoint{Provider: p, base: base}, nil
}

// parseBase never repeats the text in an error, since it may hold a password.
func parseBase(text string) (*url.URL, error) {
	if text == "" {
		return nil, errors.New("sphinx.baseUrl is not set")
	}
	base, err := url.Parse(text)
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "https" && base.Scheme != "http":
		return nil, errors.New("sphinx.baseUrl is not an http or https URL")
	case base.User != nil:
		return nil, errors.New("sphinx.baseUrl holds a user name or password; keep a key with 'git sphinx auth set' instead")
	case base.Scheme == "http" && !isLoopback(base.Hostname()):
		return nil, fmt.Errorf("plain HTTP is only allowed to loopback addresses, and %s is not one; use https", base.Hostname())
	}
	base.Host = strings.ToLower(base.Host)
	base.Host = strings.TrimSuffix(base.Host, map[string]string{"http": ":80", "https": ":443"}[base.Scheme])
	base.Fragment = ""
	return base, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.Unmap().IsLoopback()
}

// Origin is the scheme, host and port. Stored keys are filed under it. It is
// empty for a program.
func (e Endpoint) Origin() string {
	if e.base == nil {
		return ""
	}
	return e.base.Scheme + "://" + e.base.Host
}

// OnThisMachine reports whether requests go to a loopback address.
func (e Endpoint) OnThisMachine() bool {
	return e.base != nil && isLoopback(e.base.Hostname())
}

// official reports whether this is the provider's own service.
func (e Endpoint) official() bool {
	if e.base == nil {
		return false
	}
	ours := func(domain string) bool { return strings.HasSuffix(e.base.Host, domain) }
	return strings.HasPrefix(e.BaseURL+"/", e.Origin()+"/") || slices.ContainsFunc(e.domains, ours)
}

// target is the URL that requests are posted to. A base that already ends in
// the dialect's path is accepted too.
func (e Endpoint) target() *url.URL {
	target := *e.base
	target.Path, target.RawPath = e.wire.path(strings.TrimRight(target.Path, "/")), ""
	return &target
}

// String says where requests go. It leaves out the query, which may be secret.
func (e Endpoint) String() string {
	if e.IsProgram() {
		return "the " + e.Name + " program"
	}
	return e.Origin() + e.target().EscapedPath()
}

func withSuffix(path, suffix string) string { return strings.TrimSuffix(path, suffix) + suffix }
