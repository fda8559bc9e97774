package gitx

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// An Update is one line of a pre-push hook's input.
type Update struct {
	// Source is the revision as it was typed.
	Source string
	// New is the object to send, or "" for a deletion.
	New string
	// Ref is the full name of the destination.
	Ref string
	// Old is the object at the destination, or "" if the ref is new.
	Old string
}

// ReadUpdates reads a pre-push hook's input.
func ReadUpdates(in io.Reader) ([]Update, error) {
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, fmt.Errorf("read the refs to push: %w", err)
	}
	var updates []Update
	// A source may hold spaces, so a record is read from the right. It may even
	// hold line breaks, if it searches commit messages.
	start := ""
	for line := range strings.Lines(string(data)) {
		f := strings.Split(strings.TrimRight(line, "\r\n"), " ")
		n := len(f)
		if n < 4 || !isID(f[n-3]) || !isID(f[n-1]) {
			start += line
			continue
		}
		if start = strings.TrimLeft(start, "\r\n"); start != "" && !strings.Contains(start, ":/") && !strings.Contains(start, "{") {
			break
		}
		source := start + strings.Join(f[:n-3], " ")
		updates = append(updates, Update{Source: source, New: orNone(f[n-3]), Ref: f[n-2], Old: orNone(f[n-1])})
		start = ""
	}
	if rest := strings.TrimSpace(start); rest != "" {
		return nil, hint.Errorf("give one line for each ref: LOCAL-REF LOCAL-OBJECT REMOTE-REF REMOTE-OBJECT",
			"cannot read the ref line %.120q", rest)
	}
	return updates, nil
}

// WithoutCredentials removes the user information, query and fragment from a URL,
// since a token can be a password, a user name or a parameter. Paths and the scp
// form "user@host:path" are returned as they are.
func WithoutCredentials(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	if !ok {
		if user, place, _ := strings.Cut(url, "@"); strings.Contains(user, ":") && !strings.ContainsAny(user, `/\`) && strings.Contains(place, ":") {
			return place
		}
		return url
	}
	authority, _, _ := strings.Cut(rest, "/")
	// What follows a colon, if it is no port, is a password with a slash in it.
	if _, port, _ := strings.Cut(authority, ":"); !strings.ContainsAny(authority, "@[") && strings.Trim(port, "0123456789") != "" {
		authority = rest
	}
	rest = rest[strings.LastIndex(authority, "@")+1:]
	if end := strings.IndexAny(rest, "?#"); end >= 0 && strings.Contains(scheme, "http") {
		rest = rest[:end]
	}
	return scheme + "://" + rest
}

// A Target is where a plain "git push" would send a branch.
type Target struct {
	// Remote and URL are "" if the repository has no remote to push to.
	Remote, URL string
	Ref         string
}

// PushTarget predicts the target of a branch from the settings alone.
func (r *Repo) PushTarget(ctx context.Context, branch string) (Target, error) {
	config, err := r.Config(ctx)
	if err != nil {
		return Target{}, err
	}
	key := "branch." + strings.TrimPrefix(branch, "refs/heads/") + "."
	upstream := config.Get(key + "remote")
	t := Target{Ref: branch, Remote: cmp.Or(config.Get(key+"pushremote"), config.Get("remote.pushdefault"))}
	if t.Remote == "" && upstream != "." {
		t.Remote = upstream
	}
	if t.Remote = cmp.Or(t.Remote, config.defaultRemote()); t.Remote == "" {
		return t, nil
	}
	if mode := config.Get("push.default"); t.Remote == upstream && (mode == "upstream" || mode == "tracking") {
		t.Ref = cmp.Or(config.Get(key+"merge"), branch)
	}
	if config.Get("remote."+t.Remote+".push") != "" {
		mapped, err := r.Run(ctx, "for-each-ref", "--count=1", "--format=%(push:remoteref)", branch)
		if err != nil {
			return t, err
		}
		t.Ref = cmp.Or(mapped, branch)
	}
	if config.Get("remote."+t.Remote+".url") == "" { // a URL in place of a name
		t.URL = t.Remote
		return t, nil
	}
	t.URL, err = r.Run(ctx, "remote", "get-url", "--push", "--", t.Remote)
	return t, err
}

// TrackingRef returns the remote-tracking ref of a remote's branch.
func TrackingRef(remote, ref string) string {
	return "refs/remotes/" + remote + "/" + strings.TrimPrefix(ref, "refs/heads/")
}
