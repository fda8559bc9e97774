package behaviour

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var changeInKey = regexp.MustCompile(showsAChange)

// claimOfChange returns the first question about an edit whose key has it make a difference
// without regard to the quota, or "".
func claimOfChange(t *testing.T, path, before, after string) (claim string, asked int) {
	for _, c := range Candidates(inputOf(t, path, before, after)) {
		if q, ok := c.Make(0); ok {
			if asked++; changeInKey.MatchString(render(q)) && !strings.Contains(render(q), "quota") {
				return render(q), asked
			}
		}
	}
	return "", asked
}

// SPHINX_REWRITES sets how many functions are rewritten in each language, and SPHINX_KEYS_SEED picks others. One
// in 200 may slip through, since no run of a function comes to a rewrite in its dead code.
func TestARewriteThatKeepsBehaviourIsNotSaidToChangeIt(t *testing.T) {
	count, _ := strconv.Atoi(os.Getenv("SPHINX_REWRITES"))
	first, _ := strconv.ParseUint(os.Getenv("SPHINX_KEYS_SEED"), 10, 32)
	count = cmp.Or(count, 40)
	for _, extension := range []string{"go", "py", "js", "rs", "java"} {
		t.Run(extension, func(t *testing.T) {
			t.Parallel()
			w, questions, claims := newRewriter(t, extension), 0, 0
			for seed := range uint64(count) {
				before, after := w.rewrite(first<<20 + seed)
				claim, asked := claimOfChange(t, "job."+extension, before, after)
				if questions += asked; claim != "" {
					claims++
					t.Logf("seed %d\n%s\nBefore:\n%s\nNow:\n%s\n%s", seed, strings.Join(w.applied, "\n"), before, after, claim)
				}
			}
			t.Logf("%d rewrites, %d questions, %d false claims of change", count, questions, claims)
			assert.Greater(t, questions, count)
			assert.LessOrEqual(t, claims, count/200)
		})
	}
}

// sameInNode runs pairs of files on many inputs, and prints the index of each that does different things.
const sameInNode = `
const acts = "begin end warn audit flush notify send reserve release lock unlock visit keep".split(" ");
let state = 1;
const pick = (...options) => options[(state = (state * 48271) % 2147483647) % options.length];
const number = () => pick(-1, 0, 1, 2, 3, 4, 5, 6);
const list = () => [number(), number(), number()].slice(pick(0, 1, 2, 3));
function observe(source, given) {
	const log = [], logged = acts.map((act) => (...args) => log.push([act, ...args]));
	const run = new Function("isReady", "weigh", ...acts, source + "function log() {} return run")(() => given.ready, () => given.weight, ...logged);
	const parameters = source.match(/function run\((.*)\)/)[1].split(", ");
	try { log.push(run(...parameters.map((name) => given[name]))); } catch (e) { if (!(e instanceof RangeError)) throw e; log.push(e.message); }
	return JSON.stringify(log);
}
pairs.forEach(([before, after], i) => {
	for (let n = 0; n < 60; n++) {
		const given = { size: number(), limit: number(), name: pick("", "a", "auto", "-x"), strict: pick(true, false), ready: pick(true, false), weight: number(),
			owner: pick(null, { level: number() }), items: list(), tags: list(), scores: list(), cfg: new Proxy({ retries: number(), quota: 0 }, { get: (cfg, name) => cfg[name] ??= pick(true, false) }) };
		if (observe(before, given) !== observe(after, given)) return console.log(i);
	}
});`

func TestTheRewritesKeepBehaviour(t *testing.T) {
	needTools(t, "node")
	w, applied := newRewriter(t, "js"), map[string]bool{}
	pairs := `["function run(size) { return size < 2 }", "function run(size) { return size <= 2 }"],`
	for seed := range uint64(1500) {
		before, after := w.rewrite(seed)
		pairs += fmt.Sprintf("[%q, %q],\n", before, after)
		for _, rule := range w.applied {
			applied[rule] = true
		}
	}
	for _, rules := range w.equal {
		assert.Subset(t, applied, rules)
	}
	out := runScript(t, nil, "node", "const pairs = ["+pairs+"];"+sameInNode)
	assert.Equal(t, "0\n", out, "only the first pair, which is no rewrite, differs")
}
