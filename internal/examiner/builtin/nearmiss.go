package builtin

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A nearMiss is a line with one slip in it that would change what it does.
type nearMiss struct {
	text string
	// weight is how often a slip of this kind is a real bug.
	weight int
}

// A family holds tokens that can stand in one another's place.
type family struct {
	weight int
	tokens string
}

var families = []family{
	{6, "< <= > >="},
	{6, "-lt -le -gt -ge"},
	{5, "== !="},
	{5, "=== !=="},
	{5, "-eq -ne"},
	{5, "&& ||"},
	{4, "and or"},
	{4, "AND OR"},
	{4, "-z -n"},
	{4, "true false"},
	{4, "True False"},
	{4, "TRUE FALSE"},
	{4, "break continue"},
	{4, "min max"},
	{4, "Min Max"},
	{4, "any all"},
	{4, "some every"},
	{3, "+ -"},
	{3, "+= -="},
	{3, "++ --"},
	{3, "ASC DESC"},
	{3, "allow deny"},
	{3, "Allow Deny"},
	{3, "GRANT REVOKE"},
	{3, "read write"},
	{3, "enabled disabled"},
	{3, "enable disable"},
	{3, "yes no"},
	{3, "on off"},
	{2, "first last"},
	{2, "start end"},
	{2, "left right"},
	{2, "before after"},
	{2, "width height"},
	{2, "public private"},
	{2, "GET POST DELETE"},
	{2, "http https"},
}

var (
	tokenPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\B-[a-z]{1,2}\b|\d+|[\pL_][\pL\w]*|[<>=!&|+-]+`)
	})
	argumentPair = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\w\]]\((?:[^()]*, )?([\w.$&*]+|"[^"]*"), ([\w.$&*]+|"[^"]*")[,)]`)
	})
	negation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[ (])(!|not |NOT )[\w($]`)
	})
	plainCondition = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:if|while) \(?()[\w.]+(?:\(|\) | \{|:)`)
	})
)

// nearMisses returns the slips that a line allows: a flipped comparison, a
// shifted bound, swapped arguments, a lost or an added negation.
func nearMisses(line string) []nearMiss {
	var misses []nearMiss
	replace := func(start, end int, with string, weight int) {
		if with != line[start:end] {
			misses = append(misses, nearMiss{line[:start] + with + line[end:], weight})
		}
	}
	for _, at := range tokenPattern().FindAllStringIndex(line, -1) {
		alternatives, weight := alternativesAt(line, at[0], at[1])
		for _, alternative := range alternatives {
			replace(at[0], at[1], alternative, weight)
		}
	}
	for _, at := range argumentPair().FindAllStringSubmatchIndex(line, -1) {
		replace(at[2], at[5], line[at[4]:at[5]]+", "+line[at[2]:at[3]], 3)
	}
	if at := negation().FindStringSubmatchIndex(line); at != nil {
		replace(at[2], at[3], "", 5)
	} else if at := plainCondition().FindStringSubmatchIndex(line); at != nil && strings.HasSuffix(line, ":") {
		replace(at[2], at[3], "not ", 5)
	} else if at != nil {
		replace(at[2], at[3], "!", 5)
	}
	return misses
}

func alternativesAt(line string, start, end int) (alternatives []string, weight int) {
	token := line[start:end]
	if n, err := strconv.Atoi(token); err == nil && len(token) < 10 && (token[0] != '0' || n == 0) {
		return neighbours(n), 3
	}
	// Unspaced, these are brackets, signs and hyphens.
	spaced := start > 0 && line[start-1] == ' ' && end < len(line) && line[end] == ' '
	if len(token) == 1 && !spaced || token == "--" && start > 0 && line[start-1] == ' ' {
		return nil, 0
	}
	for _, f := range families {
		if strings.Contains(f.tokens, token) && strings.Contains(" "+f.tokens+" ", " "+token+" ") {
			return strings.Fields(f.tokens), f.weight
		}
	}
	return nil, 0
}

// neighbours returns numbers that look as deliberate as n does.
func neighbours(n int) []string {
	switch {
	case n == 0:
		return []string{"1"}
	case n%10 == 0:
		return []string{strconv.Itoa(n * 2), strconv.Itoa(n / 2), strconv.Itoa(n * 10)}
	}
	return []string{strconv.Itoa(n - 1), strconv.Itoa(n + 1)}
}
