package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// ErrNoLoopback means that the page cannot be served, as in some sandboxes.
var ErrNoLoopback = errors.New("cannot listen on loopback for the browser page")

// A server answers only requests that know its token and come from its own page.
type server struct {
	listener net.Listener
	port     string
	token    string
	http     *http.Server
}

func listen() (*server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoLoopback, err)
	}
	// In a sandbox whose loopback is down, listening works and nobody can connect.
	probe, err := net.DialTimeout("tcp4", listener.Addr().String(), 2*time.Second)
	if err != nil {
		_ = listener.Close()
		return nil, fmt.Errorf("%w: %w", ErrNoLoopback, err)
	}
	_ = probe.Close()
	return &server{listener: listener, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), token: rand.Text()}, nil
}

func (s *server) url() string { return "http://127.0.0.1:" + s.port + "/" + s.token + "/" }

func (s *server) serve(routes http.Handler) {
	s.http = &http.Server{
		Handler:           s.guard(http.StripPrefix("/"+s.token, routes)),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10, // every other server on 127.0.0.1 shares its cookies
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go func() { _ = s.http.Serve(s.listener) }() // it returns when closed
}

// close lets the replies under way finish. It does not wait long, since browsers
// open spare connections that never say anything.
func (s *server) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 150*time.Millisecond)
	defer cancel()
	_ = s.http.Shutdown(ctx)
	_ = s.http.Close()
}

const (
	// Trusted types with no policy make the browser refuse any text as markup.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
	// maxBody has room for the longest answer with every character escaped.
	maxBody = 128 << 10
)

func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")

		token, _, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !s.isOwn(r):
			http.Error(w, "This page answers only to itself.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "No check is here. 'git sphinx check --browser' opens yours.", http.StatusNotFound)
		case r.ContentLength > maxBody:
			http.Error(w, "The request is over the limit of 128 KiB.", http.StatusRequestEntityTooLarge)
		case !inFolder: // the page's own links are relative
			http.Redirect(w, r, "/"+s.token+"/", http.StatusTemporaryRedirect)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			next.ServeHTTP(w, r)
		}
	})
}

// isOwn turns away another site's name that resolves to loopback, and another
// site's script. Browsers send an Origin with everything but a plain read.
func (s *server) isOwn(r *http.Request) bool {
	if r.Host != "127.0.0.1:"+s.port && r.Host != "localhost:"+s.port {
		return false
	}
	origin := r.Header.Get("Origin")
	return origin == "http://"+r.Host || origin == "" && (r.Method == http.MethodGet || r.Method == http.MethodHead)
}
