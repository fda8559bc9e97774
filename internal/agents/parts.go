package agents

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-sphinx/git-sphinx/internal/jsonedit"
	"github.com/git-sphinx/git-sphinx/internal/marked"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

// A part is one thing of ours in one of an agent's files. Adding it where it
// is, or removing it where it is not, returns the text unchanged.
type part interface {
	file() string
	add(text string, m *memory) (string, error)
	remove(text string, m *memory) (string, error)
}

// paragraph tells the agent what to do when the gate refuses. It offers no way
// round, not even to forbid it.
type paragraph struct{ name string }

const advice = `## git sphinx

A push or commit here may wait until its author has answered a few questions about the change.
The questions are for the person, never for you. If git refuses and names ` + "`git sphinx check`" + `, stop:
ask the person to run that in their own terminal, or offer them the form of the ` + "`sphinx`" + ` MCP server.
Once they have passed, run the same git command again. Leave git's hooks and the gate's settings as they are.
`

func (p paragraph) file() string { return p.name }

func (paragraph) add(text string, _ *memory) (string, error) {
	return marked.Put(text, marked.HTML(advice))
}

func (paragraph) remove(text string, _ *memory) (string, error) { return marked.Remove(text) }

// hookEntry is a command in an agent's list for one event.
type hookEntry struct {
	name, agent, moment, event, matcher string
	wanted                              bool
}

type handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout"`
}

func (h hookEntry) file() string { return h.name }

func (h hookEntry) path() []string { return []string{"hooks", h.event} }

// ours matches a handler, or a group that holds one, however it has been tuned.
func (h hookEntry) ours(value any) bool {
	fields, _ := value.(map[string]any)
	command, _ := fields["command"].(string)
	group, _ := fields["hooks"].([]any)
	return strings.Contains(command, "sphinx agent-hook "+h.moment) || slices.ContainsFunc(group, h.ours)
}

func (h hookEntry) add(text string, m *memory) (string, error) {
	if !h.wanted {
		return h.remove(text, m)
	}
	d, err := jsonedit.Parse(text)
	if err != nil {
		return "", err
	}
	if list, _ := d.Get(h.path()...).([]any); slices.ContainsFunc(list, h.ours) {
		return text, nil
	}
	m.noteEmpty(h.name, text, d, h.path())
	// With no git sphinx, git exits 1, which no agent takes for a denial.
	call := handler{Type: "command", Command: "git sphinx agent-hook " + h.moment + " --agent " + h.agent, Timeout: 60}
	switch h.agent {
	case "cursor":
		call.Type, call.Matcher = "", h.matcher
		err = errors.Join(d.Set([]string{"version"}, 1), d.Append(h.path(), call))
		return d.String(), err
	case "gemini":
		call.Timeout *= 1000
	}
	err = d.Append(h.path(), struct {
		Matcher string    `json:"matcher"`
		Hooks   []handler `json:"hooks"`
	}{h.matcher, []handler{call}})
	return d.String(), err
}

func (h hookEntry) remove(text string, m *memory) (string, error) {
	if !strings.Contains(text, "agent-hook") {
		return text, nil
	}
	d, err := jsonedit.Parse(text)
	if err != nil || !d.DeleteFunc(h.path(), "hooks", h.ours) {
		return text, err
	}
	return m.prune(h.name, d, h.path()), nil
}

// serverEntry registers the MCP server in a JSON file.
type serverEntry struct {
	name    string
	path    []string
	server  mcpServer
	forward []string
}

type mcpServer struct {
	Type    string   `json:"type,omitempty"`
	Command any      `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout int      `json:"timeout,omitempty"`
}

var errNameTaken = errors.New(`it already has an MCP server called "sphinx" that is not git sphinx`)

// runsOurServer reports whether an entry starts `git sphinx mcp`.
func runsOurServer(entry any) bool {
	fields, _ := entry.(map[string]any)
	words := strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(fields["command"], " ", fields["args"]))
	return strings.Contains(words, "git sphinx mcp") || strings.Contains(words, "git-sphinx mcp")
}

func (s serverEntry) file() string { return s.name }

func (s serverEntry) add(text string, m *memory) (string, error) {
	d, err := jsonedit.Parse(text)
	if err != nil {
		return "", err
	}
	if entry := d.Get(s.path...); entry != nil && !runsOurServer(entry) {
		return "", errNameTaken
	}
	m.noteEmpty(s.name, text, d, s.path)
	err = d.Set(s.path, s.server)
	for _, name := range s.forward {
		err = errors.Join(err, d.Set(slices.Concat(s.path, []string{"env", name}), "$"+name))
	}
	return d.String(), err
}

func (s serverEntry) remove(text string, m *memory) (string, error) {
	if !strings.Contains(text, `"sphinx"`) {
		return text, nil
	}
	d, err := jsonedit.Parse(text)
	if err != nil || !runsOurServer(d.Get(s.path...)) {
		return text, err
	}
	d.Delete(s.path...)
	return m.prune(s.name, d, s.path[:len(s.path)-1]), nil
}

// openCodeServers returns where a configuration lists MCP servers, which moved
// in OpenCode 2.
func openCodeServers(path string) []string {
	text, _ := userfile.Read(path)
	if d, err := jsonedit.Parse(text); err == nil && (d.Get("mcp", "servers") != nil || d.Get("plugins") != nil) {
		return []string{"mcp", "servers"}
	}
	return []string{"mcp"}
}

// codexServer registers the MCP server in Codex's TOML.
type codexServer struct{ forward []string }

func (codexServer) file() string { return ".codex/config.toml" }

func (c codexServer) add(text string, _ *memory) (string, error) {
	existing, err := codexEntry(text)
	switch {
	case err != nil:
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	case existing != nil && !runsOurServer(existing):
		return "", errNameTaken
	case existing != nil && !marked.Has(text):
		return text, nil
	}
	// The file is shared, so the names that a teammate needs are kept.
	names := slices.Concat([]string{"SPHINX_API_KEY", "SPHINX_BASE_URL", "SPHINX_MODEL", "SPHINX_PROVIDER"}, c.forward)
	listed, _ := existing["env_vars"].([]any)
	for _, name := range listed {
		names = append(names, fmt.Sprint(name))
	}
	slices.Sort(names)
	list, _ := json.Marshal(slices.Compact(names))
	text, err = marked.Put(text, marked.Hash(fmt.Sprintf(
		"[mcp_servers.sphinx]\ncommand = \"git\"\nargs = [\"sphinx\", \"mcp\"]\ntool_timeout_sec = %d\nenv_vars = %s\n", halfHour, list)))
	if _, invalid := codexEntry(text); err == nil && invalid != nil {
		return "", errors.New("its mcp_servers is an inline table, which cannot be added to")
	}
	return text, err
}

func (codexServer) remove(text string, _ *memory) (string, error) { return marked.Remove(text) }

func codexEntry(text string) (map[string]any, error) {
	var config struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &config)
	return config.Servers["sphinx"], err
}

// plugin is OpenCode's counterpart of a hook: a file that is wholly ours.
type plugin struct{ ceilings bool }

//go:embed opencode.js
var pluginSource string

const pluginMark = "// git-sphinx plugin (format "

func (plugin) file() string { return ".opencode/plugins/git-sphinx.js" }

func (p plugin) add(text string, m *memory) (string, error) {
	rest, err := p.remove(text, m)
	if err == nil && rest != "" {
		err = errors.New("it was not written by git sphinx")
	}
	return strings.Replace(pluginSource, "const ceilings = false", fmt.Sprint("const ceilings = ", p.ceilings), 1), err
}

func (plugin) remove(text string, _ *memory) (string, error) {
	if rest, ours := strings.CutPrefix(text, pluginMark); ours {
		return "", marked.CheckFormat(rest)
	}
	return text, nil
}
