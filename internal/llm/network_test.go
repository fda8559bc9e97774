package llm

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// tunnelTo is the loopback address that the proxy connects every tunnel to.
var tunnelTo atomic.Value

// TestMain starts the proxy, because Go reads its variables once. It also keeps
// any request that is not for loopback from leaving the machine.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		address, _ := tunnelTo.Load().(string)
		server, err := net.Dial("tcp", address)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer server.Close()
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(server, client) }()
		_, _ = io.Copy(client, server)
	}))
	defer proxy.Close()
	os.Setenv("HTTPS_PROXY", proxy.URL)
	os.Unsetenv("NO_PROXY")
	os.Unsetenv("no_proxy")
	m.Run()
}

// secureServer has a certificate of its own for model.test, and returns the
// path of a bundle that trusts it.
func secureServer(t *testing.T, expires time.Time) (*httptest.Server, string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{"model.test"}, NotAfter: expires, IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	bundle := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))

	server := httptest.NewUnstartedServer(reply(200, goodReply))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
	server.StartTLS()
	t.Cleanup(server.Close)
	tunnelTo.Store(server.Listener.Addr().String())
	return server, bundle
}

func sendTrusting(t *testing.T, url, bundle string) error {
	t.Helper()
	client := clientOf(t, "openai-compatible", url)
	client.config.CABundle = bundle
	client, err := New(client.config)
	require.NoError(t, err)
	_, err = client.Send(t.Context(), sampleRequest())
	if err != nil {
		assert.NotContains(t, err.Error(), "\n")
		assert.NotEmpty(t, hint.Of(err))
		assert.Zero(t, meterOf(client).requests, "a request that never left is not counted")
	}
	return err
}

func TestTLSThroughAProxy(t *testing.T) {
	server, bundle := secureServer(t, time.Now().Add(time.Hour))
	assert.NoError(t, sendTrusting(t, "https://model.test/v1", bundle))
	assert.Regexp(t, "TLS to model.test failed: .*(unknown authority|not trusted)", sendTrusting(t, "https://model.test/v1", ""))
	assert.ErrorContains(t, sendTrusting(t, server.URL, bundle), "for another name")
	assert.ErrorContains(t, sendTrusting(t, server.URL, os.DevNull), "holds no PEM certificate")

	_, bundle = secureServer(t, time.Now().Add(-time.Hour))
	assert.ErrorContains(t, sendTrusting(t, "https://model.test/v1", bundle), "has expired")
}

func TestAServerThatIsNotThere(t *testing.T) {
	server := httptest.NewServer(reply(200, goodReply))
	assert.ErrorContains(t, sendTrusting(t, strings.Replace(server.URL, "http", "https", 1), ""), "speaks plain HTTP")
	server.Close()
	err := sendTrusting(t, server.URL+"?token=hidden", "")
	require.ErrorContains(t, err, "cannot reach 127.0.0.1")
	assert.NotContains(t, err.Error(), "hidden")
}

// Locate only reads text: nothing here is contacted.
func TestLocate(t *testing.T) {
	for _, c := range []struct{ provider, base, want string }{
		{"OpenAI", "", "https://api.openai.com/v1/responses"},
		{"anthropic", "https://gateway.test", "https://gateway.test/v1/messages"},
		{"azure", "https://team.test/", "https://team.test/openai/v1/responses"},
		{"ollama", "http://[::1]:9/v1/", "http://[::1]:9/api/chat"},
		{"LM-Studio", "http://LOCALHOST:9/v1", "http://localhost:9/v1/chat/completions"},
		{"openai-compatible", "https://a.test:443/v1/chat/completions?key=secret", "https://a.test/v1/chat/completions"},
		{"openai-compatible", "", "is not set"},
		{"openai-compatible", "a.test/v1", "not an http or https URL"},
		{"openai-compatible", "http://a.test/v1", "only allowed to loopback"},
		{"openai-compatible", "http://localhost.a.test/v1", "only allowed to loopback"},
		{"openai-compatible", "https://me:secret@a.test/v1", "holds a user name"},
		{"antropic", "", "unknown provider"},
	} {
		endpoint, err := Locate(c.provider, c.base)
		if err != nil {
			assert.ErrorContains(t, err, c.want)
			assert.NotContains(t, err.Error(), "secret")
		} else {
			assert.Equal(t, c.want, endpoint.String())
		}
	}
}
