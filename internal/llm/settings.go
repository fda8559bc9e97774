package llm

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/settings"
)

// Configure reads the user's settings. A tier ("small", "medium" or "large")
// may have a model of its own; "" asks for the general one.
func Configure(s *settings.Settings, tier string) (Config, error) {
	timeout, err := s.Timeout()
	model := s.Get("model")
	// A general variable outranks a tier's git setting, as it does any other.
	if key := tier + ".model"; tier != "" && (s.Source("model") == "sphinx.model" || s.Source(key) != "sphinx."+key) {
		model = cmp.Or(s.Get(key), model)
	}
	return Config{
		Provider: s.Provider(),
		Model:    model,
		BaseURL:  s.Get("baseUrl"),
		CABundle: expandHome(s.Get("caBundle")),
		Program:  expandHome(s.Get("program")),
		LastSeen: s.Get("modelProgram"),
		Effort:   strings.ToLower(s.Get("effort")),
		Timeout:  timeout,
		Keys:     UserKeys(),
	}, err
}

func expandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// A Description tells a person where their code would go.
type Description struct {
	Provider string `json:"provider"`
	// Model is empty if a program chooses its own.
	Model string `json:"model"`
	// Destination is a URL, or the path of a program.
	Destination string `json:"destination"`
	// KeySource is a variable's name, the keyring, a file, or "none".
	KeySource string `json:"keySource"`
	// Leaves is false if the destination is a loopback address.
	Leaves bool `json:"leaves"`
	// Sends says what is sent, and where, in a sentence.
	Sends string `json:"sends"`
}

// Describe says what the settings amount to, without using the network. An
// error is one that the first request would meet too, such as a missing key;
// what is known by then is still filled in.
func Describe(s *settings.Settings) (Description, error) {
	d := Description{Provider: s.Provider(), KeySource: "none"}
	config, err := Configure(s, "")
	if err != nil {
		return d, err
	}
	c, err := New(config)
	if err != nil {
		return d, err
	}
	const what = "The diff, commit messages, project context, committed files that the model asks for, and your answers"
	const less = ", less ignored files and recognised secrets."
	d.Provider, d.Model, d.Destination, d.Leaves = c.Name, c.Model, c.String(), !c.OnThisMachine()
	switch {
	case c.IsProgram():
		d.Sends = what + " go through " + c.String() + " to its maker" + less
		d.Destination, err = c.FindProgram()
		return d, err
	case d.Leaves:
		d.Sends = what + " go to " + c.base.Host + less
	default:
		d.Sends = what + " go to the server at " + c.base.Host + " on this machine" + less
	}
	key, err := c.key()
	if d.KeySource = key.String(); err != nil {
		return d, err
	}
	if config.CABundle != "" {
		if _, err := c.http(); err != nil {
			return d, c.explain(err, key)
		}
	}
	return d, nil
}
