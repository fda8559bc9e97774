// Package risk ranks the files and functions of a change by how much a mistake
// in them could hide, and holds functions to the policy's ceilings.
package risk

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/say"
)

// A Ranking orders a change: product code, then tests, then what is generated,
// and the riskiest first within each.
type Ranking struct {
	// Files holds every file in scope.
	Files []File `json:"files"`
	// Functions holds the changed functions of the files that were measured.
	Functions []Function `json:"functions"`
	// Unmeasured counts the source files that are ranked by path and size alone.
	Unmeasured int `json:"unmeasured"`
	// Moves are the measured functions that are now in another file.
	Moves []Move `json:"-"`
}

// Role is what a file is to its project.
type Role string

// The roles, in the order of the ranking.
const (
	Product   Role = "product"
	Test      Role = "test"
	Generated Role = "generated" // or vendored
)

// Order returns the role's place in the ranking, from 0.
func (r Role) Order() int { return slices.Index([]Role{Product, Test, Generated}, r) }

// A File is one edit in scope.
type File struct {
	Path string `json:"path"`
	Role Role   `json:"role"`
	// Risk has no unit; it only orders. Reasons say what it is made of.
	Risk    int      `json:"risk"`
	Reasons []string `json:"reasons"`
}

// A Function is one that the change adds, alters or deletes.
type Function struct {
	Path string `json:"path"`
	Name string `json:"name"`
	// Line and EndLine are on the new side, unless the function is deleted.
	Line    int `json:"line"`
	EndLine int `json:"endLine"`
	// Before is nil for a new function, and After for a deleted one.
	Before  *code.Score `json:"before"`
	After   *code.Score `json:"after"`
	Role    Role        `json:"role"`
	Risk    int         `json:"risk"`
	Reasons []string    `json:"reasons"`
}

// A budget bounds the files that are read and parsed, and their bytes.
type budget struct {
	files int
	bytes int64
}

// Rank is quick enough for a hook: it measures the 24 likeliest source files, up
// to about half a megabyte, and ranks the rest by path and size.
func Rank(ctx context.Context, change *evidence.Change) (Ranking, error) {
	return rank(ctx, change, budget{files: 24, bytes: 450 << 10})
}

// RankAll measures every source file, however long that takes.
func RankAll(ctx context.Context, change *evidence.Change) (Ranking, error) {
	return rank(ctx, change, budget{files: len(change.Files()), bytes: 1 << 62})
}

func rank(ctx context.Context, change *evidence.Change, left budget) (Ranking, error) {
	r := Ranking{Files: make([]File, 0, len(change.Files())), Functions: []Function{}}
	for _, f := range change.Files() {
		r.Files = append(r.Files, glance(f))
	}
	slices.SortStableFunc(r.Files, compareFiles)

	var before, after []measured
	byPath := map[string]*File{}
	for i := range r.Files {
		file := &r.Files[i]
		f, _ := change.File(file.Path)
		if !isSource(f) {
			continue
		}
		if !code.HasGrammars || f.Size > code.MaxSource || left.files <= 0 || left.bytes <= 0 {
			r.Unmeasured++
			continue
		}
		left.files, left.bytes = left.files-1, left.bytes-f.Size
		d, err := change.Diff(ctx, f.Path)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return Ranking{}, err
		}
		if saysGenerated(d.NewText) {
			file.Role = Generated
		}
		was, now, whole := measureEdit(f.Path, d.OldText, d.NewText)
		if !whole {
			r.Unmeasured++
		}
		before, after, byPath[f.Path] = append(before, was...), append(after, now...), file
	}

	pairs := pair(before, after)
	r.Moves = movesOf(pairs)
	pairs = slices.DeleteFunc(pairs, pairing.onlyMoved)
	tests := changedTests(change, pairs)
	for _, p := range pairs {
		file := byPath[p.latest().path]
		r.Functions = append(r.Functions, assess(p, file.Role, tests.beside(file.Path)))
	}
	slices.SortStableFunc(r.Functions, func(a, b Function) int {
		return cmp.Or(a.Role.Order()-b.Role.Order(), b.Risk-a.Risk)
	})
	for _, fn := range r.Functions {
		if file := byPath[fn.Path]; file != nil {
			delete(byPath, fn.Path)
			file.Role, file.Risk, file.Reasons = fn.Role, max(file.Risk, fn.Risk), fn.Reasons
		}
	}
	slices.SortStableFunc(r.Files, compareFiles)
	return r, nil
}

func compareFiles(a, b File) int { return cmp.Or(a.Role.Order()-b.Role.Order(), b.Risk-a.Risk) }

func isSource(f evidence.File) bool {
	return code.LanguageOf(f.Path) != "" && !f.Binary && f.Added+f.Deleted > 0 && (f.Old.IsRegular() || f.New.IsRegular())
}

// glance ranks a file without reading it.
func glance(f evidence.File) File {
	var t tally
	if lines := f.Added + f.Deleted; lines > 0 {
		t.add(1+min(lines/linesPerPoint, maxSizePoints), say.Count(lines, "changed line"))
	}
	if gate.RiskPath(f.Path) {
		t.add(riskPathPoints, "on a risk path")
	}
	switch f.Path {
	case ".sphinxconfig", ".sphinx.json":
		t.add(policyPoints, "the gate's own policy")
	case ".sphinxignore", ".sphinxsigners":
		t.add(policyPoints/2, "the gate's own rules")
	}
	if isSource(f) || runs(f.Path) {
		t.points += codePoints
	}
	if f.Old.Exists() && f.New.Exists() {
		t.points += alteredPoints
	}
	if note := f.Note(); note != "" {
		t.add(0, note)
	}
	return File{Path: f.Path, Role: roleOf(f.Path), Risk: t.points, Reasons: append([]string{}, t.reasons...)}
}

// runs recognises code that has no grammar here.
func runs(name string) bool {
	return strings.HasPrefix(path.Base(name), "Dockerfile") || path.Ext(name) != "" && strings.Contains(
		".c .cc .cpp .h .hpp .cs .rb .php .kt .swift .scala .sh .bash .ps1 .sql .tf .lua .ex .dart .vue .svelte .zig ", path.Ext(name)+" ")
}

func roleOf(name string) Role {
	for _, mark := range []string{
		"/vendor/", "/node_modules/", "/third_party/", "/dist/", "/generated/",
		".min.js", ".min.css", ".js.map", ".pb.go", "_pb2.py", ".gen.", "_generated.", ".generated.",
	} {
		if strings.Contains("/"+name, mark) {
			return Generated
		}
	}
	if code.ServesTests(name) {
		return Test
	}
	return Product
}

func saysGenerated(text string) bool {
	head := text[:min(len(text), 500)]
	return strings.Contains(head, "DO NOT EDIT") || strings.Contains(head, "@"+"generated")
}

// testSet holds the folders of the changed tests, and their names run together.
type testSet struct {
	folders map[string]bool
	names   string
}

// changedTests includes the tests that need no question, such as those only added.
func changedTests(change *evidence.Change, pairs []pairing) testSet {
	paths := change.LeftOut()
	for _, f := range change.Files() {
		paths = append(paths, f.Path)
	}
	paths = slices.DeleteFunc(paths, func(name string) bool { return !code.ServesTests(name) })
	for _, p := range pairs {
		if p.latest().inTest {
			paths = append(paths, p.latest().path)
		}
	}
	folders := map[string]bool{}
	for i, name := range paths {
		folders[path.Dir(name)], paths[i] = true, strings.ToLower(path.Base(name))
		folders[path.Dir(path.Dir(name))] = folders[path.Dir(path.Dir(name))] || code.ServesTests(path.Dir(name)+"/x")
	}
	return testSet{folders, strings.Join(paths, "/")}
}

// beside reports whether a test changed in a file's folder, or under its name.
func (t testSet) beside(name string) bool {
	return t.folders[path.Dir(name)] || strings.Contains(t.names, strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name))))
}
