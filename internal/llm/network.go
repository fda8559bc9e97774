package llm

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// errDropped marks a connection that broke before any reply, which is worth
// another attempt.
var errDropped = errors.New("the connection was dropped")

// A connectError means that the request never left.
type connectError struct{ cause, advice string }

func (e *connectError) Error() string { return e.cause }

const trustAdvice = "if a gateway or proxy signs it, run 'git config --global sphinx.caBundle FILE' with its authority's PEM file"

// newHTTPClient obeys the proxy variables, trusts the system's authorities and
// those in caBundle, and follows no redirect: the key and the code go to the
// configured address or nowhere.
func newHTTPClient(caBundle string, endpoint Endpoint) (*http.Client, error) {
	transport := &http.Transport{
		DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSClientConfig:     &tls.Config{MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout: 15 * time.Second,
		IdleConnTimeout:     time.Minute,
		ForceAttemptHTTP2:   true,
	}
	if !endpoint.OnThisMachine() {
		transport.Proxy = http.ProxyFromEnvironment
	}
	if caBundle != "" {
		roots, err := loadRoots(caBundle)
		if err != nil {
			return nil, &connectError{"sphinx.caBundle: " + err.Error(), "set sphinx.caBundle to a file of PEM certificates, or unset it"}
		}
		transport.TLSClientConfig.RootCAs = roots
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, CheckRedirect: stay}, nil
}

func loadRoots(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}

// diagnose names, in one line, why there was no reply.
func (c *Client) diagnose(err error) error {
	var wrapper *url.Error
	if errors.As(err, &wrapper) {
		err = wrapper.Err // the wrapper repeats the URL, query and all
	}
	if problem := diagnoseTLS(c.base.Host, err); problem != nil {
		return problem
	}
	var op *net.OpError
	switch {
	case errors.As(err, &op) && op.Op == "proxyconnect":
		return &connectError{fmt.Sprintf("cannot reach the proxy: %v", op.Err), "check HTTPS_PROXY and NO_PROXY"}
	case errors.As(err, &op) && op.Op == "dial":
		advice := "check the network and sphinx.baseUrl"
		if c.OnThisMachine() {
			advice = "start the model's server, or correct sphinx.baseUrl"
		}
		return &connectError{fmt.Sprintf("cannot reach %s: %v", c.base.Host, op.Err), advice}
	}
	return fmt.Errorf("%w: %s", errDropped, oneLine(err.Error(), 200))
}

func diagnoseTLS(host string, err error) error {
	fail := func(cause, advice string) error { return &connectError{"TLS to " + host + " failed: " + cause, advice} }
	var (
		unknown  x509.UnknownAuthorityError
		name     x509.HostnameError
		invalid  x509.CertificateInvalidError
		rejected *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, &unknown):
		return fail("its certificate is signed by an unknown authority", trustAdvice)
	case errors.As(err, &name):
		return fail("its certificate is for another name", "check the host in sphinx.baseUrl")
	case errors.As(err, &invalid) && invalid.Reason == x509.Expired:
		return fail("its certificate has expired or is not yet valid", "check this machine's clock, or have the certificate renewed")
	case errors.As(err, &rejected):
		return fail(oneLine(rejected.Err.Error(), 200), trustAdvice)
	case errors.Is(err, http.ErrSchemeMismatch):
		return fail("the server speaks plain HTTP", "for a server on this machine, begin sphinx.baseUrl with http://")
	case strings.Contains(err.Error(), "tls: "):
		return fail(oneLine(err.Error(), 200), "check sphinx.baseUrl and any proxy")
	}
	return nil
}
