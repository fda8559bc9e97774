package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"
)

// A tree holds files by their slash-separated paths, laid out as below /usr.
// Those in a folder named bin are executable.
type tree map[string][]byte

// add puts the files of dir that match the patterns in a folder of the tree.
func (t tree) add(folder, dir string, patterns ...string) error {
	files := os.DirFS(dir)
	for _, pattern := range patterns {
		names, err := fs.Glob(files, pattern)
		if err != nil {
			return err
		}
		for _, name := range names {
			if info, err := fs.Stat(files, name); err == nil && info.IsDir() {
				continue
			}
			if t[folder+name], err = fs.ReadFile(files, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t tree) paths() []string { return slices.Sorted(maps.Keys(t)) }

func (t tree) under(folder string) tree {
	moved := tree{}
	for name, content := range t {
		moved[folder+"/"+name] = content
	}
	return moved
}

func (t tree) folders() []string {
	var all []string
	for name := range t {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			all = append(all, dir+"/")
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func mode(name string) fs.FileMode {
	if path.Base(path.Dir(name)) == "bin" {
		return 0o755
	}
	return 0o644
}

func (t tree) tarGz(date time.Time) ([]byte, error) {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range append(t.folders(), t.paths()...) {
		header := &tar.Header{Name: name, Typeflag: tar.TypeDir, Mode: 0o755, ModTime: date, Uname: "root", Gname: "root", Format: tar.FormatGNU}
		content, isFile := t[name]
		if isFile {
			header.Typeflag, header.Mode, header.Size = tar.TypeReg, int64(mode(name)), int64(len(content))
		}
		if err := w.WriteHeader(header); err != nil {
			return nil, err
		} else if _, err := w.Write(content); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return gzipped(out.Bytes())
}

func gzipped(content []byte) ([]byte, error) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(content)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func (t tree) zip(date time.Time) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range t.paths() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date}
		header.SetMode(mode(name))
		if file, err := w.CreateHeader(header); err != nil {
			return nil, err
		} else if _, err := file.Write(t[name]); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
