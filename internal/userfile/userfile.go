// Package userfile edits files that belong to the user, without ever leaving
// one half written.
package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Read returns a file's text, or "" if there is no such file.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	return string(data), err
}

// Exists reports whether anything has this name, even a dangling link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Write replaces path itself, link or not, creating its folder if need be.
func Write(path, text string, mode fs.FileMode) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, ".git-sphinx-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.WriteString(text)
	if err := errors.Join(err, temp.Chmod(mode), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// Resolve follows the links in as much of path as exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(Resolve(dir), filepath.Base(path))
	}
	return path
}

// Within reports whether path is dir or lies under it, once links are followed.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(Resolve(dir), Resolve(path))
	return err == nil && filepath.IsLocal(rel)
}

// Shown returns path as a person standing in root would type it.
func Shown(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// CheckInside refuses a path whose links lead out of root or into a .git folder:
// a cloned repository must not choose which of the user's files gets edited.
func CheckInside(root, path string) error {
	target := Resolve(path)
	if !Within(root, target) || strings.Contains("/"+Shown(Resolve(root), target), "/.git/") {
		return fmt.Errorf("%s leads to %s, outside this repository's files", Shown(root, path), target)
	}
	return nil
}

// Edit passes the text of a file under root through change, and reports
// whether that made a difference. A missing file reads as "", and a file that
// becomes "" is deleted with the folders that this leaves empty.
//
// A link is written through if [CheckInside] allows it, and the mode is kept.
func Edit(root, path string, change func(string) (string, error)) (bool, error) {
	old, err := Read(path)
	if err != nil {
		return false, err
	}
	text, err := change(old)
	if err != nil {
		return false, fmt.Errorf("%s: %w", Shown(root, path), err)
	}
	if text == old {
		return false, nil
	}
	if err := CheckInside(root, path); err != nil {
		return false, err
	}
	target := Resolve(path)
	if link, _ := os.Readlink(path); text == "" && link == "" {
		return true, remove(root, path)
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	return true, Write(target, text, mode)
}

func remove(root, path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for dir := filepath.Dir(path); len(dir) > len(filepath.Clean(root)); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}
