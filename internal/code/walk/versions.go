package walk

import (
	"slices"
	"strings"
)

// asVersions reads an input that Python orders against a written tuple of whole
// numbers, as a tuple close to that one. Other operands are returned as they are.
func (m *machine) asVersions(a, b value) (value, value) {
	written := b
	if b.kind == unread && b.in.literal != nil {
		written = *b.in.literal
	} else if b.in != nil {
		return a, b
	}
	isOther := func(v value) bool { return v.kind != number || !v.typ.whole || v.from != nil }
	if written.kind != tuple || len(written.items()) < 2 || slices.ContainsFunc(written.items(), isOther) ||
		a.in == nil || a.in.literal != nil || a.kind != unread && a.kind != tuple || m.domain(a.in).uses&^asVersion != 0 {
		return a, b
	}
	for _, near := range nearVersions(written.items()) {
		// The real one is longer, and so is above the two numbers that it starts with.
		if strings.HasSuffix(a.in.label, "version_info") && len(near) == 2 {
			near = append(near, integer(m.scene.offset))
		}
		m.domain(a.in).add(compound(tuple, "", near...))
	}
	return m.read(a, asVersion), m.read(b, 0)
}

// nearVersions returns a version, its neighbours, and two whose first and last
// numbers pull opposite ways.
func nearVersions(version []value) (near [][]value) {
	last := len(version) - 1
	for _, step := range [][2]int{{0, 0}, {0, -1}, {0, 1}, {-1, 2}, {1, -int(version[last].num)}} {
		v := slices.Clone(version)
		v[0], v[last] = integer(int(v[0].num)+step[0]), integer(int(v[last].num)+step[1])
		if v[0].num >= 0 && v[last].num >= 0 {
			near = append(near, v)
		}
	}
	return near
}
