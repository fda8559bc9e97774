package builtin

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A nearMiss is a line with one slip in it that would change what it does.
type nearMiss struct {
	text string
	// weight is how often a slip of this kind is a real bug.
	weight int
}

// A family holds tokens that can stand in one another's place, where fits says so.
type family struct {
	weight int
	tokens string
	fits   func(before, after string) bool
}

func anywhere(_, _ string) bool { return true }

// Unspaced, an operator may be a bracket, a sign or a hyphen.
func spaced(before, after string) bool {
	return strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ")
}

func called(_, after string) bool { return strings.HasPrefix(after, "(") }

func attached(before, _ string) bool { return before != "" && !strings.HasSuffix(before, " ") }

// asValue keeps a word of prose from being taken for a setting.
func asValue(before, after string) bool {
	before = strings.TrimRight(before, ` "'`)
	return strings.Trim(after, `"';,) `) == "" && (!strings.ContainsAny(before, " -") || strings.ContainsAny(before[len(before)-1:], ":=(,"))
}

var families = []family{
	{6, "< <= > >=", spaced},
	{6, "-lt -le -gt -ge", spaced},
	{5, "== !=", anywhere},
	{5, "=== !==", anywhere},
	{5, "-eq -ne", spaced},
	{5, "&& ||", spaced},
	{4, "and or", spaced},
	{4, "AND OR", anywhere},
	{4, "-z -n", spaced},
	{4, "true false", anywhere},
	{4, "True False", anywhere},
	{4, "TRUE FALSE", anywhere},
	{4, "break continue", func(_, after string) bool { return strings.Trim(after, "; }") == "" }},
	{4, "min max", anywhere},
	{4, "any all", called},
	{4, "some every", called},
	{4, "always never", anywhere},
	{4, "Always Never", anywhere},
	{3, "+ -", spaced},
	{3, "+= -=", anywhere},
	{3, "++ --", attached},
	{3, "ASC DESC", anywhere},
	{3, "allow deny", anywhere},
	{3, "Allow Deny", anywhere},
	{3, "read write", asValue},
	{3, "enabled disabled", anywhere},
	{3, "yes no", asValue},
	{3, "on off", asValue},
	{2, "first last", anywhere},
	{2, "start end", attached},
	{2, "left right", anywhere},
	{2, "before after", anywhere},
	{2, "width height", anywhere},
	{2, "public private", anywhere},
	{2, "GET POST DELETE", anywhere},
	{2, "http https", anywhere},
}

var (
	tokenPattern   = lazy.Regexp(`\B-[a-z]{1,2}\b|\w+|[<>=!&|+-]+`)
	numberPattern  = lazy.Regexp(`^(v?)(0|[1-9]\d{0,8})(|[smhd]|ms|px|r?em|[KMG]i?B?)$`)
	argumentPair   = lazy.Regexp(`[\w\]]\((?:[^()]*, )?([\w.$&*]+|"[^"]*"), ([\w.$&*]+|"[^"]*")[,)]`)
	operandPair    = lazy.Regexp(`(?:^|[ (])([\w.]+)(?: [-/%] | in )([\w.]+)(?:$|[ );:,])`)
	assignedPair   = lazy.Regexp(`^([\w.]+) = ([a-zA-Z_][\w.]*);?$`)
	pathPair       = lazy.Regexp(`\b(?:cp|mv|ln|rsync|scp|COPY|ADD)(?: -\S+)* ([^-\s]\S*) (\S+)$`)
	droppableStep  = lazy.Regexp(`( --?[a-zA-Z][\w-]*) |\w(\.\w+\(\))[^(]|(await |defer |sudo )`)
	negation       = lazy.Regexp(`(?:^|[ (])(!|not |NOT )[\w($]`)
	plainCondition = lazy.Regexp(`\b(?:if|while) \(?()[\w.]+(?:\(|\) | \{|:)`)
)

// nearMisses returns the slips that a line allows: a flipped comparison, a
// shifted bound, swapped arguments, a dropped step, a lost or an added negation.
func nearMisses(whole string) []nearMiss {
	line := whole
	for _, comment := range []string{" // ", " # ", " /* "} {
		line, _, _ = strings.Cut(line, comment)
	}
	var misses []nearMiss
	replace := func(start, end int, with string, weight int) {
		if with != line[start:end] {
			misses = append(misses, nearMiss{whole[:start] + with + whole[end:], weight})
		}
	}
	for _, at := range tokenPattern().FindAllStringIndex(line, -1) {
		alternatives, weight := alternativesAt(line, at[0], at[1])
		for _, alternative := range alternatives {
			replace(at[0], at[1], alternative, weight)
		}
	}
	for _, pair := range []*regexp.Regexp{argumentPair(), operandPair(), assignedPair(), pathPair()} {
		if at := pair.FindStringSubmatchIndex(line); at != nil {
			replace(at[2], at[5], line[at[4]:at[5]]+line[at[3]:at[4]]+line[at[2]:at[3]], 3)
		}
	}
	if at := droppableStep().FindStringSubmatchIndex(line); at != nil {
		replace(max(at[2], at[4], at[6]), max(at[3], at[5], at[7]), "", 2)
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
	if token[0] <= '9' || token[0] == 'v' {
		if parts := numberPattern().FindStringSubmatch(token); parts != nil {
			n, _ := strconv.Atoi(parts[2])
			for _, other := range neighbours(n) {
				alternatives = append(alternatives, parts[1]+strconv.Itoa(other)+parts[3])
			}
			return alternatives, 3
		}
	}
	for _, f := range families {
		if strings.Contains(f.tokens, token) && strings.Contains(" "+f.tokens+" ", " "+token+" ") && f.fits(line[:start], line[end:]) {
			return strings.Fields(f.tokens), f.weight
		}
	}
	return nil, 0
}

// neighbours returns numbers that look as deliberate as n does.
func neighbours(n int) []int {
	switch {
	case n == 0:
		return []int{1}
	case n%10 == 0:
		return []int{n * 2, n / 2, n * 10}
	}
	return []int{n - 1, n + 1}
}
