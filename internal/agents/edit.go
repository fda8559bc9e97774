package agents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/risk"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

const (
	// repairs is how often an agent is sent back to one function, so that one it
	// cannot simplify does not keep it in a loop.
	repairs = 3
	// longestNews keeps under the 10,000 characters at which agents cut context.
	longestNews = 8000
	// remembered bounds the counts kept across sessions.
	remembered = 200
	// largestFile is the gate's own limit on what is compared.
	largestFile = 8 << 20
)

// News returns what an agent should be told after an edit, or "".
func News(ctx context.Context, e Event) (string, error) {
	repo, err := gitx.OpenAt(ctx, e.Dir)
	if errors.Is(err, gitx.ErrNotRepository) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer repo.Close()
	rules, err := gate.LoadRules(repo.Root)
	if err != nil || rules.Policy.Ceilings == (gate.Ceilings{}) {
		return "", err
	}
	m, err := recall(repo)
	if err != nil {
		return "", err
	}
	var news []string
	for _, file := range slices.Compact(slices.Sorted(slices.Values(e.edited()))) {
		if userfile.CheckInside(repo.Root, file) != nil {
			continue
		}
		path := filepath.ToSlash(userfile.Shown(repo.Root, userfile.Resolve(file)))
		breaches, err := measure(ctx, repo, rules, path)
		if err != nil {
			return "", err
		}
		news = append(news, m.report(e.Agent+" "+e.Session, path, breaches)...)
	}
	_ = m.save() // in a sandbox with a read-only .git, the news still matters
	text := safe.Text(strings.TrimSpace(strings.Join(news, "\n")))
	if len(text) > longestNews {
		text = strings.ToValidUTF8(text[:longestNews], "") + "\n… run 'git sphinx risk --check' for the rest."
	}
	return text, nil
}

// measure compares a file in the working tree with the same one in HEAD.
func measure(ctx context.Context, repo *gitx.Repo, rules *gate.Rules, path string) ([]risk.Breach, error) {
	file := filepath.Join(repo.Root, path)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile || rules.Ignores(path) {
		return nil, nil // deleted or moved away, or not for reading
	}
	after, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	old, err := repo.Stat(ctx, "HEAD:"+path)
	if err != nil {
		return nil, err
	}
	var before []byte
	if old[0].Type == "blob" && old[0].Size <= largestFile {
		before, err = repo.Read(ctx, old[0].ID)
	}
	return risk.CheckFile(path, string(before), string(after), rules.Policy.Ceilings), err
}

// report counts one file's breaches, forgets those that were repaired, and
// returns what to say about each function.
func (m *memory) report(session, path string, breaches []risk.Breach) (news []string) {
	reports := map[string]int{}
	m.Breaches = slices.DeleteFunc(m.Breaches, func(s sighting) bool {
		if s.Session == session && s.Path == path {
			reports[s.Function] = s.Reports
			return true
		}
		return false
	})
	details := map[string]string{} // a function can be over both ceilings
	for _, b := range breaches {
		details[b.Name] += b.String()
	}
	for _, name := range slices.Sorted(maps.Keys(details)) {
		failed := reports[name]
		m.Breaches = append(m.Breaches, sighting{session, path, name, failed + 1})
		switch {
		case failed < repairs:
			news = append(news, fmt.Sprintf("git sphinx: %s is over a ceiling that this project sets. Simplify it, keeping what it does.\n%s", name, details[name]))
		case failed == repairs:
			news = append(news, fmt.Sprintf("git sphinx: %s in %s is still over its ceiling after three repairs. Stop trying, and tell the person.\n", name, path))
		}
	}
	m.Breaches = m.Breaches[max(0, len(m.Breaches)-remembered):]
	return news
}
