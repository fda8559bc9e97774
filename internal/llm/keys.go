package llm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// A Key is an API key and where it was found. The zero Key is none. Printing or
// encoding one shows only its source.
type Key struct {
	Source string
	secret string
}

func (k Key) String() string { return cmp.Or(k.Source, "none") }

// hideIn removes the key from what a server sent, since some echo it. A
// placeholder such as "ollama" is too short to be a secret, and is left.
func (k Key) hideIn(text []byte) []byte {
	if len(k.secret) < 8 {
		return text
	}
	escaped := strings.Trim(string(marshal(k.secret)), `"`)
	for _, form := range []string{k.secret, escaped, strings.ReplaceAll(escaped, "/", `\/`)} {
		text = bytes.ReplaceAll(text, []byte(form), []byte("[key]"))
	}
	return text
}

// Keys finds and stores API keys. A stored key is filed under the origin that
// it was given for, so a changed address never receives it.
type Keys struct {
	// Getenv, Keyring and File are each skipped if unset.
	Getenv  func(name string) string
	Keyring Keyring
	File    string

	ownOnly bool
}

// OwnOnly leaves out SPHINX_API_KEY, which is meant for the provider in use alone.
func (k Keys) OwnOnly() Keys {
	k.ownOnly = true
	return k
}

// UserKeys returns the keys of the user who runs this process.
func UserKeys() Keys {
	keys := Keys{Getenv: os.Getenv, Keyring: systemKeyring()}
	if dir, err := os.UserConfigDir(); err == nil {
		keys.File = filepath.Join(dir, "git-sphinx", "keys.json")
	}
	return keys
}

const keyringSource = "the system keyring"

// Find returns the key for an endpoint, or none: from SPHINX_API_KEY, the
// provider's own variable, the keyring or the file, in that order. The
// provider's variable counts only at the provider's own address.
func (k Keys) Find(e Endpoint) (Key, error) {
	if e.IsProgram() {
		return Key{}, nil
	}
	var names []string
	if !k.ownOnly {
		names = append(names, "SPHINX_API_KEY")
	}
	if e.official() && e.KeyVariable != "" {
		names = append(names, e.KeyVariable)
	}
	for _, name := range names {
		if k.Getenv != nil && strings.TrimSpace(k.Getenv(name)) != "" {
			return newKey(k.Getenv(name), name)
		}
	}
	if k.Keyring != nil {
		// A locked or broken keyring must not hide a key in the file.
		if secret, err := k.Keyring.Get(e.Origin()); err == nil && secret != "" {
			return newKey(secret, keyringSource)
		}
	}
	stored, err := readKeyFile(k.File)
	if err != nil || stored[e.Origin()] == "" {
		return Key{}, err
	}
	return newKey(stored[e.Origin()], k.File)
}

func newKey(secret, source string) (Key, error) {
	secret = strings.TrimSpace(secret)
	if secret == "" || len(secret) > 8192 || strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Key{}, hint.Wrap(fmt.Errorf("the key from %s is not one word of printable ASCII", source),
			"copy the key again, with nothing around it")
	}
	return Key{Source: source, secret: secret}, nil
}

// NeedsKey reports whether a request without a key is certain to be rejected.
func (e Endpoint) NeedsKey() bool { return e.KeyVariable != "" && e.official() }

// require is Find, but keeps code from being sent where it would be rejected.
func (k Keys) require(e Endpoint) (Key, error) {
	key, err := k.Find(e)
	if err == nil && key.secret == "" && e.NeedsKey() {
		err = hint.Wrap(errors.New("no API key is set"), "run 'git sphinx auth set', or set "+e.KeyVariable)
	}
	return key, err
}

// Store keeps a key in the keyring, or else in the file, and says where. An
// older key in the other place is removed.
func (k Keys) Store(e Endpoint, secret string, fileOnly bool) (string, error) {
	key, err := newKey(secret, "your input")
	if err != nil {
		return "", err
	}
	if k.Keyring != nil && !fileOnly && k.Keyring.Set(e.Origin(), key.secret) == nil {
		_, err := updateKeyFile(k.File, e.Origin(), "")
		return keyringSource, err
	}
	if _, err := updateKeyFile(k.File, e.Origin(), key.secret); err != nil {
		return "", err
	}
	_, err = k.clearKeyring(e)
	return k.File, err
}

// Clear removes an endpoint's stored keys, and says where they were.
func (k Keys) Clear(e Endpoint) ([]string, error) {
	var places []string
	inKeyring, keyringErr := k.clearKeyring(e)
	if inKeyring {
		places = append(places, keyringSource)
	}
	inFile, fileErr := updateKeyFile(k.File, e.Origin(), "")
	if inFile {
		places = append(places, k.File)
	}
	return places, errors.Join(keyringErr, fileErr)
}

func (k Keys) clearKeyring(e Endpoint) (bool, error) {
	if k.Keyring == nil {
		return false, nil
	}
	if secret, err := k.Keyring.Get(e.Origin()); err != nil || secret == "" {
		return false, nil
	}
	if err := k.Keyring.Delete(e.Origin()); err != nil {
		return false, hint.Wrap(fmt.Errorf("remove the key from %s: %w", keyringSource, err), "unlock the keyring, then run 'git sphinx auth clear'")
	}
	return true, nil
}
