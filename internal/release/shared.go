package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-sphinx/git-sphinx/internal/cli"
	"github.com/git-sphinx/git-sphinx/internal/manual"
)

const (
	docFolder = "share/doc/git-sphinx/"
	manFolder = "share/man/man1/"
	zshFolder = "share/zsh/site-functions/"
)

// sharedFiles returns what is the same for every target.
func sharedFiles() (tree, error) {
	man, err := os.MkdirTemp("", "sphinx-man-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(man)
	if _, err := sphinx("docs", "--install-man", "--dir", man); err != nil {
		return nil, err
	}
	files := tree{}
	return files, errors.Join(
		files.add(manFolder, filepath.Join(man, "man1"), "*"),
		files.add(docFolder, ".", "README.md", "LICENSE"),
		files.add(docFolder+"docs/", "docs", "*.md", "*.png", "*.svg"),
		files.addCompletions(),
	)
}

// addCompletions names a script after each program, for the shells that look for
// one on first need. Not every fish does, so it reads its script as it starts.
func (t tree) addCompletions() error {
	bash, bashErr := sphinx("completion", "bash")
	fish, fishErr := sphinx("completion", "fish")
	zsh, zshErr := sphinx("completion", "zsh")
	for _, name := range append(manual.Companions(), "sphinx") {
		t["share/bash-completion/completions/git-"+name] = bash
		t[zshFolder+"_git-"+name] = fmt.Appendf(nil, "#compdef git-%s\n#description short for git sphinx %[1]s\n_git-sphinx \"$@\"\n", name)
	}
	t[zshFolder+"_git-sphinx"] = zsh
	t["share/fish/vendor_conf.d/git-sphinx.fish"] = fish
	return errors.Join(bashErr, fishErr, zshErr)
}

// sphinx runs a command in this process, whatever the targets are.
func sphinx(args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	if cli.Main(args, nil, &stdout, &stderr) != 0 {
		return nil, errors.New(stderr.String())
	}
	return stdout.Bytes(), nil
}
