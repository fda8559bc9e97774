package agents

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hooks"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// sameBranch lists what can change the content of an operation but not the
// branch that it is on; "" is any program but git.
var sameBranch = []string{"", "add", "commit", "mv", "restore", "rm"}

func (g rehearsal) commit(ctx context.Context) error {
	branch, err := g.repo.Branch(ctx)
	if err != nil || branch == "" {
		return err
	}
	covered := g.policy.Covers(gate.PreCommit, "", branch)
	fromFiles := g.op.Has("all") || len(g.op.Operands) > 0
	if g.after("") || fromFiles && g.after() || g.op.Has("patch", "interactive", "pathspec-from-file") || slices.ContainsFunc(g.op.Operands, hasMagic) {
		return g.unclear(covered)
	}
	if !fromFiles {
		return g.hook(ctx, "", nil, hooks.PreCommit)
	}
	dir, err := os.MkdirTemp("", "git-sphinx-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	index := filepath.Join(dir, "index")
	if g.stage(ctx, index) != nil {
		return g.unclear(covered)
	}
	return g.hook(ctx, "", []string{"GIT_INDEX_FILE=" + index}, hooks.PreCommit)
}

func hasMagic(pathspec string) bool { return strings.HasPrefix(pathspec, ":") }

// stage builds the temporary index that `commit -a` or `commit PATH` would.
func (g rehearsal) stage(ctx context.Context, index string) error {
	git := func(args ...string) ([]byte, error) {
		return gitx.Git(ctx, g.op.Dir, gitx.Call{Args: args, AsUser: true, Env: []string{"GIT_INDEX_FILE=" + index}})
	}
	current, err := userfile.Read(g.repo.Index)
	if err != nil || current == "" {
		return err
	}
	if err := os.WriteFile(index, []byte(current), 0o600); err != nil {
		return err
	}
	// Git rereads a file that is as new as the index, so the copy must not look newer.
	if info, err := os.Stat(g.repo.Index); err == nil {
		_ = os.Chtimes(index, info.ModTime(), info.ModTime())
	}
	if _, err := git(append([]string{"add", "--update", "--"}, g.op.Operands...)...); err != nil || g.op.Has("all", "include") {
		return err
	}
	// With paths alone, whatever else is staged stays out of the commit.
	others := []string{"reset", "--quiet", "--", ":/"}
	for _, path := range g.op.Operands {
		others = append(others, ":(exclude)"+path)
	}
	_, err = git(others...)
	return err
}

func (g rehearsal) push(ctx context.Context) error {
	target, specs, err := g.refspecs(ctx)
	if err != nil || target.Remote == "" {
		return err
	}
	var lines strings.Builder
	for _, spec := range specs {
		source, ref := g.resolve(ctx, spec)
		if source == "" || !strings.HasPrefix(ref, "refs/heads/") {
			continue
		}
		tip := g.parse(ctx, source+"^{commit}")
		if tip == "" || g.after("") {
			if err := g.unclear(g.policy.Covers(gate.PrePush, target.Remote, ref)); err != nil {
				return err
			}
			continue
		}
		base := cmp.Or(g.parse(ctx, gitx.TrackingRef(target.Remote, ref)), strings.Repeat("0", len(tip)))
		fmt.Fprintf(&lines, "%s %s %s %s\n", source, tip, ref, base)
	}
	if lines.Len() == 0 {
		return nil
	}
	return g.hook(ctx, lines.String(), nil, hooks.PrePush, "--", target.Remote, target.URL)
}

// refspecs returns where the push goes, and what it sends with no patterns left.
func (g rehearsal) refspecs(ctx context.Context) (target gitx.Target, specs []string, err error) {
	branch, err := g.repo.Branch(ctx)
	if err != nil {
		return target, nil, err
	}
	if target, err = g.repo.PushTarget(ctx, cmp.Or(branch, "HEAD")); err != nil {
		return target, nil, err
	}
	config, err := g.repo.Config(ctx)
	if err != nil {
		return target, nil, err
	}
	remote := g.op.Options["repo"]
	if len(g.op.Operands) > 0 {
		remote, specs = g.op.Operands[0], g.op.Operands[1:]
	}
	if remote = cmp.Or(config.RemoteAt(remote), remote); remote != "" && remote != target.Remote {
		url, _ := g.repo.Run(ctx, "remote", "get-url", "--push", "--", remote)
		target = gitx.Target{Remote: remote, URL: cmp.Or(url, remote), Ref: branch}
	}
	switch configured := config["remote."+target.Remote+".push"]; {
	case len(specs) > 0, g.op.Has("tags"):
	case g.op.Has("all", "branches", "mirror"), len(configured) == 0 && config.Get("push.default") == "matching":
		specs = []string{":"}
	case len(configured) > 0:
		specs = configured
	case branch != "":
		specs = []string{branch + ":" + target.Ref}
	}
	specs, err = g.expand(ctx, specs)
	return target, specs, err
}

// expand replaces patterns with the local branches that they match.
func (g rehearsal) expand(ctx context.Context, specs []string) ([]string, error) {
	branches, err := g.repo.Run(ctx, "for-each-ref", "--format=%(refname)", "refs/heads/")
	var plain []string
	for _, spec := range specs {
		if spec = strings.TrimPrefix(spec, "+"); spec == ":" {
			spec = "refs/heads/*"
		}
		from, to, _ := strings.Cut(spec, ":")
		prefix, suffix, pattern := strings.Cut(from, "*")
		if !pattern {
			plain = append(plain, spec)
			continue
		}
		for _, branch := range strings.Fields(branches) {
			if rest, ok := strings.CutPrefix(branch, prefix); ok && strings.HasSuffix(rest, suffix) {
				plain = append(plain, branch+":"+strings.Replace(cmp.Or(to, from), "*", strings.TrimSuffix(rest, suffix), 1))
			}
		}
	}
	return slices.Compact(plain), err
}

// resolve returns a refspec's source and the full name of its destination.
func (g rehearsal) resolve(ctx context.Context, spec string) (source, ref string) {
	source = spec
	if colon := strings.LastIndex(spec, ":"); colon >= 0 {
		source, ref = spec[:colon], spec[colon+1:]
	}
	switch full := g.parse(ctx, source, "--symbolic-full-name"); {
	case ref == "":
		return source, full
	case strings.HasPrefix(ref, "refs/"):
		return source, ref
	}
	return source, "refs/heads/" + strings.TrimPrefix(ref, "heads/")
}

// parse returns what git makes of a revision, or "".
func (g rehearsal) parse(ctx context.Context, revision string, options ...string) string {
	out, _ := g.repo.Run(ctx, slices.Concat([]string{"rev-parse", "--verify", "--quiet"}, options, []string{"--end-of-options", revision})...)
	return out
}
