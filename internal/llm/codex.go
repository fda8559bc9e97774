package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
)

// codex is the Codex CLI's non-interactive mode.
type codex struct{}

const codexReply = "reply.txt"

func (codex) signIn() string { return "codex login status" }

func (codex) invoke(p plan, scratch string) invocation {
	instructions := filepath.Join(scratch, "instructions.md")
	files := map[string]string{instructions: p.System}
	args := []string{
		"exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check",
		"--sandbox", "read-only", "--color", "never", "--output-last-message", filepath.Join(scratch, codexReply),
	}
	if p.Schema != nil {
		schema := filepath.Join(scratch, "schema.json")
		files[schema] = string(p.Schema.encode(false))
		args = append(args, "--output-schema", schema)
	}
	if p.model != "" {
		args = append(args, "--model", p.model)
	}
	// The values are TOML, whose strings are written as JSON's are.
	overrides := []string{
		`approval_policy="never"`, `web_search="disabled"`, "project_doc_max_bytes=0",
		"model_instructions_file=" + string(marshal(instructions)),
	}
	if p.effort != "" {
		overrides = append(overrides, "model_reasoning_effort="+string(marshal(p.effort)))
	}
	for _, feature := range []string{"hooks", "shell_tool", "shell_snapshot", "multi_agent", "memories", "apps", "remote_plugin", "goals"} {
		overrides = append(overrides, "features."+feature+"=false")
	}
	for _, override := range overrides {
		args = append(args, "-c", override)
	}
	return invocation{Arguments: append(args, "-"), Files: files, Input: transcript(p.Messages)}
}

func (codex) decode(stdout []byte, scratch string) (Message, Usage, error) {
	var usage Usage
	ending := ErrEmpty
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type, Message string
			Usage         struct {
				Input  int `json:"input_tokens"`
				Cached int `json:"cached_input_tokens"`
				Output int `json:"output_tokens"`
			}
		}
		_ = json.Unmarshal(line, &event) // other lines are chatter
		switch event.Type {
		case "turn.completed":
			usage, ending = Usage{Input: event.Usage.Input, Cached: event.Usage.Cached, Output: event.Usage.Output}, nil
		case "turn.failed", "error": // an error may be a notice of a retry, so the last event counts
			ending = reported(cmp.Or(errorIn(line), event.Message, event.Type))
		}
	}
	if ending != nil {
		return Message{}, usage, ending
	}
	file, err := os.Open(filepath.Join(scratch, codexReply))
	if err != nil {
		return Message{}, usage, ErrEmpty
	}
	defer file.Close()
	text, err := io.ReadAll(&cappedReader{r: file, left: maxReply})
	return Message{Text: string(text)}, usage, err
}
