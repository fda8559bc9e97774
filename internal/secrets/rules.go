package secrets

import (
	"fmt"
	"slices"
	"sync"

	"github.com/betterleaks/betterleaks/config"
)

// A rule is one of the library's, with its filters and parts looked up.
type rule struct {
	config.Rule
	filters []filter
	parts   []part
}

// A book holds the rules that report secrets of their own, the most specific first.
type book struct {
	rules    []*rule
	keywords keywordIndex
}

// rulebook is slow to build, so it is built on first need.
var rulebook = sync.OnceValue(func() *book {
	b, err := loadBook()
	if err != nil {
		panic(fmt.Errorf("the built-in secret rules do not load: %w", err))
	}
	return b
})

func loadBook() (*book, error) {
	library, err := config.Default()
	if err != nil {
		return nil, err
	}
	newFilter, err := filterMaker(library)
	if err != nil {
		return nil, err
	}
	byID := map[string]*rule{}
	for id, given := range library.Rules {
		if given.Regex == nil || given.Path != nil {
			continue // it is for files of one name, and a text has none
		}
		r := &rule{Rule: given}
		for _, expression := range []string{library.Filter, given.Filter} {
			if expression != "" {
				r.filters = append(r.filters, newFilter(expression))
			}
		}
		byID[id] = r
	}
	b := &book{keywords: keywordIndex{}}
	for _, id := range library.OrderedRules {
		r := byID[id]
		if r == nil || r.SkipReport {
			continue
		}
		for _, component := range r.Components {
			if other := byID[component.RuleID]; other != nil {
				within, _ := parseReach(component.Within)
				r.parts = append(r.parts, part{other, component.Optional, within})
			}
		}
		b.keywords.add(r.Keywords)
		b.rules = append(b.rules, r)
	}
	slices.SortStableFunc(b.rules, func(x, y *rule) int { return y.Specificity - x.Specificity })
	return b, nil
}

// triggeredBy returns the rules that have a keyword in text, or need none.
func (b *book) triggeredBy(text string) []*rule {
	present := b.keywords.in(text)
	return slices.DeleteFunc(slices.Clone(b.rules), func(r *rule) bool {
		return len(r.Keywords) > 0 && !slices.ContainsFunc(r.Keywords, present)
	})
}
