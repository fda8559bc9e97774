package settings

import "os"

// agentMarkers are the variables that coding agents set in their shells.
// CLAUDECODE and CURSOR_TRACE_ID are not among them: editors also set those in
// the terminals that people type in.
var agentMarkers = []string{
	"AI_AGENT", "CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID", "CODEX_CI", "CODEX_SANDBOX", "CURSOR_AGENT",
	"GEMINI_CLI", "OPENCODE", "COPILOT_CLI", "COPILOT_AGENT", "PI_CODING_AGENT", "ANTIGRAVITY_AGENT",
}

// Agent returns the variable that shows the caller to be a coding agent, or "".
func Agent() string {
	for _, name := range agentMarkers {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}
