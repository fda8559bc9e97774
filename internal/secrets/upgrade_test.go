package secrets

// These tests fail when a release of the library gives its rules a feature that
// this package does not apply.

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	offline "github.com/pkoukk/tiktoken-go-loader"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFieldOfTheRulesIsAccountedFor(t *testing.T) {
	for kind, fields := range map[reflect.Type]struct{ applied, inFilters, needless string }{
		reflect.TypeFor[config.Config](): {
			applied:   "Rules OrderedRules Filter",
			inFilters: "Allowlists",
			needless:  "Title Description Path Extend MinVersion BetterleaksMinVersion Prefilter Keywords KeywordToRules NoKeywordRules",
		},
		reflect.TypeFor[config.Rule](): {
			applied:   "RuleID Regex SecretGroup Path Keywords Specificity Confidence Components SkipReport Filter",
			inFilters: "Entropy Allowlists TokenEfficiency",
			needless:  "Description Tags ValidateExpr",
		},
		reflect.TypeFor[config.Component](): {applied: "RuleID Optional Within"},
	} {
		var exported []string
		for field := range kind.Fields() {
			if field.IsExported() {
				exported = append(exported, field.Name)
			}
		}
		assert.ElementsMatch(t, strings.Fields(fields.applied+" "+fields.inFilters+" "+fields.needless), exported, "%s", kind)
	}
}

func TestEveryPartHasAKnownReach(t *testing.T) {
	for id, r := range libraryRules(t).Rules {
		for _, component := range r.Components {
			_, known := parseReach(component.Within)
			assert.True(t, known, "%s: %q", id, component.Within)
		}
	}
	for _, within := range []string{"+5L", "-5L", "200C", "5L,-9C", "5L,9C,2L"} {
		r, known := parseReach(within)
		assert.False(t, known, within)
		assert.Equal(t, reach{unbounded, unbounded}, r, within)
	}
}

// A reading counts how often a filter names its inputs, and lists the keys that it looks up.
type reading struct {
	named int
	keys  []string
}

func (r *reading) Visit(node *ast.Node) {
	if inputNamedBy(*node) != "" {
		r.named++
	} else if member, ok := (*node).(*ast.MemberNode); ok {
		if key, ok := member.Property.(*ast.StringNode); ok && inputNamedBy(member.Node) != "" {
			r.keys = append(r.keys, inputNamedBy(member.Node)+"."+key.Value)
		}
	}
}

func inputNamedBy(node ast.Node) string {
	if name, ok := node.(*ast.IdentifierNode); ok && slices.Contains([]string{"finding", "attributes"}, name.Value) {
		return name.Value
	}
	return ""
}

func TestEveryFilterRunsOnTheFactsThatItIsGiven(t *testing.T) {
	rules := libraryRules(t)
	interpreter, err := rules.CompileValidation()
	require.NoError(t, err)
	facts := factsOf(newDocument(random), hit{Secret: Secret{random, random}}, 0, len(random))
	given := []string{"attributes.path"} // which is empty, as it is for any text with no name
	for key := range facts {
		given = append(given, "finding."+key)
	}
	expressions := map[string]string{rules.Filter: "every rule"}
	for id, r := range rules.Rules {
		expressions[r.Filter] = id
	}
	delete(expressions, "")
	for expression, id := range expressions {
		tree, err := parser.Parse(expression)
		require.NoError(t, err, id)
		var read reading
		ast.Walk(&tree.Node, &read)
		assert.Len(t, read.keys, read.named, "%s reads an input by no fixed key", id)
		assert.Subset(t, given, read.keys, id)

		program, err := interpreter.CompileFilter(expression, nil)
		require.NoError(t, err, id)
		_, err = interpreter.EvalFilter(program, facts, nil)
		assert.NoError(t, err, id)
	}
}

func TestABrokenFilterRejectsNothing(t *testing.T) {
	newFilter, err := filterMaker(libraryRules(t))
	require.NoError(t, err)
	facts := map[string]any{"secret": random}
	require.True(t, newFilter(`len(finding["secret"]) > 1`)(facts))
	require.False(t, newFilter(`len(finding["secret"] > 1`)(facts))
	require.False(t, newFilter(`len(finding["unknown"]) >= 0`)(facts))
}

// The tokenizer's package keeps the first vocabulary that it loads, so the oracle
// cannot show a difference between the two.
func TestTheVocabularyIsTheLibrarys(t *testing.T) {
	ours, err := offline.NewOfflineLoader().LoadTiktokenBpe(vocabulary + ".tiktoken")
	require.NoError(t, err)
	theirs, err := new(detect.TiktokenLoader).LoadTiktokenBpe(vocabulary)
	require.NoError(t, err)
	require.True(t, maps.Equal(ours, theirs))
	require.NotNil(t, tokenizer())
}
