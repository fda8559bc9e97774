package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Concerns reports whether two facts speak of one thing, as isFile(p) and p.isDir()
// do. Only the code that reads both can vouch for their holding together.
func (f Fact) Concerns(other Fact) bool {
	if f.dom == other.dom {
		return false
	}
	return slices.ContainsFunc(f.dom.subjects(), func(a string) bool {
		return slices.ContainsFunc(other.dom.subjects(), func(b string) bool {
			return a == b || strings.HasPrefix(a, b+".") || strings.HasPrefix(b, a+".")
		})
	})
}

// Roots returns the variables through which a fact's input is reached.
func (f Fact) Roots() (roots []string) {
	for _, subject := range f.dom.subjects() {
		root, _, _ := strings.Cut(subject, ".")
		roots = append(roots, root)
	}
	return roots
}

var pathOrText = lazy.Regexp(`"[^"]*"|'[^']*'|[\w$]+(?:(?:\(\))?\.[\w$]+)*\(?`)

// subjects returns the variables and fields that an input tells something about:
// itself, or the receiver and the arguments of its call. A field that says what
// kind of thing its owner is tells about all of that.
func (d *domain) subjects() []string {
	if d.about != nil {
		return d.about
	}
	d.about = []string{}
	for _, path := range pathOrText().FindAllString(d.label, -1) {
		if last := code.LastName(path); strings.HasSuffix(path, "(") || last != path && Mentions("type kind Type Kind", last) {
			path = path[:max(0, strings.LastIndex(path, "."))]
		}
		root, _, _ := strings.Cut(path, ".")
		if root != "" && root[0] > '9' && ir.IsVariable(root) && !Mentions("self this typeof instanceof from in is as", path) {
			d.about = append(d.about, path)
		}
	}
	return d.about
}
