package agents

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/jsonedit"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// Install writes the named agents' settings, and returns the files that this
// changed. If any file cannot be merged into, none is written.
func Install(repo *gitx.Repo, names []string, options Options) ([]string, error) {
	if repo.Root == "" {
		return nil, hint.New("agents' settings need a working tree", "run this in a clone that has one")
	}
	m, err := recall(repo)
	if err != nil {
		return nil, err
	}
	var all []part
	for _, name := range names {
		all = append(all, parts(repo.Root, name, options)...)
	}
	if _, err := preview(repo.Root, all); err != nil {
		return nil, err
	}
	changed, err := apply(repo.Root, all, func(p part, text string) (string, error) { return p.add(text, m) })
	return changed, errors.Join(err, m.save())
}

// Uninstall removes our entries from every agent's files, and returns those
// that this changed. It goes on past a file that it cannot read.
func Uninstall(repo *gitx.Repo) ([]string, error) {
	if repo.Root == "" {
		return nil, nil
	}
	m, err := recall(repo)
	if err != nil {
		return nil, err
	}
	changed, err := apply(repo.Root, everyPart(repo.Root), func(p part, text string) (string, error) { return p.remove(text, m) })
	if err != nil {
		return changed, hint.Wrap(err, "mend that file, then run 'git sphinx uninstall' again")
	}
	m.Empty, m.Breaches = nil, nil
	return changed, m.save()
}

func apply(root string, all []part, change func(part, string) (string, error)) (changed []string, err error) {
	var failed []string
	for _, p := range all {
		if slices.Contains(failed, p.file()) {
			continue
		}
		did, problem := userfile.Edit(root, filepath.Join(root, p.file()), func(text string) (string, error) { return change(p, text) })
		if problem != nil {
			err, failed = errors.Join(err, problem), append(failed, p.file())
		} else if did && !slices.Contains(changed, p.file()) {
			changed = append(changed, p.file())
		}
	}
	return changed, err
}

// preview returns the files that adding the parts would change.
func preview(root string, all []part) (stale []string, err error) {
	for _, p := range all {
		path := filepath.Join(root, p.file())
		text, err := userfile.Read(path)
		if err != nil {
			return nil, err
		}
		added, err := p.add(text, &memory{})
		if err != nil {
			return nil, hint.Wrap(fmt.Errorf("%s: %w", p.file(), err), "mend that file, then run 'git sphinx install --agents' again")
		}
		if added == text || slices.Contains(stale, p.file()) {
			continue
		}
		if err := userfile.CheckInside(root, path); err != nil {
			return nil, hint.Wrap(err, "replace that link with a file of the project's own")
		}
		stale = append(stale, p.file())
	}
	return stale, nil
}

// Installed lists the agents that have a hook or a server entry of ours.
func Installed(root string) []string {
	return slices.DeleteFunc(Names(), func(name string) bool {
		return !slices.ContainsFunc(parts(root, name, Options{}), func(p part) bool {
			text, _ := userfile.Read(filepath.Join(root, p.file()))
			rest, err := p.remove(text, &memory{})
			_, shared := p.(paragraph)
			return !shared && (err != nil || rest != text)
		})
	})
}

// Check returns what is wrong with an installed agent's settings, or nil.
func Check(root, name string, options Options) error {
	all := parts(root, name, options)
	stale, err := preview(root, all)
	if err != nil {
		return err
	}
	if len(stale) > 0 {
		return hint.Errorf("run 'git sphinx install --agents "+name+"'", "an entry is missing or out of date in %s", strings.Join(stale, " and "))
	}
	off := func(file string, value any, path ...string) error {
		text, _ := userfile.Read(filepath.Join(root, file))
		if d, err := jsonedit.Parse(text); err == nil && d.Get(path...) == value {
			return hint.Errorf("remove that key", "%s switches hooks off with %s", file, strings.Join(path, "."))
		}
		return nil
	}
	switch name {
	case "claude":
		return errors.Join(off(".claude/settings.json", true, "disableAllHooks"), off(".claude/settings.local.json", true, "disableAllHooks"))
	case "gemini":
		return off(".gemini/settings.json", false, "hooksConfig", "enabled")
	}
	return nil
}
