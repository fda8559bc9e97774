// Package agents writes a project's settings for coding agents, and is what
// those settings call: a guard before each shell command, and a check of the
// ceilings after each edit.
//
// The settings are meant to be committed, so they name no path of one machine.
package agents

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// The moments at which an agent calls `git sphinx agent-hook`.
const (
	BeforeShell = "before-shell"
	AfterEdit   = "after-edit"
)

// Names lists the agents that can be set up.
func Names() []string { return []string{"claude", "codex", "cursor", "gemini", "opencode"} }

// Options says what goes into the settings.
type Options struct {
	// Ceilings adds the after-edit hook.
	Ceilings bool
	// Forward names variables that the MCP server needs, for agents that would
	// otherwise keep them from it.
	Forward []string
}

// Choose turns what the user typed into known names. "auto" stands for the
// agents that have files in the project or a program on PATH.
func Choose(root string, typed []string) ([]string, error) {
	var chosen []string
	for _, word := range strings.FieldsFunc(strings.ToLower(strings.Join(typed, ",")), func(r rune) bool { return r == ',' || r == ' ' }) {
		switch known := append(Names(), "auto"); {
		case word == "auto":
			chosen = append(chosen, Detect(root)...)
		case slices.Contains(known, word):
			chosen = append(chosen, word)
		default:
			return nil, hint.Errorf("did you mean "+hint.Nearest(word, known)+"? Choose from "+strings.Join(known, ", "), "there is no agent called %q", word)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// Detect lists the agents that seem to be in use. It runs none of them.
func Detect(root string) []string {
	signs := map[string][]string{
		"claude": {"CLAUDE.md"}, "gemini": {"GEMINI.md"}, "cursor": {".cursorrules"}, "opencode": {"opencode.json", "opencode.jsonc"},
	}
	return slices.DeleteFunc(Names(), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil && !slices.ContainsFunc(append(signs[name], "."+name), func(sign string) bool {
			return userfile.Exists(filepath.Join(root, sign))
		})
	})
}

// halfHour is how long an MCP call may take while the person answers a form.
const halfHour = 1800

// parts returns everything that is written for one agent.
func parts(root, agent string, options Options) []part {
	var found []part
	hook := func(file, moment, event, matcher string) {
		found = append(found, hookEntry{file, agent, moment, event, matcher, moment == BeforeShell || options.Ceilings})
	}
	server := func(file string, entry mcpServer, forward []string, path ...string) {
		found = append(found, serverEntry{file, append(path, "sphinx"), entry, forward})
	}
	stdio := mcpServer{Type: "stdio", Command: "git", Args: []string{"sphinx", "mcp"}}
	instructions := "AGENTS.md"
	switch agent {
	case "claude":
		hook(".claude/settings.json", BeforeShell, "PreToolUse", "Bash")
		hook(".claude/settings.json", AfterEdit, "PostToolUse", "Edit|MultiEdit|Write")
		server(".mcp.json", stdio, nil, "mcpServers")
		// A new CLAUDE.md would stop Claude from reading the project's AGENTS.md.
		instructions = firstOf(root, "CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
	case "codex":
		hook(".codex/hooks.json", BeforeShell, "PreToolUse", "Bash")
		hook(".codex/hooks.json", AfterEdit, "PostToolUse", "apply_patch")
		found = append(found, codexServer{options.Forward})
	case "cursor":
		hook(".cursor/hooks.json", BeforeShell, "beforeShellExecution", "")
		hook(".cursor/hooks.json", AfterEdit, "postToolUse", "Write") // afterFileEdit cannot answer the agent
		server(".cursor/mcp.json", stdio, nil, "mcpServers")
	case "gemini":
		hook(".gemini/settings.json", BeforeShell, "BeforeTool", "run_shell_command")
		hook(".gemini/settings.json", AfterEdit, "AfterTool", "write_file|replace")
		stdio.Type, stdio.Timeout = "", halfHour*1000
		server(".gemini/settings.json", stdio, options.Forward, "mcpServers")
		instructions = "GEMINI.md"
	case "opencode":
		found = append(found, plugin{options.Ceilings})
		file := firstOf(root, "opencode.json", "opencode.jsonc")
		server(file, mcpServer{Type: "local", Command: []string{"git", "sphinx", "mcp"}}, nil, openCodeServers(filepath.Join(root, file))...)
	}
	return append(found, paragraph{instructions})
}

// everyPart also covers the places that [parts] would not choose today.
func everyPart(root string) []part {
	var found []part
	for _, agent := range Names() {
		found = append(found, parts(root, agent, Options{})...)
	}
	for _, file := range []string{"opencode.json", "opencode.jsonc"} {
		found = append(found, serverEntry{name: file, path: []string{"mcp", "sphinx"}}, serverEntry{name: file, path: []string{"mcp", "servers", "sphinx"}})
	}
	return append(found, paragraph{"CLAUDE.md"}, paragraph{".claude/CLAUDE.md"})
}

// firstOf returns the first of the files that exists, or else the first.
func firstOf(root string, files ...string) string {
	return files[max(0, slices.IndexFunc(files, func(file string) bool { return userfile.Exists(filepath.Join(root, file)) }))]
}
