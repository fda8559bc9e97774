package gitx

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Config holds every value of every git setting. Section and variable names are
// in lower case, as in "branch.Topic.pushremote".
type Config map[string][]string

// Config reads the settings of all scopes.
func (r *Repo) Config(ctx context.Context) (Config, error) {
	return parseConfig(r.Do(ctx, listConfig))
}

// UserConfig reads the settings that hold outside any repository.
func UserConfig(ctx context.Context) (Config, error) {
	return parseConfig(Git(ctx, ".", listConfig))
}

var listConfig = Call{Args: []string{"config", "--list", "-z"}, AsUser: true}

func parseConfig(out []byte, err error) (Config, error) {
	if err != nil {
		return nil, err
	}
	config := Config{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if key != "" {
			config[key] = append(config[key], value)
		}
	}
	return config, nil
}

// Get returns the value of a setting that wins, or "".
func (c Config) Get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Remotes returns the names of the remotes, sorted.
func (c Config) Remotes() []string {
	var names []string
	for key := range c {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") {
			names = append(names, strings.TrimSuffix(rest, ".url"))
		}
	}
	slices.Sort(names)
	return names
}

// RemoteAt returns the name of a remote that has the URL, or "".
func (c Config) RemoteAt(url string) string {
	for _, name := range c.Remotes() {
		for _, known := range slices.Concat(c["remote."+name+".url"], c["remote."+name+".pushurl"]) {
			if location(known) == location(url) {
				return name
			}
		}
	}
	return ""
}

// location reduces the spellings of one URL or path to the same text.
func location(url string) string {
	url = strings.TrimPrefix(WithoutCredentials(url), "file://")
	if path, err := filepath.Abs(url); err == nil && !strings.Contains(url[len(filepath.VolumeName(url)):], ":") {
		url = realPath(path, path)
	}
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(url, "/"), ".git"), "/")
}

func (c Config) defaultRemote() string {
	switch names := c.Remotes(); {
	case len(names) == 1:
		return names[0]
	case slices.Contains(names, "origin"):
		return "origin"
	}
	return ""
}
