package receipts

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Tx is access to the store under its lock. What it puts is buffered, and
// saved in the order of the calls when the transaction ends.
type Tx struct {
	store    *Store
	writable bool
	writes   []write
	// indexed is set once the index is known to be sound.
	indexed bool
}

// A write replaces a file, adds to it or, with no content, removes it.
type write struct {
	file    string
	content []byte
	appends bool
}

// Now returns the store's time.
func (tx *Tx) Now() time.Time { return tx.store.Now() }

// Get reads the record with a name such as "drill" or "ask/last" into value, and
// reports whether there is one. A damaged record counts as absent and goes to
// [Store.Warn]; one of a newer format is a [VersionError].
func (tx *Tx) Get(name string, value any) (bool, error) {
	found, err := tx.load(name, value)
	if _, isDamage := errors.AsType[*DamageError](err); isDamage {
		tx.store.warn(name, err)
		return false, nil
	}
	return found, err
}

func (tx *Tx) load(name string, value any) (bool, error) {
	path := tx.store.path(name + ".json")
	content, err := tx.read(name + ".json")
	switch {
	case isAbsent(err):
		return false, nil
	case err != nil:
		return false, damaged(path, err)
	}
	err = decode(path, content, value)
	return err == nil, err
}

func (tx *Tx) read(file string) ([]byte, error) {
	for _, w := range slices.Backward(tx.writes) {
		if w.file != file || w.appends {
			continue
		}
		if w.content == nil {
			return nil, fs.ErrNotExist
		}
		return w.content, nil
	}
	return os.ReadFile(tx.store.path(file))
}

// Put saves value as the named record, unless a newer release wrote that.
func (tx *Tx) Put(name string, value any) error {
	content, err := encode(value)
	if err != nil {
		return err
	}
	return tx.replace(name, content)
}

// Delete removes the named record, unless a newer release wrote it.
func (tx *Tx) Delete(name string) error { return tx.replace(name, nil) }

func (tx *Tx) replace(name string, content []byte) error {
	if _, err := tx.load(name, nil); isNewer(err) {
		return err
	}
	return tx.queue(write{file: name + ".json", content: content})
}

func (tx *Tx) queue(w write) error {
	if !tx.writable {
		return errors.New("a view of the store cannot write")
	}
	tx.writes = append(tx.writes, w)
	return nil
}

// names lists the saved records of a folder, without their extension.
func (tx *Tx) names(folder string) []string {
	entries, _ := os.ReadDir(tx.store.path(folder)) // no folder, no records
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			names = append(names, name)
		}
	}
	return names
}

// commit first writes every new file under a temporary name, so that a full
// disk or a cancellation leaves all the records as they were.
func (tx *Tx) commit(ctx context.Context) error {
	staged := make([]string, len(tx.writes))
	defer func() {
		for _, temp := range staged {
			if temp != "" {
				_ = os.Remove(temp)
			}
		}
	}()
	for i, w := range tx.writes {
		if w.content == nil || w.appends {
			continue
		}
		var err error
		if staged[i], err = tx.store.stage(w); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for i, w := range tx.writes {
		if err := tx.store.apply(w, staged[i]); err != nil {
			return err
		}
		staged[i] = ""
	}
	return nil
}

const tempFolder = "tmp"

func (s *Store) stage(w write) (string, error) {
	for _, dir := range []string{s.path(tempFolder), filepath.Dir(s.path(w.file))} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", err
		}
	}
	file, err := os.CreateTemp(s.path(tempFolder), "")
	if err != nil {
		return "", err
	}
	if err = s.beforeWrite(); err == nil {
		_, err = file.Write(w.content)
	}
	if err == nil {
		err = file.Sync()
	}
	return file.Name(), errors.Join(err, file.Close())
}

func (s *Store) apply(w write, staged string) error {
	path := s.path(w.file)
	switch err := s.beforeWrite(); {
	case err != nil:
		return err
	case w.appends:
		return appendLine(path, w.content)
	case w.content == nil:
		return os.RemoveAll(path)
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() { // damage of an odd kind
		_ = os.RemoveAll(path)
	}
	return rename(staged, path)
}

// rename tries for a second on Windows, where a file cannot be moved or replaced
// while another program, such as a virus scanner, has it open.
func rename(from, to string) error {
	err := os.Rename(from, to)
	for pause := time.Millisecond; err != nil && runtime.GOOS == "windows" && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = os.Rename(from, to)
	}
	return err
}

// appendLine starts on a new line even if the last writer died in mid-line.
func appendLine(path string, line []byte) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		last := []byte{0}
		if _, err := file.ReadAt(last, info.Size()-1); err == nil && last[0] != '\n' {
			line = append([]byte{'\n'}, line...)
		}
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Close())
}
