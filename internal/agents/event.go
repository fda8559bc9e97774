package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// largestEvent bounds a hook's input, which can hold a whole file.
const largestEvent = 64 << 20

// An Event is one tool call, whichever agent described it.
type Event struct {
	Agent, Session string
	Dir            string
	// Command is a shell command, or the text of a patch.
	Command string
	File    string
}

// ReadEvent reads the JSON that an agent gives its hooks.
func ReadEvent(agent string, in io.Reader) (Event, error) {
	var raw struct {
		Session      string   `json:"session_id"`
		Conversation string   `json:"conversation_id"`
		Cwd          string   `json:"cwd"`
		Roots        []string `json:"workspace_roots"`
		Command      string   `json:"command"`
		File         string   `json:"file_path"`
		Input        struct {
			Command any    `json:"command"`
			File    string `json:"file_path"`
			Dir     string `json:"dir_path"`
			Workdir string `json:"workdir"`
		} `json:"tool_input"`
	}
	if err := json.NewDecoder(io.LimitReader(in, largestEvent)).Decode(&raw); err != nil {
		return Event{}, hint.Errorf("this command is for an agent's hooks: see 'git sphinx install --agents'", "read the agent's event: %w", err)
	}
	if raw.Conversation != "" && agent == "claude" {
		agent = "cursor-as-claude" // Cursor runs Claude's hooks too, and wants its own kind of reply
	}
	here, _ := os.Getwd()
	e := Event{
		Agent: agent, Session: cmp.Or(raw.Session, raw.Conversation), Dir: cmp.Or(append(append([]string{raw.Cwd}, raw.Roots...), here)...),
		Command: cmp.Or(raw.Command, commandText(raw.Input.Command)), File: cmp.Or(raw.File, raw.Input.File),
	}
	e.Dir = e.locate(cmp.Or(raw.Input.Dir, raw.Input.Workdir))
	return e, nil
}

// commandText accepts a command line, or a list of arguments.
func commandText(value any) string {
	list, _ := value.([]any)
	words := make([]string, len(list))
	for i, word := range list {
		words[i] = safe.Shell(fmt.Sprint(word))
	}
	text, _ := value.(string)
	return cmp.Or(text, strings.Join(words, " "))
}

func (e Event) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.Dir, path)
}

// edited returns the absolute paths of the files that the call wrote.
func (e Event) edited() []string {
	if e.File != "" {
		return []string{e.locate(e.File)}
	}
	var paths []string
	for line := range strings.Lines(e.Command) {
		for _, heading := range []string{"*** Add File: ", "*** Update File: ", "*** Move to: "} {
			if path, found := strings.CutPrefix(line, heading); found {
				paths = append(paths, e.locate(strings.TrimSpace(path)))
			}
		}
	}
	return paths
}

// A Reply is what a hook prints, and whether it exits 2, which denies the call.
type Reply struct {
	Stdout, Stderr string
	Deny           bool
}

func (e Event) cursor() bool { return strings.HasPrefix(e.Agent, "cursor") }

// Permit answers a before-shell hook: it denies the command if there is a
// reason. Except to Cursor, which demands a verdict, it never says "allow",
// which could skip the agent's own permission prompt.
func (e Event) Permit(reason string) Reply {
	switch {
	case e.cursor() && reason == "":
		return jsonReply(map[string]string{"permission": "allow"})
	case e.cursor():
		return jsonReply(map[string]string{"permission": "deny", "user_message": reason, "agent_message": reason})
	case reason == "":
		return Reply{}
	}
	return Reply{Stderr: reason + "\n", Deny: true}
}

// Tell answers an after-edit hook, adding any news to what the agent reads.
func (e Event) Tell(news string) Reply {
	event := "PostToolUse"
	switch {
	case news == "" && e.cursor():
		return jsonReply(struct{}{})
	case news == "":
		return Reply{}
	case e.cursor():
		return jsonReply(map[string]string{"additional_context": news})
	case e.Agent == "opencode":
		return Reply{Stdout: news + "\n"}
	case e.Agent == "gemini":
		event = "AfterTool"
	}
	return jsonReply(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": event, "additionalContext": news}})
}

func jsonReply(value any) Reply {
	data, _ := json.Marshal(value) // maps of strings always encode
	return Reply{Stdout: string(data) + "\n"}
}
