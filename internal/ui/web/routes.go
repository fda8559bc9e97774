package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"strconv"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

//go:embed assets
var assets embed.FS

func (p *Page) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "index.html") })
	mux.HandleFunc("GET /{name}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, r.PathValue("name")) })
	mux.Handle("GET /state", endpoint(p.getState))
	mux.Handle("POST /act", endpoint(p.postAction))
	mux.Handle("GET /checks/{check}/files", endpoint(p.getFiles))
	mux.Handle("GET /checks/{check}/files/{file}", endpoint(p.getDiff))
	return mux
}

// serveAsset names the types itself, since Windows takes them from a registry
// that often has them wrong, and a script of the wrong type does not run.
func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content)
}

// An endpoint replies with JSON: its value, or a [problem].
type endpoint func(*http.Request) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	value, err := e(r)
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(statusOf(err))
		value = problemOf(err)
	}
	_ = json.NewEncoder(w).Encode(value) // the tab may be gone
}

func statusOf(err error) int {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, evidence.ErrNotFound):
		return http.StatusNotFound
	case hint.IsRefusal(err), gate.IsStale(err):
		return http.StatusConflict
	}
	return http.StatusBadRequest
}

func (p *Page) getState(r *http.Request) (any, error) {
	version, _ := strconv.Atoi(r.FormValue("after")) // with none, it replies at once
	return p.feed.after(r.Context(), version), nil
}

// postAction replies when the action is done. What came of it is in the state.
func (p *Page) postAction(r *http.Request) (any, error) {
	var a action
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&a); err != nil {
		return nil, err
	}
	return struct{}{}, p.act(a)
}

// index reads a part of the path that picks one of count things.
func index(r *http.Request, name string, count int) (int, error) {
	i, err := strconv.Atoi(r.PathValue(name))
	if err != nil || i < 0 || i >= count {
		return 0, evidence.ErrNotFound
	}
	return i, nil
}

func (p *Page) getFiles(r *http.Request) (any, error) {
	i, err := index(r, "check", len(p.checks))
	if err != nil {
		return nil, err
	}
	return listFiles(p.checks[i]), nil
}

// getDiff takes files by their place in the list, so no path comes from outside.
func (p *Page) getDiff(r *http.Request) (any, error) {
	i, err := index(r, "check", len(p.checks))
	if err != nil {
		return nil, err
	}
	change := p.checks[i].Change
	file, err := index(r, "file", len(change.Files()))
	if err != nil {
		return nil, err
	}
	var want window
	if query := r.FormValue("window"); query != "" {
		if err := json.Unmarshal([]byte(query), &want); err != nil {
			return nil, err
		}
	}
	// A tab that goes away must not cancel the read: the object reader is shared.
	d, err := change.Diff(context.WithoutCancel(r.Context()), change.Files()[file].Path)
	if err != nil {
		return nil, err
	}
	return p.diffs.rows(d, want), nil
}
