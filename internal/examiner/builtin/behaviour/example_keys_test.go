package behaviour

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// bags is a library with state, for random tests to use.
const bags = `
class Bag {
  constructor(...items) { this.items = items }
  add(n) { this.items.push(n) }
  popOdd() { return this.items.pop() % 2 === 1 }
  thin() { this.items = this.items.filter((n) => n % 2) }
  plus(n) { return new Bag(...this.items, n) }
  itself() { return this }
  has(n) { return this.items.includes(n) }
  size() { return this.items.length }
  list() { return [...this.items] }
  dump() { return Object.fromEntries(this.items.map((n) => ["pqrs"[n], true])) }
}
const bag = (...items) => new Bag(...items), pour = (b) => b.add(3);
`

// runScripts returns the awaited value of each of some scripts, as JSON, or else its error.
func runScripts(t *testing.T, scripts []string) (values []string) {
	needTools(t, "node")
	listed, err := json.Marshal(scripts)
	require.NoError(t, err)
	out := runScript(t, nil, "node", bags+"(async () => { for (const s of "+string(listed)+") try { console.log(JSON.stringify(await eval(s))) } catch (e) { console.log(e.message) } })()")
	return strings.Split(strings.TrimSpace(out), "\n")
}

// randomTest returns the statements of a test. An assertion is its subject after a question mark.
func randomTest(rng *rand.Rand) []string {
	names, statements := []string{"a"}, []string{fmt.Sprintf("const a = bag(%d)", rng.IntN(2))}
	for range 4 + rng.IntN(6) {
		x, n, fresh := names[rng.IntN(len(names))], rng.IntN(4), letter(len(names)+'a'-'A')
		declarations := []string{fmt.Sprintf("%s.plus(%d)", x, n), x + ".itself()", fmt.Sprintf("bag(%d)", n)}
		changes := []string{fmt.Sprintf("%s.add(%d)", x, n), x + ".thin()", "pour(" + x + ")"}
		subjects := []string{fmt.Sprintf("%s.has(%d)", x, n), fmt.Sprintf("%s.has(%d)", x, n), x + ".popOdd()", x + ".size()", x + ".dump()", x + ".list()"}
		switch rng.IntN(5) {
		case 0:
			names, statements = append(names, fresh), append(statements, "const "+fresh+" = "+declarations[rng.IntN(len(declarations))])
		case 1:
			statements = append(statements, changes[rng.IntN(len(changes))])
		default:
			statements = append(statements, "?"+subjects[rng.IntN(len(subjects))])
		}
	}
	return statements
}

// randomTestFiles returns edits that each add a few tests, which pass.
func randomTestFiles(t *testing.T, count int) (edits []string) {
	rng := rand.New(rand.NewPCG(1, 2))
	var scripts []string
	for range count {
		edit := ""
		for range 1 + rng.IntN(3) {
			steps := ""
			edit += "+test('bag', () => {\n"
			for _, statement := range randomTest(rng) {
				if subject, asserts := strings.CutPrefix(statement, "?"); asserts {
					scripts, statement = append(scripts, steps+subject), "expect("+subject+").toEqual(VALUE)"
					steps += subject + ";"
				} else {
					steps += statement + ";"
				}
				edit += "+  " + statement + ";\n"
			}
			edit += "+});\n"
		}
		edits = append(edits, edit)
	}
	values := runScripts(t, scripts)
	for i := range edits {
		for ; strings.Contains(edits[i], "VALUE"); values = values[1:] {
			edits[i] = strings.Replace(edits[i], "VALUE", values[0], 1)
		}
	}
	return edits
}

// A question takes statements from several tests, leaves some out and folds others in. What it
// shows must still give what the tests expect.
func TestRunningWhatAnExampleShowsGivesItsKey(t *testing.T) {
	var scripts, keys, origins []string
	typed := 0
	for _, edit := range randomTestFiles(t, 500) {
		for _, c := range Examples(editOf(t, "bag.test.js", edit), Focus{Changed: "p q r s"}) {
			q, _ := c.Make(0)
			if setUp, expressions := expressionsOf(q); len(expressions) > 0 {
				for i, text := range expressions {
					text = strings.NewReplacer(" has `", ".", ": "+gapMark+"`", "").Replace(text)
					scripts, keys, origins = append(scripts, setUp+";"+text), append(keys, q.Key.Points[i]), append(origins, edit+q.Prompt)
				}
				typed++
				continue
			}
			opening, rest, _ := strings.Cut(q.Prompt, "\nCases:")
			_, setUp, _ := strings.Cut(opening, "starts afresh from:")
			for text, answer := range answersOf(t, q) {
				if _, part, isPart := strings.Cut(text+rest[strings.Index(rest, ofCases.lead):], " contains `"); isPart {
					text, _, _ = strings.Cut(text, " contains `")
					text += fmt.Sprintf("[%q] ? 'yes' : 'no'", part[:1])
					answer = `"` + answer + `"`
				}
				scripts, keys, origins = append(scripts, setUp+";"+text), append(keys, answer), append(origins, edit+q.Prompt)
			}
		}
	}
	require.Greater(t, len(scripts), 1000)
	for i, value := range runScripts(t, scripts) {
		require.True(t, sameOutcome(value, keys[i]), "%s\n%s gives %s", origins[i], scripts[i], value)
	}
	assert.Contains(t, keys, `"yes"`, "some are about parts")
	assert.Greater(t, typed, 50)
}
