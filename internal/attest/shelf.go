package attest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
)

const (
	// ownRefs has one ref for each key, here and on remotes. seenRefs has what
	// each remote held when it was last fetched from or pushed to.
	ownRefs  = "refs/sphinx/attestations/"
	seenRefs = "refs/sphinx/remotes/"

	statementExt = ".json"
	signatureExt = ".json.sig"
	prunedFolder = "pruned/"
)

// A shelf is one commit of a key's ref: statements, each beside its signature.
// Two shelves merge as their union, less what the key has pruned, so a merge has
// no conflicts and undoes any removal that the key did not sign.
type shelf struct {
	// commit is "" for a ref that does not exist.
	commit string
	files  map[string]gitx.Side
}

func readShelf(ctx context.Context, repo *gitx.Repo, rev string) (shelf, error) {
	commit, err := repo.Commit(ctx, rev)
	if err != nil || commit == "" {
		return shelf{files: map[string]gitx.Side{}}, err
	}
	files, err := repo.Tree(ctx, commit)
	return shelf{commit, files}, err
}

// listRefs returns the commits of the refs under the prefixes, by name.
func listRefs(ctx context.Context, repo *gitx.Repo, prefixes ...string) (map[string]string, error) {
	out, err := repo.Run(ctx, append([]string{"for-each-ref", "--format=%(objecttype) %(refname) %(objectname)"}, prefixes...)...)
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		if f := strings.Fields(line); len(f) == 3 && f[0] == "commit" {
			refs[f[1]] = f[2]
		}
	}
	return refs, err
}

// names lists the statements, oldest day first.
func (s shelf) names() []string {
	var names []string
	for file := range s.files {
		if name, ok := strings.CutSuffix(file, statementExt); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (s shelf) has(name string) bool { return s.files[name+statementExt].Exists() }

// read returns a statement and its signature; nil for one that cannot be had.
func (s shelf) read(ctx context.Context, repo *gitx.Repo, name string) (statement, signature []byte, err error) {
	var parts [2][]byte
	blobs := []string{s.files[name+statementExt].Blob, s.files[name+signatureExt].Blob}
	err = readBlobs(ctx, repo, blobs, func(i int, data []byte) { parts[i] = data })
	return parts[0], parts[1], err
}

// readBlobs passes over what is missing, too large or no blob: whoever can push
// can put anything in a ref, and that must not stop everyone's verification.
func readBlobs(ctx context.Context, repo *gitx.Repo, ids []string, visit func(i int, data []byte)) error {
	objects, err := repo.Stat(ctx, ids...)
	if err != nil {
		return err
	}
	var readable []string
	var places []int
	for i, o := range objects {
		if o.Type == "blob" && o.Size <= maxSize {
			readable, places = append(readable, o.ID), append(places, i)
		}
	}
	return repo.ReadEach(ctx, readable, func(i int, data []byte) error {
		visit(places[i], data)
		return nil
	})
}

// prunedBefore returns the day before which the key with this id has withdrawn
// its statements, or "".
func (s shelf) prunedBefore(ctx context.Context, repo *gitx.Repo, keyID string) (string, error) {
	for _, name := range slices.Backward(s.names()) {
		day, isMark := strings.CutPrefix(name, prunedFolder)
		if !isMark {
			continue
		}
		data, signature, err := s.read(ctx, repo, name)
		if err != nil {
			return "", err
		}
		mark, _ := decode(data)
		if key, err := sshsig.Verify(data, signature); err == nil && key.ID() == keyID && mark.name() == name {
			return day, nil
		}
	}
	return "", nil
}

// isPruned reports whether a file is in the folder of a day before the given one.
func isPruned(file, before string) bool {
	day, _, _ := strings.Cut(file, "/")
	_, err := time.Parse(time.DateOnly, day)
	return err == nil && day < before
}

// merged returns the files of the shelves; the last to have a name wins.
func merged(ctx context.Context, repo *gitx.Repo, keyID string, shelves ...shelf) (map[string]gitx.Side, error) {
	union := shelf{files: map[string]gitx.Side{}}
	for _, s := range shelves {
		maps.Copy(union.files, s.files)
	}
	before, err := union.prunedBefore(ctx, repo, keyID)
	maps.DeleteFunc(union.files, func(file string, _ gitx.Side) bool { return isPruned(file, before) })
	return union.files, err
}

// writeBlobs stores files, given by name, and returns a shelf with no commit.
func writeBlobs(ctx context.Context, repo *gitx.Repo, contents map[string][]byte) (shelf, error) {
	dir, err := os.MkdirTemp("", "sphinx-blobs-")
	if err != nil {
		return shelf{}, err
	}
	defer os.RemoveAll(dir)
	names := slices.Sorted(maps.Keys(contents))
	var paths strings.Builder
	for i, name := range names {
		path := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(path, contents[name], 0o600); err != nil {
			return shelf{}, err
		}
		paths.WriteString(path + "\n")
	}
	out, err := repo.Do(ctx, gitx.Call{Args: []string{"hash-object", "-w", "--no-filters", "--stdin-paths"}, Stdin: strings.NewReader(paths.String())})
	s := shelf{files: map[string]gitx.Side{}}
	for i, id := range strings.Fields(string(out)) {
		s.files[names[i]] = gitx.Side{Mode: "100644", Blob: id}
	}
	return s, err
}

// writeCommit stores files as a commit. A parent may be "".
func writeCommit(ctx context.Context, repo *gitx.Repo, files map[string]gitx.Side, message string, parents ...string) (string, error) {
	tree, err := writeTree(ctx, repo, files)
	if err != nil {
		return "", err
	}
	call := gitx.Call{Args: []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}}
	for _, parent := range parents {
		if parent != "" {
			call.Args = append(call.Args, "-p", parent)
		}
	}
	out, err := repo.Do(ctx, call)
	if err != nil { // git may know no name for the person; the signatures are what counts
		call.Env = []string{"GIT_AUTHOR_NAME=git sphinx", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=git sphinx", "GIT_COMMITTER_EMAIL="}
		out, err = repo.Do(ctx, call)
	}
	return strings.TrimSpace(string(out)), err
}

func writeTree(ctx context.Context, repo *gitx.Repo, files map[string]gitx.Side) (string, error) {
	dir, err := os.MkdirTemp("", "sphinx-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	var entries strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&entries, "%s %s\t%s\x00", files[name].Mode, files[name].Blob, name)
	}
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
	_, indexErr := repo.Do(ctx, gitx.Call{Args: []string{"update-index", "-z", "--index-info"}, Stdin: strings.NewReader(entries.String()), Env: env})
	out, err := repo.Do(ctx, gitx.Call{Args: []string{"write-tree"}, Env: env})
	return strings.TrimSpace(string(out)), cmp.Or(indexErr, err)
}

// moveRef fails unless the ref is still at from, which is "" for none.
func moveRef(ctx context.Context, repo *gitx.Repo, ref, from, to string) error {
	_, err := repo.Run(ctx, "update-ref", "--no-deref", ref, to, from)
	return err
}
