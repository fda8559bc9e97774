// Package hold works out which statements of a function run while it holds a lock, or has a
// transaction open. It follows every way through the function, and takes no call to do either.
package hold

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A Hold is a lock or a transaction.
type Hold struct {
	// Name is its source.
	Name          string
	IsTransaction bool
}

// A State is what is known of a hold at a statement. It has a bit for each thing that may be so.
type State uint8

// The states. A statement that is never reached has none.
const (
	Free State = 1 << iota
	Held
	Either = Free | Held
)

var (
	lockName        = lazy.Regexp(`(?i)(^|[._])(r|w|rw)?(lock|mutex)$|[a-z](Lock|Mutex)$`)
	transactionCall = lazy.Regexp(`^[\w.]*\b(atomic|transaction|begin|begin_nested)\([^()]*\)$`)
	// guardCall captures the lock of which Rust takes a guard.
	guardCall = lazy.Regexp(`^([\w.]+)\.(?:lock\(\)\??|read\(\)|write\(\))(?:\.await|\.unwrap\(\)|\.expect\("[^"]*"\))*$`)
)

// The methods that take a lock and that give it up, in each language that has such.
var (
	takers = map[code.Language][]string{code.Go: {"Lock", "RLock"}, code.Java: {"lock", "lockInterruptibly"}, code.Python: {"acquire"}}
	givers = map[code.Language][]string{code.Go: {"Unlock", "RUnlock"}, code.Java: {"unlock"}, code.Python: {"release"}}
)

// In returns what a function takes by its own statements, each once.
func In(lang code.Language, fn *ir.Node) (holds []Hold) {
	if hasModifier(lang, fn, "synchronized") {
		holds = append(holds, Hold{Name: "this"})
	}
	for n := range ir.Own(fn.Kid(1)) {
		for _, h := range takenBy(lang, n) {
			if !slices.Contains(holds, h) {
				holds = append(holds, h)
			}
		}
	}
	return holds
}

// hasModifier reports whether a method of Java's has a word in its head.
func hasModifier(lang code.Language, fn *ir.Node, word string) bool {
	return lang == code.Java && fn.Kid(1) != nil && slices.Contains(strings.Fields(strings.TrimSuffix(fn.Text, fn.Kid(1).Text)), word)
}

func takenBy(lang code.Language, n *ir.Node) (holds []Hold) {
	if lock := receiverOf(n, takers[lang]); lock != "" && (lang != code.Python || lockName().MatchString(lock)) {
		return []Hold{{Name: lock}}
	} else if lock := guardedBy(lang, n); lock != "" {
		return []Hold{{Name: lock}}
	} else if !n.Is(ir.With) || lang == code.Java && !strings.HasPrefix(n.Text, "synchronized") {
		return nil
	}
	for _, resource := range n.Resources() {
		if resource.Is(ir.Assign) {
			resource = resource.Kid(1)
		}
		if name := resource.Source(); lang == code.Java || lockName().MatchString(name) {
			holds = append(holds, Hold{Name: name})
		} else if transactionCall().MatchString(name) {
			holds = append(holds, Hold{Name: name, IsTransaction: true})
		}
	}
	return holds
}

// receiverOf returns what a statement calls one of some methods on, with no argument, or "".
func receiverOf(n *ir.Node, methods []string) string {
	if callee := n.Kid(0); n.Is(ir.Call) && n.Whole != "" && len(n.Kids) == 1 && callee.Is(ir.Member) && slices.Contains(methods, callee.Name) {
		return callee.Kid(0).Source()
	}
	return ""
}

// guardedBy returns the lock whose guard a Rust statement gives to a name or to _, or "".
func guardedBy(lang code.Language, n *ir.Node) string {
	if lang != code.Rust || !n.Declares() || !n.Kid(0).Is(ir.Name) {
		return ""
	}
	_, value, _ := strings.Cut(ir.OneLine(n.Whole), " = ")
	if found := guardCall().FindStringSubmatch(value); found != nil {
		return found[1]
	}
	return ""
}
