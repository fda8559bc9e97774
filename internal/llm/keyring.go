package llm

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/zalando/go-keyring"
)

// A Keyring keeps secrets by origin.
type Keyring interface {
	Get(origin string) (string, error)
	Set(origin, secret string) error
	Delete(origin string) error
}

// systemKeyring returns nil where there is no session bus to find a keyring
// on, since looking for one would start a bus.
func systemKeyring() Keyring {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return &osKeyring{}
	}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
		if _, err := os.Stat(filepath.Join(dir, "bus")); err == nil {
			return &osKeyring{}
		}
	}
	return nil
}

const (
	keyringService = "git-sphinx"
	// keyringPatience allows for typing a password, but keeps a dialogue that
	// nobody sees from holding git for ever.
	keyringPatience = 20 * time.Second
)

type osKeyring struct{ silent atomic.Bool }

func (k *osKeyring) Get(origin string) (string, error) {
	return k.call(func() (string, error) { return keyring.Get(keyringService, origin) })
}

func (k *osKeyring) Set(origin, secret string) error {
	_, err := k.call(func() (string, error) { return "", keyring.Set(keyringService, origin, secret) })
	return err
}

func (k *osKeyring) Delete(origin string) error {
	_, err := k.call(func() (string, error) { return "", keyring.Delete(keyringService, origin) })
	return err
}

// call waits for a silent keyring once only.
func (k *osKeyring) call(operation func() (string, error)) (string, error) {
	type outcome struct {
		secret string
		err    error
	}
	if !k.silent.Load() {
		done := make(chan outcome, 1)
		go func() {
			secret, err := operation()
			done <- outcome{secret, err}
		}()
		select {
		case o := <-done:
			return o.secret, o.err
		case <-time.After(keyringPatience):
			k.silent.Store(true)
		}
	}
	return "", errors.New("the keyring did not answer")
}
