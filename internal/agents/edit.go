package agents

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

const (
	// repairs is how often an agent is sent back to one function. Past that it
	// tends to game the number rather than improve the code.
	repairs = 3
	// longestNews keeps under the 10,000 characters at which agents cut context.
	longestNews = 8000
	// remembered bounds the counts kept across sessions.
	remembered = 200
)

// A Breach is a function that an edit took over a ceiling, or made worse above it.
type Breach struct {
	Function string
	// Trail says by how much, line by line.
	Trail string
}

// Measure returns the breaches in one file of the working tree.
type Measure func(ctx context.Context, repo *gitx.Repo, path string) ([]Breach, error)

// News returns what an agent should be told after an edit, or "".
func News(ctx context.Context, e Event, measure Measure) (string, error) {
	repo, err := gitx.OpenAt(ctx, e.Dir)
	if errors.Is(err, gitx.ErrNotRepository) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer repo.Close()
	m, err := recall(repo)
	if err != nil {
		return "", err
	}
	var news []string
	for _, file := range slices.Compact(slices.Sorted(slices.Values(e.edited()))) {
		if repo.Root == "" || userfile.CheckInside(repo.Root, file) != nil {
			continue
		}
		path := filepath.ToSlash(userfile.Shown(repo.Root, userfile.Resolve(file)))
		breaches, err := measure(ctx, repo, path)
		if err != nil {
			return "", err
		}
		news = append(news, m.report(e.Agent+" "+e.Session, path, breaches)...)
	}
	_ = m.save() // in a sandbox with a read-only .git, the news still matters
	text := safe.Text(strings.Join(news, "\n\n"))
	if len(text) > longestNews {
		text = strings.ToValidUTF8(text[:longestNews], "") + "\n… run 'git sphinx risk --check' for the rest."
	}
	return text, nil
}

// report counts one file's breaches, forgets those that were repaired, and
// returns what to say about each.
func (m *memory) report(session, path string, breaches []Breach) (news []string) {
	reports := map[string]int{}
	m.Breaches = slices.DeleteFunc(m.Breaches, func(s sighting) bool {
		if s.Session == session && s.Path == path {
			reports[s.Function] = s.Reports
			return true
		}
		return false
	})
	for _, b := range breaches {
		failed := reports[b.Function]
		m.Breaches = append(m.Breaches, sighting{session, path, b.Function, failed + 1})
		switch {
		case failed < repairs:
			news = append(news, fmt.Sprintf("git sphinx: %s in %s is over a ceiling that this project sets. Simplify it, keeping what it does.\n%s", b.Function, path, b.Trail))
		case failed == repairs:
			news = append(news, fmt.Sprintf("git sphinx: %s in %s is still over its ceiling after three repairs. Stop trying, and tell the person.", b.Function, path))
		}
	}
	m.Breaches = m.Breaches[max(0, len(m.Breaches)-remembered):]
	return news
}
