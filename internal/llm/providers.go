package llm

import (
	"slices"
	"strings"
)

// A Provider is one row of the table of places where a model can be.
type Provider struct {
	Name string
	// BaseURL is empty if the user must give one, and for a program.
	BaseURL string
	// KeyVariable names the provider's own variable. It is empty if no key is needed.
	KeyVariable string
	// Model is used if the user names none.
	Model string
	// Local marks a server that is meant to run on the user's machine, with a
	// small context and a grammar that enforces schemas.
	Local bool

	wire    wire
	program program
	// domains are those of a provider that gives each customer a host.
	domains []string
	// keyHeader carries the key, in place of bearer authentication.
	keyHeader string
	tools     toolStyle
}

// IsProgram reports whether the model is reached through a signed-in program.
func (p Provider) IsProgram() bool { return p.program != nil }

// A toolStyle says how tools are offered while a schema is wanted too.
type toolStyle int

const (
	// beside sends both.
	beside toolStyle = iota
	// before sends tools alone, and the schema alone if they close unused. Once
	// used they must stay, or some servers reject the calls in the history.
	before
	// inside makes tool calls a field of the reply's schema.
	inside
)

// Providers returns the table, in the order of the manual.
func Providers() []Provider {
	const mt, mct = "max_tokens", "max_completion_tokens"
	return []Provider{
		{Name: "openai", BaseURL: "https://api.openai.com/v1", KeyVariable: "OPENAI_API_KEY", Model: "gpt-6-luna", wire: responses{}, tools: beside},
		{Name: "anthropic", BaseURL: "https://api.anthropic.com/v1", KeyVariable: "ANTHROPIC_API_KEY", Model: "claude-haiku-5-5", wire: anthropic{}, tools: beside, keyHeader: "X-Api-Key"},
		{Name: "gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyVariable: "GEMINI_API_KEY", Model: "gemini-3.8-flash", wire: chat{}, tools: before},
		{Name: "openrouter", BaseURL: "https://openrouter.ai/api/v1", KeyVariable: "OPENROUTER_API_KEY", Model: "anthropic/claude-haiku-5.5", wire: chat{limit: mt, routed: true}, tools: beside},
		{Name: "deepseek", BaseURL: "https://api.deepseek.com", KeyVariable: "DEEPSEEK_API_KEY", Model: "deepseek-flash", wire: chat{limit: mt, jsonOnly: true}, tools: before},
		{Name: "groq", BaseURL: "https://api.groq.com/openai/v1", KeyVariable: "GROQ_API_KEY", Model: "openai/gpt-oss-120b", wire: chat{}, tools: before},
		{Name: "xai", BaseURL: "https://api.x.ai/v1", KeyVariable: "XAI_API_KEY", Model: "grok-4.3", wire: chat{limit: mct}, tools: before},
		{Name: "moonshot", BaseURL: "https://api.moonshot.ai/v1", KeyVariable: "MOONSHOT_API_KEY", Model: "kimi-k2.6", wire: chat{limit: mct}, tools: before},
		{
			Name: "azure", KeyVariable: "AZURE_OPENAI_API_KEY", wire: responses{}, tools: beside, keyHeader: "Api-Key",
			domains: []string{".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com"},
		},
		{Name: "ollama", BaseURL: "http://localhost:11434", Local: true, wire: ollama{}, tools: inside},
		{Name: "llama.cpp", BaseURL: "http://localhost:8080/v1", Model: "default", Local: true, wire: chat{limit: mt}, tools: inside},
		{Name: "lmstudio", BaseURL: "http://localhost:1234/v1", Local: true, wire: chat{limit: mt}, tools: inside},
		{Name: "openai-compatible", wire: chat{}, tools: before},
		{Name: "claude", program: claude{}, tools: inside},
		{Name: "codex", program: codex{}, tools: inside},
	}
}

// Lookup finds a provider by name, in any letter case and with or without
// punctuation, so that "LM-Studio" and "llamacpp" are understood.
func Lookup(name string) (Provider, bool) {
	plain := strings.NewReplacer("-", "", "_", "", ".", "", " ", "")
	table := Providers()
	i := slices.IndexFunc(table, func(p Provider) bool { return strings.EqualFold(plain.Replace(p.Name), plain.Replace(name)) })
	if i < 0 {
		return Provider{}, false
	}
	return table[i], true
}

// Names lists the providers.
func Names() []string {
	var names []string
	for _, p := range Providers() {
		names = append(names, p.Name)
	}
	return names
}
