package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// When core.hooksPath names a folder that other repositories or people share,
// nothing may be written there. The relay is a folder inside the git directory
// that takes its place, for this repository only, and hands every hook on.
//
// It is switched on by a conditional include rather than by setting
// core.hooksPath itself. The user's value stays where it is and can change, and
// a repository that is moved falls back to it instead of running no hooks.
const (
	relayName = "sphinx-hooks"
	notRelay  = "!/" + relayName + "$" // a value pattern for git config

	theirDir = `$(git config --path --get core.hooksPath '` + notRelay + `' || printf %s "${0%/*}/../hooks")`
)

// alwaysRelayed are handed on even if the shared folder does not have them
// yet. The others are costly or change what git does merely by existing, so
// they are handed on only if they are there.
var (
	alwaysRelayed = []string{
		"applypatch-msg", "commit-msg", "post-applypatch", "post-checkout", "post-commit", "post-merge", "post-rewrite",
		"pre-applypatch", "pre-auto-gc", "pre-commit", "pre-merge-commit", "pre-push", "pre-rebase", "prepare-commit-msg",
	}
	relayedIfPresent = []string{
		"p4-changelist", "p4-post-changelist", "p4-pre-submit", "p4-prepare-changelist", "post-index-change", "post-receive",
		"post-update", "pre-receive", "proc-receive", "push-to-checkout", "reference-transaction", "sendemail-validate", "update",
	}
)

func (l *layout) relay() string { return filepath.Join(l.common, relayName) }

func (l *layout) relayFile(name string) string { return filepath.Join(l.relay(), name) }

func (l *layout) relayed() bool { return l.effective == l.relay() }

func forwarder(name string) string {
	return "#!/bin/sh\n# git-sphinx relay (format 1): 'git sphinx uninstall' removes it.\n" +
		`theirs="` + theirDir + "/" + name + "\"\n" + `[ ! -x "$theirs" ] || exec "$theirs" "$@"` + "\n"
}

func (e *editor) putRelay(ctx context.Context, event string) error {
	if scope, _ := e.hooksPath(ctx); scope == "command" || scope == "worktree" {
		return e.whyDead(ctx, event) // an include could not override it
	}
	text := script(event, e.Program, `"`+theirDir+"/"+event+`"`, `"rm '${0%/*}/config'"`)
	if err := e.writeScript(event, e.relayFile(event), text); err != nil {
		return err
	}
	for _, name := range slices.Concat(alwaysRelayed, relayedIfPresent) {
		path := e.relayFile(name)
		if userfile.Exists(path) || !slices.Contains(alwaysRelayed, name) && !executable(filepath.Join(e.theirs, name)) {
			continue
		}
		if err := e.writeScript(name, path, forwarder(name)); err != nil {
			return err
		}
	}
	if e.relayed() {
		return nil
	}
	return e.switchToRelay(ctx)
}

func (e *editor) switchToRelay(ctx context.Context) error {
	if _, err := e.git(ctx, "config", "--file", e.relayFile("config"), "core.hooksPath", filepath.ToSlash(e.relay())); err != nil {
		return err
	}
	// Removing first puts the includes last in the file, where they win.
	if err := e.removeIncludes(ctx); err != nil {
		return err
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(filepath.ToSlash(e.common))
	for _, pattern := range []string{literal, literal + "/worktrees/"} {
		if _, err := e.git(ctx, "config", "--local", "--add", "includeIf.gitdir:"+pattern+".path", relayName+"/config"); err != nil {
			return err
		}
	}
	e.Changed, e.effective = true, e.relay()
	e.note("Git takes its hooks from %s, which is shared and was not touched. This repository now uses %s, which runs those hooks first.",
		e.shown(e.theirs), e.shown(e.relay()))
	return nil
}

func (e *editor) removeIncludes(ctx context.Context) error {
	ours := "^" + relayName + "/config$"
	keys, _ := e.git(ctx, "config", "--local", "--name-only", "--get-regexp", `^includeif\..*\.path$`, ours)
	for _, key := range slices.Compact(strings.FieldsFunc(keys, func(r rune) bool { return r == '\n' })) {
		e.Changed = true
		if _, err := e.git(ctx, "config", "--local", "--unset-all", key, ours); err != nil {
			return err
		}
	}
	return nil
}

// removeRelayHook leaves a plain forwarder in place of our hook.
func (e *editor) removeRelayHook(event string) error {
	if !isOurs(e.relayFile(event)) {
		return nil
	}
	return e.writeScript(event, e.relayFile(event), forwarder(event))
}

func (e *editor) removeRelay(ctx context.Context) error {
	if err := e.removeIncludes(ctx); err != nil {
		return err
	}
	entries, _ := os.ReadDir(e.relay())
	var errs []error
	for _, entry := range entries {
		if path := e.relayFile(entry.Name()); entry.Name() == "config" || head(path) == forwarder(entry.Name()) {
			errs = append(errs, os.Remove(path))
		}
	}
	if len(entries) > 0 && os.Remove(e.relay()) != nil {
		e.note("%s holds files that install did not write. Git no longer runs them.", e.shown(e.relay()))
	}
	return errors.Join(errs...)
}
