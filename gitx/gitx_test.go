package gitx_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

type files = gittest.Files

func paths(t *testing.T) func([]gitx.Edit, error) []string {
	return func(edits []gitx.Edit, err error) (names []string) {
		require.NoError(t, err)
		for _, e := range edits {
			names = append(names, e.Path)
		}
		return names
	}
}

func TestEveryLayoutShowsTheSameEdits(t *testing.T) {
	seeded := func(t *testing.T, options ...string) *gittest.Repo {
		r := gittest.New(t, options...)
		r.Commit(files{"a.txt": "1\n", "far/b.txt": "1\n"})
		r.Commit(files{"a.txt": "2\n"})
		r.Git("push", "-q", "origin", "main")
		return r
	}
	after := func(command ...string) func(*testing.T) *gittest.Repo {
		return func(t *testing.T) *gittest.Repo {
			r := seeded(t)
			r.Git(command...)
			return r
		}
	}
	cloned := func(option string) func(*testing.T) *gittest.Repo {
		return func(t *testing.T) *gittest.Repo {
			r := after("config", "uploadpack.allowFilter", "true")(t)
			r.Git("clone", "-q", option, "file://"+filepath.ToSlash(r.Dir), "../clone")
			return r.At(filepath.Join(r.Dir, "../clone"))
		}
	}
	for name, layout := range map[string]func(*testing.T) *gittest.Repo{
		"plain":        after("status"),
		"sha256":       func(t *testing.T) *gittest.Repo { return seeded(t, "--object-format=sha256") },
		"no checksum":  after("config", "index.skipHash", "true"),
		"split index":  after("update-index", "--split-index"),
		"sparse index": after("sparse-checkout", "set", "--cone", "--sparse-index", "near"),
		"shallow":      cloned("--depth=1"),
		"partial":      cloned("--filter=blob:none"),
		"reftable": func(t *testing.T) *gittest.Repo {
			if _, err := gitx.Git(t.Context(), t.TempDir(), gitx.Call{Args: []string{"init", "--ref-format=reftable"}}); err != nil {
				t.Skip("this git has no reftable")
			}
			return seeded(t, "--ref-format=reftable")
		},
		"linked worktree": func(t *testing.T) *gittest.Repo {
			r := after("worktree", "add", "-q", "-f", "../linked", "main")(t)
			return r.At(filepath.Join(r.Dir, "../linked"))
		},
		"submodule": func(t *testing.T) *gittest.Repo {
			r := seeded(t)
			r.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", r.Remote, "inner")
			return r.At(filepath.Join(r.Dir, "inner"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, ctx := layout(t), t.Context()
			base := r.Git("rev-parse", "HEAD")
			r.Stage(files{"a.txt": "3\n", "near/c.txt": "1\n"})
			repo, err := gitx.OpenAt(ctx, filepath.Join(r.Dir, "near"))
			require.NoError(t, err)
			defer repo.Close()
			require.Equal(t, r.Dir, repo.Root)
			require.Equal(t, name == "shallow", repo.Shallow)
			branch, err := repo.BranchAtOpen(ctx)
			require.NoError(t, err)
			require.Equal(t, "refs/heads/main", branch)
			top, err := repo.RootFiles(ctx, base, "far", "b.txt", "a.txt")
			require.NoError(t, err)
			require.Equal(t, []gitx.Side{
				{Mode: "040000", Blob: r.Git("rev-parse", "HEAD:far")}, {}, {Mode: "100644", Blob: r.Git("rev-parse", "HEAD:a.txt")},
			}, top)

			staged, err := repo.StagedEdits(ctx, base)
			require.Equal(t, []string{"a.txt", "near/c.txt"}, paths(t)(staged, err))
			r.Stage(files{"a.txt": "4\n"})
			again, err := repo.StagedEdits(ctx, base)
			require.NoError(t, err)
			require.NotEqual(t, staged, again, "an earlier reading of the index was used")
			r.Stage(files{"a.txt": "3\n"})
			r.Git("switch", "-qc", "other")
			branch, err = repo.Branch(ctx)
			require.NoError(t, err)
			require.Equal(t, "refs/heads/other", branch)

			head := r.Commit(nil)
			committed, err := repo.Edits(ctx, base, head)
			require.NoError(t, err)
			require.Equal(t, staged, committed)
			require.Len(t, paths(t)(repo.Edits(ctx, "", head)), 3)
			content, err := repo.Read(ctx, staged[0].New.Blob)
			require.NoError(t, err)
			require.Equal(t, "3\n", string(content))
		})
	}
}

func TestUnbornDetachedAndBare(t *testing.T) {
	r, ctx := gittest.New(t), t.Context()
	r.Stage(files{"a": "1"})
	r.Write(files{"later": "1"})
	r.Git("add", "--intent-to-add", "later")
	branch, err := r.Open().BranchAtOpen(ctx)
	require.NoError(t, err)
	require.Equal(t, "refs/heads/main", branch)
	require.Equal(t, []string{"a"}, paths(t)(r.Open().StagedEdits(ctx, "")))

	r.Commit(nil)
	r.Git("switch", "-q", "--detach")
	branch, err = r.Open().BranchAtOpen(ctx)
	require.NoError(t, err)
	require.Empty(t, branch)

	bare := r.At(r.Remote).Open()
	require.Empty(t, bare.Root)
	require.Equal(t, r.Remote, bare.CommonDir)
	_, err = gitx.OpenAt(ctx, t.TempDir())
	require.ErrorIs(t, err, gitx.ErrNotRepository)
}

func TestOddNamesSurvive(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system does not allow such names")
	}
	r := gittest.New(t)
	names := []string{"*.go", "-n", ":!a.go", "a b\tc", "café", "line\nbreak", "not\xffutf8"}
	for _, name := range names {
		r.Stage(files{name: name})
	}
	head := r.Commit(nil)
	for _, folder := range []string{"two\nlines", "sha1"} {
		moved := filepath.Join(filepath.Dir(r.Dir), folder)
		require.NoError(t, os.Rename(r.Dir, moved))
		r = r.At(moved)
		require.Equal(t, filepath.Join(moved, ".git"), r.Open().CommonDir)
		require.Equal(t, moved, r.Open().Root)
	}
	edits, err := r.Open().Edits(t.Context(), "", head)
	require.Equal(t, names, paths(t)(edits, err))

	encoded, err := json.Marshal(edits)
	require.NoError(t, err)
	var decoded []gitx.Edit
	require.NoError(t, json.Unmarshal(encoded, &decoded))
	require.Equal(t, edits, decoded)
}

func TestNoSettingHidesAnEdit(t *testing.T) {
	r := gittest.New(t)
	base := r.Commit(files{"a": "1", ".gitmodules": "[submodule \"s\"]\n\tpath = s\n\tignore = all\n"})
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+base+",s")
	head := r.Commit(files{"a": "2"})
	r.Git("config", "diff.ignoreSubmodules", "all")
	r.Git("config", "core.useReplaceRefs", "true")
	r.Git("replace", head, base)
	t.Setenv("GIT_ICASE_PATHSPECS", "1")
	require.Equal(t, []string{"a", "s"}, paths(t)(r.Open().Edits(t.Context(), base, head)))
}

func TestAMissingObjectIsNotFetched(t *testing.T) {
	r, ctx := gittest.New(t), t.Context()
	r.Commit(files{"a": "1"})
	old := r.Git("rev-parse", "HEAD:a")
	r.Commit(files{"a": "2"})
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git("clone", "-q", "--filter=blob:none", "file://"+filepath.ToSlash(r.Dir), "../clone")
	repo := r.At(filepath.Join(r.Dir, "../clone")).Open()

	found, err := repo.Stat(ctx, "HEAD:a", old, "main@{9}", "no\nsuch", "HEAD")
	require.NoError(t, err)
	var types []string
	for _, object := range found {
		types = append(types, object.Type)
	}
	require.Equal(t, []string{"blob", "", "", "", "commit"}, types)
	_, err = repo.Read(ctx, old)
	require.ErrorIs(t, err, gitx.ErrMissing)
}

func TestPushTarget(t *testing.T) {
	r := gittest.New(t)
	r.Commit(files{"a": "1"})
	target := func() gitx.Target {
		got, err := r.Open().PushTarget(t.Context(), "refs/heads/main")
		require.NoError(t, err)
		return got
	}
	require.Equal(t, gitx.Target{Remote: "origin", URL: r.Remote, Ref: "refs/heads/main"}, target())

	r.Git("config", "branch.main.remote", "origin")
	r.Git("config", "branch.main.merge", "refs/heads/trunk")
	r.Git("config", "push.default", "upstream")
	require.Equal(t, "refs/heads/trunk", target().Ref)

	r.Git("remote", "add", "fork", "short:fork")
	r.Git("config", "url./long/.pushInsteadOf", "short:")
	r.Git("config", "remote.pushDefault", "fork")
	r.Git("config", "remote.fork.push", "refs/heads/*:refs/heads/me/*")
	require.Equal(t, gitx.Target{Remote: "fork", URL: "/long/fork", Ref: "refs/heads/me/main"}, target())
}

func TestReadUpdates(t *testing.T) {
	a, none := strings.Repeat("a", 40), strings.Repeat("0", 64)
	updates, err := gitx.ReadUpdates(strings.NewReader(
		"main@{1 day ago} " + a + " refs/heads/x " + none + "\r\n\n:/two\nlines " + a + " refs/heads/y " + a + "\n(delete) " + none + " refs/heads/z " + a))
	require.NoError(t, err)
	require.Equal(t, []gitx.Update{
		{Source: "main@{1 day ago}", New: a, Ref: "refs/heads/x"},
		{Source: ":/two\nlines", New: a, Ref: "refs/heads/y", Old: a},
		{Source: "(delete)", Ref: "refs/heads/z", Old: a},
	}, updates)

	for _, bad := range []string{"main abc refs/heads/main def\n", "nonsense\nmain " + a + " refs/heads/x " + a + "\n"} {
		_, err = gitx.ReadUpdates(strings.NewReader(bad))
		require.ErrorContains(t, err, "cannot read the ref line")
	}
}

func TestWithoutCredentials(t *testing.T) {
	for url, want := range map[string]string{
		"https://me:p@ss@host/a@b.git":  "https://host/a@b.git",
		"https://token@host/r?access=x": "https://host/r",
		"helper::https://me:x@host/r":   "helper::https://host/r",
		"https://me:p/ss@host/r#token":  "https://host/r",
		"me:pass@host:r":                "host:r",
		"https://host:8443/a@b":         "https://host:8443/a@b",
		"git@host:team/r.git":           "git@host:team/r.git",
		"../at@home.git":                "../at@home.git",
	} {
		require.Equal(t, want, gitx.WithoutCredentials(url))
	}
}
