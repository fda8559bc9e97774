package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/risk"
)

type file struct {
	Path   string `json:"path"`
	Status string `json:"status"`
	Patch  string `json:"patch"`
}

// A request holds at most this much; it says what was left out.
const (
	mostFiles    = 1000
	mostPerPatch = 256 << 10
	mostInAll    = 1 << 20
)

func (e *Examiner) files(ctx context.Context) ([]file, error) {
	paths, err := e.paths(ctx)
	if err != nil {
		return nil, err
	}
	var files []file
	room := mostInAll
	for _, path := range paths[:min(len(paths), mostFiles)] {
		d, err := e.Change.Diff(ctx, path)
		if err != nil {
			return nil, err
		}
		patch := shorten(d.Patch())
		if room -= len(patch); room < 0 {
			break
		}
		files = append(files, file{Path: path, Status: d.Status(), Patch: patch})
	}
	return files, nil
}

// paths returns the scope in path order, or by rank if it may not all fit.
func (e *Examiner) paths(ctx context.Context) ([]string, error) {
	var paths []string
	size := int64(0)
	for _, f := range e.Change.Files() {
		paths, size = append(paths, f.Path), size+2*f.Size
	}
	if len(paths) <= mostFiles && size <= mostInAll {
		return paths, nil
	}
	ranking, err := risk.Rank(ctx, e.Change.Local())
	for i, f := range ranking.Files {
		paths[i] = f.Path
	}
	return paths, err
}

func shorten(patch string) string {
	if len(patch) <= mostPerPatch {
		return patch
	}
	kept := strings.ToValidUTF8(patch[:mostPerPatch], "")
	return fmt.Sprintf("%s\n(%d more bytes of this patch are not shown)\n", kept, len(patch)-mostPerPatch)
}
