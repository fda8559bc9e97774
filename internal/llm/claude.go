package llm

import (
	"cmp"
	"encoding/json"
)

// claude is Claude Code in print mode. --bare would isolate it too, but
// ignores a subscription's sign-in.
type claude struct{}

func (claude) signIn() string { return "claude auth status" }

func (claude) invoke(p plan, _ string) invocation {
	args := []string{
		"-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--setting-sources", "",
		"--disable-slash-commands", "--no-session-persistence", "--no-chrome",
		"--system-prompt", p.System, "--output-format", "json",
	}
	if p.Schema != nil {
		args = append(args, "--json-schema", string(p.Schema.encode(false)))
	}
	if p.model != "" {
		args = append(args, "--model", p.model)
	}
	if p.effort != "" {
		args = append(args, "--effort", p.effort)
	}
	return invocation{Arguments: args, Input: transcript(p.Messages)}
}

func (claude) decode(stdout []byte, _ string) (Message, Usage, error) {
	var reply struct {
		Subtype, Result string
		IsError         bool            `json:"is_error"`
		Structured      json.RawMessage `json:"structured_output"`
		Cost            *float64        `json:"total_cost_usd"`
		Usage           anthropicUsage
	}
	if err := unmarshalBody(stdout, &reply); err != nil {
		return Message{}, Usage{}, err
	}
	usage := reply.Usage.usage()
	usage.Cost = reply.Cost
	switch {
	case reply.IsError || reply.Subtype != "success":
		return Message{}, usage, reported(cmp.Or(reply.Result, reply.Subtype, "it gave no result"))
	case len(reply.Structured) > 0 && string(reply.Structured) != "null":
		return Message{Text: string(reply.Structured)}, usage, nil
	}
	return Message{Text: reply.Result}, usage, nil
}
