package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

const keyFileVersion = 1

type keyFile struct {
	Version int `json:"version"`
	// Keys maps an origin to its key.
	Keys map[string]string `json:"keys"`
}

// readKeyFile returns no keys if there is no file. It refuses one that other
// users can read.
func readKeyFile(path string) (map[string]string, error) {
	info, err := os.Stat(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil, hint.Wrap(fmt.Errorf("%s is open to other users", path), "run 'chmod 600' on it")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file keyFile
	err = json.Unmarshal(data, &file) // its message may quote a key, so it is not passed on
	switch {
	case file.Version > keyFileVersion:
		return nil, hint.Wrap(fmt.Errorf("%s has format version %d, and this program reads up to %d", path, file.Version, keyFileVersion), "upgrade git sphinx")
	case err != nil || file.Version < 1:
		return nil, hint.Wrap(fmt.Errorf("%s is damaged", path), "repair or delete it, then run 'git sphinx auth set'")
	}
	return file.Keys, nil
}

// updateKeyFile sets an origin's key, or removes it if secret is empty. It
// reports whether there was one before.
func updateKeyFile(path, origin, secret string) (bool, error) {
	if keys, err := readKeyFile(path); err != nil || secret == "" && keys[origin] == "" {
		return false, err
	}
	if path == "" {
		return false, hint.Wrap(errors.New("there is no home folder to keep a key in"), "set HOME, or use SPHINX_API_KEY")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return false, err
	}
	defer lock.Close()

	keys, err := readKeyFile(path)
	if err != nil {
		return false, err
	}
	if keys == nil {
		keys = map[string]string{}
	}
	had := keys[origin] != ""
	if keys[origin] = secret; secret == "" {
		delete(keys, origin)
	}
	return had, replacePrivately(path, append(marshal(keyFile{keyFileVersion, keys}), '\n'))
}

// replacePrivately writes a file whole or not at all, for its owner alone.
func replacePrivately(path string, data []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".keys-")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
