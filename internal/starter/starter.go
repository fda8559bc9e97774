// Package starter gives a repository its first policy files and examiner.
package starter

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// How a team gets changes onto its trunk.
const (
	PushToMain   = "main"
	PullRequests = "pull-requests"
)

// Choices are the answers to init's questions. An empty setting is left as it is.
type Choices struct {
	Workflow, Level                   string
	Provider, Model, BaseURL, Command string
	Agents                            []string
}

// Settings lists the git settings among the choices, as key and value.
func (c Choices) Settings() [][2]string {
	all := [][2]string{{"provider", c.Provider}, {"model", c.Model}, {"baseUrl", c.BaseURL}, {"command", c.Command}}
	return slices.DeleteFunc(all, func(pair [2]string) bool { return pair[1] == "" })
}

// Check refuses a choice that is no known word, or an examiner that lacks a
// setting. A missing key is no reason to refuse: it can come later.
func (c Choices) Check(current *settings.Settings) error {
	for _, choice := range []struct {
		flag, value string
		known       []string
	}{
		{"workflow", c.Workflow, []string{PushToMain, PullRequests}},
		{"level", c.Level, []string{string(gate.Relaxed), string(gate.Standard), string(gate.Thorough)}},
	} {
		if !slices.Contains(choice.known, choice.value) {
			return hint.Errorf("use --"+choice.flag+" "+hint.Nearest(choice.value, choice.known),
				"--%s is %q, but must be one of %s", choice.flag, choice.value, strings.Join(choice.known, ", "))
		}
	}
	if gitx.WithoutCredentials(c.BaseURL) != c.BaseURL && strings.Contains(c.BaseURL, "@") {
		return hint.New("the URL holds a password or token, and git config is no place for one", "leave it out, and set SPHINX_API_KEY")
	}
	s := c.Over(current)
	switch {
	case len(c.Settings()) == 0:
		return nil
	case s.Provider() == "command" && s.Get("command") == "":
		return hint.New("the command examiner needs a command", "add --command COMMAND")
	case !s.UsesModel():
		return nil
	}
	config, err := llm.Configure(s, "")
	if err == nil {
		_, err = llm.New(config)
	}
	return err
}

// Over returns the settings as they will be with the choices made.
func (c Choices) Over(current *settings.Settings) *settings.Settings {
	s := &settings.Settings{Git: current.Git}
	for _, pair := range c.Settings() {
		s.Override(pair[0], pair[1])
	}
	return s
}

// HasPolicy reports whether the repository has a policy file, under either name.
func HasPolicy(root string) bool {
	return userfile.Exists(filepath.Join(root, gate.PolicyFile)) || userfile.Exists(filepath.Join(root, ".sphinx.json"))
}

const ignoreFile = `# Paths that git sphinx never reads and never asks about, in gitignore syntax.
# Keys, .env files and credential files are always left out.
node_modules/
vendor/
*.min.js
*.min.css
`

const contextFile = `<!--
Tell the examiner what a newcomer would need to know: what this project does,
what must never go wrong, and any words with a special meaning here.
Comments like this one are not sent. The limit is 16,000 bytes.
-->
`

// Apply writes the three shared files, unless they exist, and saves the
// examiner in the repository's own git config. It returns the files that it wrote.
func Apply(ctx context.Context, repo *gitx.Repo, current *settings.Settings, c Choices) (written []string, err error) {
	for _, file := range [][2]string{{gate.PolicyFile, policyFile(ctx, repo, c)}, {gate.IgnoreFile, ignoreFile}, {gate.ContextFile, contextFile}} {
		path := filepath.Join(repo.Root, file[0])
		if userfile.Exists(path) || file[0] == gate.PolicyFile && HasPolicy(repo.Root) {
			continue
		}
		if err := userfile.Write(path, file[1], 0o644); err != nil {
			return written, err
		}
		written = append(written, file[0])
	}
	for _, pair := range c.Settings() {
		key, value := "sphinx."+pair[0], pair[1]
		if saved := current.Git.Get(strings.ToLower(key)); saved == value || saved == "" && key == "sphinx.provider" && value == "builtin" {
			continue
		}
		if _, err := repo.Run(ctx, "config", "--local", "--replace-all", "--", key, value); err != nil {
			return written, err
		}
	}
	return written, nil
}

func policyFile(ctx context.Context, repo *gitx.Repo, c Choices) string {
	branches := []string{"*", "!wip/*"}
	if c.Workflow == PushToMain {
		branches = gate.DefaultPolicy().Branches
		if name := trunk(ctx, repo); name != "" && !slices.Contains(branches, name) {
			branches = append([]string{name}, branches...)
		}
	}
	list, _ := json.Marshal(branches)
	return fmt.Sprintf("{\n  \"version\": 1,\n  \"events\": [\"pre-push\"],\n  \"branches\": %s,\n  \"level\": %q\n}\n",
		strings.ReplaceAll(string(list), `","`, `", "`), c.Level)
}

// trunk names origin's default branch or, in a repository with no main or
// master, the current one.
func trunk(ctx context.Context, repo *gitx.Repo) string {
	if head, err := repo.Run(ctx, "symbolic-ref", "-q", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(head, "refs/remotes/origin/")
	}
	if usual, _ := repo.Run(ctx, "for-each-ref", "refs/heads/main", "refs/heads/master"); usual != "" {
		return ""
	}
	branch, _ := repo.Branch(ctx)
	return strings.TrimPrefix(branch, "refs/heads/")
}
