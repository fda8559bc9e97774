// Package settings reads a person's own settings: git config keys under
// "sphinx.", each overridden by its SPHINX_ variable. A repository's files have
// no say in them.
package settings

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// Settings answers for keys such as "baseUrl" or "large.model".
type Settings struct {
	// Git holds all of git's settings, for those outside "sphinx.".
	Git   gitx.Config
	flags map[string]string
}

// Load reads the settings for a repository, which may be nil.
func Load(ctx context.Context, repo *gitx.Repo) (*Settings, error) {
	read := gitx.UserConfig
	if repo != nil {
		read = repo.Config
	}
	config, err := read(ctx)
	return &Settings{Git: config}, err
}

// Override gives a key the value of a flag, unless that is empty.
func (s *Settings) Override(key, value string) {
	if s.flags == nil {
		s.flags = map[string]string{}
	}
	s.flags[key] = value
}

// Variable returns the name of the variable for a key: SPHINX_BASE_URL for
// "baseUrl".
func Variable(key string) string {
	name := "SPHINX_"
	for _, r := range strings.ReplaceAll(key, ".", "_") {
		if unicode.IsUpper(r) {
			name += "_"
		}
		name += string(unicode.ToUpper(r))
	}
	return name
}

// Get returns the value of a key, or "".
func (s *Settings) Get(key string) string {
	return strings.TrimSpace(cmp.Or(s.flags[key], os.Getenv(Variable(key)), s.Git.Get("sphinx."+strings.ToLower(key))))
}

// Source names where the value of a key comes from, for messages.
func (s *Settings) Source(key string) string {
	switch {
	case s.flags[key] != "":
		return "--" + key
	case os.Getenv(Variable(key)) != "":
		return Variable(key)
	}
	return "sphinx." + key
}

// List returns all the values of a key, split at commas and spaces.
func (s *Settings) List(key string) []string {
	all := cmp.Or(s.flags[key], os.Getenv(Variable(key)), strings.Join(s.Git["sphinx."+strings.ToLower(key)], ","))
	return strings.FieldsFunc(all, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Word returns the value of a key that is one of the words; the first is the
// default.
func (s *Settings) Word(key string, words ...string) (string, error) {
	value := cmp.Or(strings.ToLower(s.Get(key)), words[0])
	if !slices.Contains(words, value) {
		return "", s.invalid(key, "one of "+strings.Join(words, ", "), hint.Nearest(value, words))
	}
	return value, nil
}

// Int returns the value of a key that is a whole number, not negative.
func (s *Settings) Int(key string, fallback int) (int, error) {
	if s.Get(key) == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(s.Get(key))
	if err != nil || n < 0 {
		return 0, s.invalid(key, "a whole number", strconv.Itoa(fallback))
	}
	return n, nil
}

// Duration returns the value of a key that is a length of time.
func (s *Settings) Duration(key string, fallback time.Duration) (time.Duration, error) {
	if s.Get(key) == "" {
		return fallback, nil
	}
	d, ok := ParseDuration(s.Get(key))
	if !ok {
		return 0, s.invalid(key, "a length of time with its unit, such as 90s, 25m, 2h or 7d", fallback.String())
	}
	return d, nil
}

// ParseDuration reads a length of time that is not negative. Besides Go's units
// it knows days, as in "7d".
func ParseDuration(text string) (time.Duration, bool) {
	text, unit := strings.ToLower(strings.ReplaceAll(text, " ", "")), time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, unit = days+"h", 24
	}
	d, err := time.ParseDuration(text)
	return d * unit, err == nil && d >= 0 && d*unit/unit == d
}

func (s *Settings) invalid(key, want, example string) error {
	advice := "run 'git config sphinx." + key + " " + example + "'"
	if source := s.Source(key); source != "sphinx."+key {
		advice = "set " + source + " to a value such as " + example
	}
	return hint.Errorf(advice, "%s is %q, but must be %s", s.Source(key), s.Get(key), want)
}

// Provider returns the name of the examiner, in lower case.
func (s *Settings) Provider() string {
	return strings.ToLower(cmp.Or(s.Get("provider"), "builtin"))
}

// UsesModel reports whether the examiner is a model, rather than the built-in
// one or a command.
func (s *Settings) UsesModel() bool {
	return s.Provider() != "builtin" && s.Provider() != "command"
}

// Timeout returns the longest wait for one examiner reply, retries included.
func (s *Settings) Timeout() (time.Duration, error) {
	return s.positive("timeout", 180*time.Second)
}

// ReceiptLife returns how long a new receipt lasts.
func (s *Settings) ReceiptLife() (time.Duration, error) {
	return s.positive("receiptLife", 168*time.Hour)
}

func (s *Settings) positive(key string, fallback time.Duration) (time.Duration, error) {
	d, err := s.Duration(key, fallback)
	if err == nil && d == 0 {
		return 0, s.invalid(key, "longer than nothing", fallback.String())
	}
	return d, err
}
