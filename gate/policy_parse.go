package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// ParsePolicy reads a policy file, however an editor saved it. The name is for
// messages. Anything that it does not know is an error, so that a typo cannot
// switch the gate off.
func ParsePolicy(name string, content []byte) (Policy, error) {
	policy := DefaultPolicy()
	text, err := decodeText(name, content)
	if err != nil {
		return policy, err
	}
	p := &policyParser{name: name, text: blankComments(text)}
	if strings.TrimSpace(p.text) == "" {
		return policy, nil
	}
	if err := p.checkDepth(); err != nil {
		return policy, err
	}
	root, err := hujson.Parse([]byte(p.text))
	if err != nil {
		return policy, p.syntaxError(err)
	}
	p.object(root, "the policy", p.keys(&policy))
	return policy, p.err
}

// A policyParser keeps the first error that it meets.
type policyParser struct {
	name, text string
	err        error
}

// fields maps the keys of an object to what reads their values.
type fields map[string]func(key string, v hujson.Value)

func (p *policyParser) keys(policy *Policy) fields {
	flag := func(into *bool) func(string, hujson.Value) {
		return func(key string, v hujson.Value) { *into = word(p, key, v, "true", "false") == "true" }
	}
	return fields{
		"$schema":               func(string, hujson.Value) {},
		"version":               p.version,
		"enabled":               flag(&policy.Enabled),
		"backgroundPreparation": flag(&policy.BackgroundPreparation),
		"carryOver":             flag(&policy.CarryOver),
		"requireModel":          flag(&policy.RequireModel),
		"github":                func(string, hujson.Value) { policy.GitHub = true },
		"events": func(key string, v hujson.Value) {
			policy.Events = set(each(v, func(v hujson.Value) Event { return word(p, key, v, PrePush, PreCommit) }))
		},
		"branches": func(key string, v hujson.Value) { policy.Branches = p.namePatterns(key, v) },
		"remotes":  func(key string, v hujson.Value) { policy.Remotes = p.namePatterns(key, v) },
		"level":    func(key string, v hujson.Value) { policy.Level = word(p, key, v, levels...) },
		"distance": func(key string, v hujson.Value) { policy.Distance = word(p, key, v, "high", "low", "mixed") },
		"mode":     func(key string, v hujson.Value) { policy.Mode = word(p, key, v, Block, Advisory, OnDemand) },
		"exclude":  func(key string, v hujson.Value) { policy.Exclude = p.pathPatterns(key, v) },
		"paths":    func(_ string, v hujson.Value) { policy.Paths = each(v, p.pathRule) },
		"ceilings": func(key string, v hujson.Value) {
			p.object(v, strconv.Quote(key), fields{
				"cognitiveComplexity": func(key string, v hujson.Value) { policy.Ceilings.CognitiveComplexity = p.count(key, v) },
				"nestingDepth":        func(key string, v hujson.Value) { policy.Ceilings.NestingDepth = p.count(key, v) },
			})
		},
	}
}

func (p *policyParser) fail(at int, advice, format string, args ...any) {
	if p.err == nil {
		line := 1 + strings.Count(p.text[:at], "\n")
		p.err = hint.Errorf(advice, "%s, line %d: %s", p.name, line, fmt.Sprintf(format, args...))
	}
}

func (p *policyParser) object(v hujson.Value, what string, known fields) {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		p.fail(v.StartOffset, `write it as {"key": value, …}`, "%s must be an object", what)
		return
	}
	names, seen := slices.Sorted(maps.Keys(known)), map[string]bool{}
	for _, member := range object.Members {
		typed := scalar(member.Name)
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, typed) })
		switch {
		case i < 0:
			p.fail(member.Name.StartOffset, adviceOnKey(typed, names), "unknown key %.80q", typed)
		case seen[names[i]]:
			p.fail(member.Name.StartOffset, "keep one of the two", "%q is set twice", names[i])
		default:
			seen[names[i]] = true
			known[names[i]](names[i], member.Value)
		}
	}
}

func adviceOnKey(typed string, known []string) string {
	for _, own := range []string{"provider", "model", "baseUrl", "command", "timeout", "ui", "wait", "receiptLife", "trunk"} {
		if strings.EqualFold(own, typed) {
			return "a repository cannot set this; remove it, and run 'git config sphinx." + own + " VALUE' for yourself"
		}
	}
	return fmt.Sprintf("did you mean %q?", hint.Nearest(typed, known))
}

// scalar returns a string, number or boolean as text, and "" for the rest.
func scalar(v hujson.Value) string {
	literal, _ := v.Value.(hujson.Literal)
	if literal.Kind() == '"' {
		return strings.TrimFunc(literal.String(), isBlank)
	}
	return string(literal)
}

func word[T ~string](p *policyParser, key string, v hujson.Value, known ...T) T {
	names := make([]string, len(known))
	for i, w := range known {
		if names[i] = string(w); strings.EqualFold(names[i], scalar(v)) {
			return w
		}
	}
	advice := fmt.Sprintf("did you mean %q? It can be: %s", hint.Nearest(scalar(v), names), strings.Join(names, ", "))
	p.fail(v.StartOffset, advice, "%q cannot be %.80s", key, p.text[v.StartOffset:v.EndOffset])
	return known[0]
}

// each reads a list, or a lone value as a list of one.
func each[T any](v hujson.Value, read func(hujson.Value) T) []T {
	items := []hujson.Value{v}
	if list, ok := v.Value.(*hujson.Array); ok {
		items = list.Elements
	}
	values := []T{}
	for _, item := range items {
		values = append(values, read(item))
	}
	return values
}

func set[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

func (p *policyParser) version(_ string, v hujson.Value) {
	if n, err := strconv.ParseFloat(scalar(v), 64); err != nil || n != 1 {
		p.fail(v.StartOffset, `set "version" to 1, or upgrade git sphinx if the file is meant for a newer one`,
			"policy version %.20s is not known to this git sphinx", p.text[v.StartOffset:v.EndOffset])
	}
}

func (p *policyParser) count(key string, v hujson.Value) int {
	n, err := strconv.ParseFloat(scalar(v), 64)
	if err != nil || n < 1 || n > 1e6 || n != float64(int(n)) {
		p.fail(v.StartOffset, "give a number such as 15, or remove the key for no limit", "%q must be a whole number above 0", key)
	}
	return int(n)
}

func (p *policyParser) pattern(key string, v hujson.Value) string {
	if v.Value.Kind() != '"' || strings.TrimPrefix(scalar(v), "!") == "" {
		p.fail(v.StartOffset, `write each pattern in double quotes, as in ["one", "two/*"]`,
			"%q must list patterns, but has %.80s", key, p.text[v.StartOffset:v.EndOffset])
	}
	return scalar(v)
}

func (p *policyParser) pathPatterns(key string, v hujson.Value) []string {
	return each(v, func(v hujson.Value) string { return cleanPattern(p.pattern(key, v)) })
}

func (p *policyParser) namePatterns(key string, v hujson.Value) []string {
	return set(each(v, func(v hujson.Value) string {
		name, excludes := strings.CutPrefix(p.pattern(key, v), "!")
		if key == "branches" {
			name = strings.TrimPrefix(name, "refs/heads/")
		}
		// Git allows few of these in a name, so the pattern would match nothing.
		if strings.ContainsFunc(name, isBlank) || strings.ContainsAny(name, ",;|") || key == "branches" && strings.ContainsAny(name, `~^:[\`) {
			p.fail(v.StartOffset, `give each name its own string, as in ["main", "release/*"]; the wildcards are * and ?`,
				"%.80q in %q is not one name or pattern", name, key)
		}
		if branch, ok := strings.CutPrefix(name, "origin/"); ok && key == "branches" {
			p.fail(v.StartOffset, fmt.Sprintf(`write %q, and name the remote in "remotes"`, branch), "%.80q in %q names a remote", name, key)
		}
		if excludes {
			return "!" + name
		}
		return name
	}))
}

func (p *policyParser) pathRule(v hujson.Value) PathRule {
	var rule PathRule
	p.object(v, `a rule in "paths"`, fields{
		"match": func(key string, v hujson.Value) { rule.Match = p.pathPatterns(key, v) },
		"level": func(key string, v hujson.Value) { rule.Level = word(p, key, v, levels...) },
	})
	if len(rule.Match) == 0 || rule.Level == "" {
		p.fail(v.StartOffset, `write it as {"match": ["billing/**"], "level": "thorough"}`, `a rule in "paths" needs "match" and "level"`)
	}
	return rule
}

// checkDepth keeps the recursive parser from a file of nothing but brackets.
func (p *policyParser) checkDepth() error {
	const deepest = 1000
	depth := 0
	for at, c := range []byte(p.text) {
		switch c {
		case '[', '{':
			if depth++; depth > deepest {
				p.fail(at, "check its brackets", "nested more than %d deep", deepest)
				return p.err
			}
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

func (p *policyParser) syntaxError(err error) error {
	advice := `the file is JSON, such as {"branches": ["main"], "level": "standard"}`
	switch {
	case strings.Contains(p.text, "<<<<<<<"):
		advice = "resolve the merge conflict in it"
	case strings.ContainsAny(p.text, "“”„‘’'"):
		advice = `put keys and words in straight double quotes, as in {"level": "standard"}`
	}
	return hint.Errorf(advice, "%s, %s", p.name, strings.TrimPrefix(err.Error(), "hujson: "))
}

// blankComments turns comments (//, /* */ and #), the fences of pasted Markdown
// and odd spaces outside strings into plain spaces, keeping the line breaks.
func blankComments(text string) string {
	var out strings.Builder
	for text != "" {
		n := 1
		switch {
		case text[0] == '"':
			for n < len(text) && text[n] != '"' && text[n] != '\n' {
				if text[n] == '\\' {
					n++
				}
				n++
			}
			n = min(n+1, len(text))
			out.WriteString(text[:n])
		case text[0] == '#' || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```"):
			comment, _, _ := strings.Cut(text, "\n")
			n = len(comment)
		case strings.HasPrefix(text, "/*"):
			if n = strings.Index(text[2:], "*/") + 4; n < 4 { // never closed, which the parser reports
				return out.String() + text
			}
			out.WriteString(" " + strings.Repeat("\n", strings.Count(text[:n], "\n")))
		default:
			var plain string
			plain, n = plainSpace(text)
			out.WriteString(plain)
		}
		text = text[n:]
	}
	return out.String()
}
