package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A sort is what kind of thing a value is.
type sort uint8

const (
	unknown sort = iota
	null
	boolean
	number
	text
	variant
	tuple
	// thing is any value that is none of those and truthy, and blank any that is falsy.
	thing
	blank
)

// A value is a literal, or stands for all values that the code cannot tell from it.
type value struct {
	sort sort
	num  float64
	// text is also the spelling of a null, the name of a variant and the type of a thing.
	text string
	// rare is set if it is not safe to take it that an input could have this value.
	rare bool
}

func (v value) isTruthy() bool {
	switch v.sort {
	case null, blank:
		return false
	case boolean, number:
		return v.num > 0 || v.num < 0
	case text:
		return v.text != ""
	}
	return v.sort != variant || v.text != "None" && v.text != "Err"
}

// A term is what an expression gives: a value, or else a symbol.
type term struct {
	value
	// parts are those of a variant or a tuple.
	parts []term
	// key is equal for symbols that are spelt alike. origin leaves out which variable held them.
	key, origin string
	// reads has the origins of the inputs that it depends on.
	reads []string
	// sources has those of what an opaque call was given, of which its result may be a view.
	sources []string
	// volatile is set if a call could change it, and epoch then counts the calls before it was read.
	volatile bool
	epoch    int
	// made is set if it is known not to be null, and vague if it may be known to have, or not
	// to have, some value: a reader could tell more of it than a route does.
	made, vague bool
	// failed is set if it was returned beside an error.
	failed bool
	// computed is set if it follows from its inputs, and isSize if it is a whole number from 0 up.
	computed, isSize bool
	// isConstant is set if it is named as one, or is how something compares with one.
	isConstant bool
	// sides are the origins of two terms, if this is how they compare.
	sides []string
	// call is the call that gave it.
	call *ir.Node
}

func literal(v value) term {
	key := fmt.Sprintf("%d%v%q", v.sort, v.num, v.text)
	return term{value: v, key: key, origin: key}
}

func truthOf(yes bool) term {
	if yes {
		return literal(value{sort: boolean, num: 1})
	}
	return literal(value{sort: boolean})
}

func symbol(key string) term { return term{key: key, origin: key, reads: []string{key}} }

// site returns a key that only one node has.
func site(n *ir.Node) string { return fmt.Sprintf("@%p", n) }

// vagueAt returns a symbol of which nothing is safe to say.
func vagueAt(n *ir.Node) term {
	t := symbol(site(n))
	t.vague = true
	return t
}

// madeAt returns an object that the code has just made.
func madeAt(n *ir.Node) term {
	t := vagueAt(n)
	t.made = true
	return t
}

func (t term) isKnown() bool { return t.sort != unknown }

// derive returns what an operation makes of some terms.
func derive(operation string, operands ...term) term {
	t := term{computed: true, vague: !slices.ContainsFunc(operands, func(o term) bool { return !o.isKnown() })}
	var keys, origins []string
	for _, o := range operands {
		keys, origins, t.reads = append(keys, o.key), append(origins, o.origin), append(t.reads, o.reads...)
		t.sources = append(t.sources, o.sources...)
		t.volatile, t.vague, t.epoch = t.volatile || o.volatile, t.vague || o.vague, max(t.epoch, o.epoch)
	}
	t.key, t.origin = operation+"("+strings.Join(keys, ",")+")", operation+"("+strings.Join(origins, ",")+")"
	return t
}

// part returns a piece of a term, which can be anything whatever its other pieces are.
func (t term) part(name string) term {
	p := term{key: t.key + "." + name, origin: t.origin + "." + name, volatile: t.volatile, epoch: t.epoch, vague: t.vague || t.isKnown(), computed: t.computed}
	if p.reads = []string{p.origin}; t.computed {
		p.reads = t.reads
	}
	return p
}

// item returns a part of a variant or a tuple, by its place.
func (t term) item(i int) term {
	if i < len(t.parts) {
		return t.parts[i]
	}
	return t.part(fmt.Sprint(i))
}

// touches reports whether what is found out about one term could bear on another.
func (t term) touches(other term) bool {
	return slices.ContainsFunc(t.reads, func(input string) bool { return slices.Contains(other.reads, input) })
}
