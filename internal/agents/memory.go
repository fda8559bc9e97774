package agents

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/jsonedit"
	"github.com/git-sphinx/git-sphinx/internal/marked"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// memory is what this package keeps for one worktree. Losing it does no harm
// beyond an empty object tidied away, or a few more reminders.
type memory struct {
	Version int `json:"version"`
	// Empty lists the containers that the user had left empty before we added to
	// them, as "file#key.key". Uninstall deletes only those that we made.
	Empty []string `json:"empty,omitempty"`
	// Breaches counts reports of functions over a ceiling, oldest first.
	Breaches []sighting `json:"breaches,omitempty"`

	path, stored string
}

type sighting struct {
	Session  string `json:"session"`
	Path     string `json:"path"`
	Function string `json:"function"`
	Reports  int    `json:"reports"`
}

const memoryVersion = 1

func recall(repo *gitx.Repo) (*memory, error) {
	m := &memory{path: filepath.Join(repo.GitDir, "sphinx-agents.json")}
	var err error
	if m.stored, err = userfile.Read(m.path); err != nil {
		return nil, err
	}
	_ = json.Unmarshal([]byte(m.stored), m) // a damaged file is as good as none
	if m.Version > memoryVersion {
		return nil, hint.Wrap(fmt.Errorf("%s: %w", m.path, &marked.NewerError{Format: m.Version}), "upgrade git sphinx")
	}
	m.Version = memoryVersion
	return m, nil
}

func (m *memory) save() error {
	if len(m.Empty)+len(m.Breaches) == 0 {
		if err := os.Remove(m.path); m.stored != "" && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(m)
	if err != nil || string(data) == m.stored {
		return err
	}
	return userfile.Write(m.path, string(data), 0o600)
}

func place(file string, path []string) string { return file + "#" + strings.Join(path, ".") }

// isEmpty takes a file with nothing but Cursor's obligatory version for empty.
func isEmpty(d *jsonedit.Document, path []string) bool {
	switch value := d.Get(path...).(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0 || len(path) == 0 && len(value) == 1 && value["version"] != nil
	}
	return false
}

// noteEmpty remembers the user's empty containers on the way to path.
func (m *memory) noteEmpty(file, text string, d *jsonedit.Document, path []string) {
	for n := range len(path) + 1 {
		if at := place(file, path[:n]); strings.TrimSpace(text) != "" && isEmpty(d, path[:n]) && !slices.Contains(m.Empty, at) {
			m.Empty = append(m.Empty, at)
		}
	}
}

// prune deletes the containers that we made on the way to path, now that they
// are empty, and returns the file's text: "" if the file itself was ours.
func (m *memory) prune(file string, d *jsonedit.Document, path []string) string {
	for n := len(path); n >= 0 && isEmpty(d, path[:n]) && !slices.Contains(m.Empty, place(file, path[:n])); n-- {
		if n > 0 {
			d.Delete(path[:n]...)
		} else if !strings.Contains(d.String(), "/") { // no comment of the user's is left
			return ""
		}
	}
	return d.String()
}
