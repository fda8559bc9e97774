package walk

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// Says words a failure: "returns an error", or "raises `KeyError`".
func (s *Scene) Says(f Failure) string {
	switch {
	case s.awaitedAnew[f.Call], s.isChainedTo(f.Call):
		return "returns a promise that rejects"
	case f.Raises != "":
		return s.dialect.fails + " `" + f.Raises + "`"
	case s.dialect.errors == byException:
		return s.dialect.fails + " an exception"
	}
	return s.dialect.fails
}

func (s *Scene) phrase(f Fact) (subject, claim string) {
	if subject, claim = s.phraseValue(f); f.dom.mayBeUnset {
		claim = phraseEntry(f, claim)
	} else if f.dom.isContent && strings.Contains(subject, contentMark) {
		return phraseContent(f.value, subject, claim)
	}
	return subject, claim
}

func (s *Scene) phraseValue(f Fact) (subject, claim string) {
	d, v := s.dialect, f.value
	f.Label, _, _ = strings.Cut(f.Label, "⟨")
	if subject, object, isOfTimes := strings.Cut(f.Label, instantMark); isOfTimes {
		return subject, instantVerbs[int(v.num)+1] + " " + object
	} else if f.dom.uses&asOrder != 0 {
		return strings.Replace(f.Label, orderMark, [...]string{"<", "==", ">"}[int(v.num)+1], 1), ""
	}
	if f.dom.uses&asLikeness != 0 {
		subject, object, _ := strings.Cut(f.Label, likenessMark)
		return subject, likenesses[s.lang][int(v.num)] + " " + object
	}
	if f.dom.uses&asKind != 0 {
		return f.Label, phraseKind(v)
	} else if f.dom.uses&asReadiness != 0 {
		return phraseReadiness(v)
	}
	count, _ := d.spell(value{kind: number, num: v.num})
	switch v.kind {
	case present:
		return f.Label, "is not " + s.nulls()
	case truthy:
		if v.isObject() {
			return f.Label, "is a plain object"
		}
		return f.Label, "is truthy"
	case falsy:
		return f.Label, "is falsy"
	case hollow:
		return f.Label, "is falsy but not " + s.nulls()
	case filled:
		return f.Label, "is not empty"
	case copies:
		return f.Label, phraseCopies(v)
	case unlike:
		if f.MayBeNull() && len(v.items()) == 1 {
			return f.Label, "is neither " + s.nulls() + " nor " + v.items()[0].str
		}
		return f.Label, noneOf(v.items())
	case sized:
		switch {
		case v.isEmptyNotNil():
			return f.Label, "is empty but not nil"
		case f.dom.sizeForm != "":
			return strings.Replace(f.dom.sizeForm, "_", f.Label, 1), "= " + count
		case v.num == 0:
			return f.Label, "is empty"
		case v.num == 1:
			return f.Label, "has one item"
		}
		return f.Label, "has " + count + " items"
	case boolean:
		if test := asHolding(f.Label, v.num != 0, d.floors); test != "" && f.Item == 0 && f.dom.uses&asTest != 0 {
			return test, ""
		} else if strings.Contains(f.Label, " ") {
			return f.Label, "is " + d.booleans[int(v.num)]
		}
	}
	spelling, _ := d.spell(v)
	return f.Label, "= " + spelling
}

// asHolding writes an assumed test as the comparison that holds, or returns "" if it
// has no plain opposite. Only Python can say "not in" and "is not".
func asHolding(test string, holds, python bool) string {
	opposites := [][2]string{{" == ", " != "}, {" === ", " !== "}}
	if python {
		opposites = append(opposites, [2]string{" in ", " not in "}, [2]string{" is ", " is not "})
	}
	found := ""
	for _, o := range opposites {
		switch n := strings.Count(test, o[0]); {
		case n > 1 || n == 1 && found != "":
			return ""
		case n == 1 && holds:
			found = test
		case n == 1:
			found = strings.Replace(test, o[0], o[1], 1)
		}
	}
	return found
}

func (s *Scene) nulls() string {
	if s.dialect.script {
		return "nullish"
	}
	return s.dialect.null
}

func noneOf(named []value) string {
	switch len(named) {
	case 1:
		return "is not " + named[0].str
	case 2:
		return "is neither " + code.LastName(named[0].str) + " nor " + code.LastName(named[1].str)
	}
	return "is none of those named"
}
