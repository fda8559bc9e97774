package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A target is a platform to build for.
type target struct {
	system, arch string
	// compiler builds the grammars, or is "" if there is none for this target.
	compiler string
}

func parseTarget(name string) (target, error) {
	system, arch, _ := strings.Cut(name, "/")
	if !slices.Contains([]string{"linux", "darwin", "windows"}, system) || arch != "amd64" && arch != "arm64" {
		return target{}, fmt.Errorf("%q is no target: give linux, darwin or windows, then /amd64 or /arm64", name)
	}
	variable := "CC_FOR_" + system + "_" + arch
	t := target{system, arch, os.Getenv(variable)}
	if t.compiler == "" && system == runtime.GOOS && arch == runtime.GOARCH {
		var err error
		if t.compiler, err = output(nil, "go", "env", "CC"); err != nil {
			return t, err
		}
	}
	if t.compiler == "" && system == "linux" {
		return t, fmt.Errorf("a Linux release has the grammars: set %s to a C compiler for %s", variable, name)
	}
	return t, nil
}

func (t target) grammars() string {
	if t.compiler == "" {
		return "no grammars"
	}
	return "with grammars"
}

func (t target) env() []string {
	env := []string{"GOOS=" + t.system, "GOARCH=" + t.arch, "CGO_ENABLED=0"}
	if t.compiler != "" {
		env = append(env, "CGO_ENABLED=1", "CC="+t.compiler)
	}
	return env
}

// programs builds the three programs. On Linux they are static, so Go's own
// look-ups of hosts and users stand in for those that libc loads at run time.
func (r *release) programs(t target) (tree, error) {
	dir, err := os.MkdirTemp("", "sphinx-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := []string{"build", fmt.Sprint("-trimpath=", r.trimPath), "-o", dir + string(filepath.Separator)}
	if t.system == "linux" {
		args = append(args, "-tags=netgo,osusergo", "-ldflags=-s -w -extldflags=-static")
	} else {
		args = append(args, "-ldflags=-s -w")
	}
	if _, err := output(t.env(), "go", append(args, "./cmd/...")...); err != nil {
		return nil, err
	}
	files := tree{}
	return files, files.add("bin/", dir, "*")
}

// licences gathers the licence of Go and of each module that is linked in, and
// fails for one that has none.
func licences(t target) ([]byte, error) {
	const module = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}{{end}}{{end}}`
	listed, err := output(t.env(), "go", "list", "-deps", "-f", module, "./cmd/...")
	if err != nil {
		return nil, err
	}
	root, err := output(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq("Go|"+root+"\n"+listed, "\n"))) {
		name, dir, _ := strings.Cut(line, "|")
		found := tree{}
		if err := found.add("", dir, "[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*", "COPYING*", "NOTICE*", "UNLICENSE*"); err != nil {
			return nil, err
		} else if len(found) == 0 && name != "Go" { // some distributions keep Go's elsewhere
			return nil, fmt.Errorf("%s has no licence file", name)
		}
		for _, file := range found.paths() {
			fmt.Fprintf(&all, "==== %s: %s ====\n\n%s\n", name, file, found[file])
		}
	}
	return all.Bytes(), nil
}

func output(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
