package behaviour

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	failureClaim = regexp.MustCompile(`^(\w+)(\(-?\d+\))?(?:\(.*\))? (?:fails|returns an error|(?:raises|throws) (?:an exception|(\w+)))$`)
	seriesClaim  = regexp.MustCompile(`^(.+?) (?:per item =|=|is) (.+?)(?: for the first item)?$`)
	roundsClaim  = regexp.MustCompile(`^(more|take)\(\) (?:per round =|=|is) (.+?)(?: in the first round)?$`)
	comparison   = regexp.MustCompile(`^(\S+|s\.indexOf\("-", a\)) ([=!])==? (\S+)$`)
	plainClaim   = regexp.MustCompile(`^(.+?) (=|is|has) (.+)$`)
	lengthOf     = regexp.MustCompile(`^len\((\w+)\)$|^(\w+)\.(?:len\(\)|length(?:\(\))?)$`)
	namedLimit   = regexp.MustCompile(`(= |Some\(|\[|, )(?:LIMIT|Limit)`)
	dashSearch   = regexp.MustCompile(`^s\.(includes|indexOf|lastIndexOf)\("-"\)`)
	aliases      = strings.NewReplacer("cfg.", "", " as i32", "", ".unwrap()", "", "()", "", "*", "", "n from load", "load", "v from p", "v", "x from xs[0]", "x", "x from xs", "x", "box.(int)", "w", `opts["w"]`, "w")
)

const unstatedItems = "4 9 2"

// inputs turns the premises of a question into a line of the harness's input.
// The rest are random, but such that nothing fails on them.
func (b *bench) inputs(limit string, premises []string) string {
	in := map[string]string{"c": "q", "fails": "", "raises": "", "xs": unstatedItems, "more": "", "take": "", "box": "other"}
	for _, name := range strings.Fields("a b n k p x i v w err limit size load half") {
		in[name] = fmt.Sprint(3 + b.rng.IntN(6))
	}
	in["d"] = "4*time.Second"
	in["i"] = fmt.Sprint(b.rng.IntN(3))
	for _, name := range strings.Fields("flag strict ready") {
		in[name] = fmt.Sprint(b.rng.IntN(2) == 0)
	}
	for _, name := range strings.Fields("s t") {
		in[name] = []string{"a", " ab", "A-b", "zz"}[b.rng.IntN(4)]
	}
	for i, premise := range premises {
		if m := comparison.FindStringSubmatch(premise); m != nil {
			premises[i] = fmt.Sprint(m[1], " == ", m[3], " is ", m[2] == "=")
		} else if text, ok := map[string]string{`"-" in s`: "true", `"-" not in s`: "false"}[premise]; ok {
			premises[i] = `s.includes("-") = ` + text
		}
	}
	// A premise about a part comes after that about the whole.
	slices.SortStableFunc(premises, func(x, y string) int { return isPart(x) - isPart(y) })
	for _, premise := range premises {
		if subject, ok := strings.CutSuffix(strings.ToLower(premise), " is not limit"); ok {
			premise = subject + " = 9"
		}
		premise = namedLimit.ReplaceAllString(premise, "${1}"+limit)
		premise = strings.TrimSuffix(premise, everyTime)
		if m := roundsClaim.FindStringSubmatch(premise); m != nil {
			in[m[1]] = strings.NewReplacer(",", "", "True", "true", "truthy", "true", "not LIMIT", "9", "not Limit", "9", "LIMIT", limit, "Limit", limit).Replace(m[2])
		} else if m := seriesClaim.FindStringSubmatch(premise); m != nil && (strings.Contains(premise, " per item") || strings.HasSuffix(premise, "first item")) {
			values := strings.NewReplacer("not LIMIT", "9", "not Limit", "9", "LIMIT", limit, "Limit", limit).Replace(m[2])
			setSeries(in, m[1], strings.Split(values, ", "))
		} else if m := failureClaim.FindStringSubmatch(premise); m != nil {
			in["fails"], in["raises"] = m[1]+m[2], m[3]
		} else if m := plainClaim.FindStringSubmatch(premise); premise != nothingFails && !strings.HasPrefix(premise, "no value is of two") && (m == nil || !setInput(in, m[1], m[3])) {
			b.t.Errorf("cannot set up %q in %q", premise, premises)
		}
	}
	var line strings.Builder
	for _, name := range slices.Sorted(maps.Keys(in)) {
		line.WriteString(name + "=" + in[name] + "\t")
	}
	return line.String()
}

// setSeries gives the items of xs, or their weights, the values that are listed.
func setSeries(in map[string]string, subject string, values []string) {
	for i, value := range values {
		if _, other, isEquality := strings.Cut(strings.Replace(subject, "===", "==", 1), " == "); isEquality {
			// An item that a premise has given stays, and what it is held against moves.
			if given := givenItem(in, i); given != "" {
				in[aliases.Replace(other)] = given + map[bool]string{false: "1"}[strings.EqualFold(value, "true")]
				continue
			}
			n, _ := strconv.Atoi(in[aliases.Replace(other)])
			value = map[bool]string{true: fmt.Sprint(n), false: fmt.Sprint(n + 10 + i)}[strings.EqualFold(value, "true")]
		}
		if items := strings.Fields(in["xs"]); !strings.HasPrefix(subject, "weight") {
			setItem(in, fmt.Sprint(i), value)
		} else if i < len(items) {
			for j := range items {
				if givenItem(in, i) == "" && givenItem(in, j) == items[i] {
					items[i] = fmt.Sprint(20 + i) // a stand-in must not share the weight of an item that is given
					setItem(in, fmt.Sprint(i), items[i])
				}
			}
			in["weight("+items[i]+")"] = value
		}
	}
}

// givenItem returns what a premise says that an item of xs is, or "".
func givenItem(in map[string]string, i int) string {
	return cmp.Or(in[fmt.Sprintf("xs[%d]", i)], in[fmt.Sprintf("xs[%d]", i-len(strings.Fields(in["xs"])))])
}

// setType gives p a value of which a test of its type comes out as claimed.
func setType(in map[string]string, test, outcome string) bool {
	for typ, example := range map[string]string{`"string"|\(p, str`: `"q"`, `"number"|\(p, int`: "4", `"boolean"|\(p, bool`: "true", `"object"`: "{}", `isArray|\(list`: "[1]"} {
		if in["p"] == "0" {
			example = map[string]string{`"q"`: `""`, "4": "0", "true": "false", "[1]": "[]"}[example] // a falsy one
		}
		if regexp.MustCompile(typ).MatchString(test+outcome) && !strings.EqualFold(outcome, "false") {
			in["exact p"] = example
		}
	}
	in["exact p"] = cmp.Or(in["exact p"], map[bool]string{true: "0.0", false: "2.5"}[in["p"] == "0"])
	return true
}

// setExactly hands a dynamic language's harness a value of any type, as JSON.
func setExactly(in map[string]string, name, value string) {
	value = strings.NewReplacer("True", "true", "False", "false", "None", "null", "a plain object", "{}").Replace(value)
	if json.Valid([]byte(value)) || value == "undefined" {
		in["exact "+name] = value
	}
}

func isPart(premise string) int {
	if strings.HasPrefix(premise, "weight") {
		return 10
	} else if strings.Contains(premise, " ==") || strings.HasPrefix(premise, "isinstance(") || strings.HasPrefix(premise, "p is of ") || dashSearch.MatchString(premise) {
		return 9
	} else if strings.HasPrefix(premise, "p = ") {
		return 1
	}
	return len(regexp.MustCompile(`^(\*p|xs\[|x |v )`).FindString(premise))
}

func setInput(in map[string]string, subject, value string) bool {
	if m := lengthOf.FindStringSubmatch(subject); m != nil {
		n, _ := strconv.Atoi(value)
		return setLength(in, m[1]+m[2], n)
	}
	name := aliases.Replace(subject)
	switch {
	case strings.Contains(name, " =="):
		return setEquality(in, name, strings.EqualFold(value, "true"))
	case subject == "*p" && in["p"] == "null":
		return true
	case strings.EqualFold(name, "limit") && name != "limit", strings.HasPrefix(value, "an Exception"):
		return true // the harness has the file's constant and the real classes
	case subject == "typeof p", subject == "Array.isArray(p)", strings.HasPrefix(subject, "isinstance(p, "):
		return setType(in, subject, value)
	case subject == "box" && strings.HasPrefix(value, "of "):
		in[name] = strings.NewReplacer("of type ", "", "of none of the named types", "other").Replace(value)
		return true
	case subject == "p" && strings.HasPrefix(value, "of "):
		return setType(in, strings.NewReplacer("of type list", "(list", "of type", "(p,").Replace(value), "")
	case strings.HasPrefix(subject, "isinstance(box, "):
		if strings.EqualFold(value, "true") {
			in["box"] = strings.Trim(strings.Fields(subject)[1], "(,)")
		}
		return true
	case strings.HasPrefix(subject, `s.contains("`):
		in["s"] = map[string]string{"true": strings.Split(subject, `"`)[1], "false": "q"}[value]
		return true
	case dashSearch.MatchString(subject):
		return setDash(in, value)
	case subject == "PATTERN", subject == "GAP", subject == "WORDS", subject == "unicode.MaxASCII":
		return true // the harness has it too
	case slices.Contains([]string{"weight(x)", "weight(xs[i])", "weight(…)"}, name):
		for _, item := range append(strings.Fields(in["xs"]), in["x"], "undefined") {
			in["weight("+item+")"] = value
		}
		return true
	case strings.HasPrefix(name, "weight("):
		in[name] = value
		return true
	case strings.HasPrefix(name, "xs["):
		in[name] = value
		return setItem(in, strings.Trim(name, "xs[]"), value)
	case name == "x":
		in[name] = value
		return in["items"] == "" || setItem(in, "0", value)
	case name == "v":
		if in[name] = value; in["some"] != "" {
			in["p"] = value
		}
		return true
	}
	if _, known := in[name]; !known {
		return false
	}
	if i, _ := strconv.Atoi(value); name == "i" && in["items"] == "" && in["xs"] == unstatedItems {
		in["xs"] += strings.Repeat(" 5", max(0, i-2)) // a premise about xs[i] says that there is one
	}
	if slices.Contains([]string{"p", "flag", "strict", "ready", "s", "xs", "box"}, name) {
		setExactly(in, name, value)
	}
	switch value {
	case "a plain object":
	case "2 items", "3 items":
		return setLength(in, name, int(value[0]-'0'))
	case "nil", "None", "null":
		in[name] = "null"
	case "not nil", "not None", "not null", "not nullish", "not empty":
	case "Some(_)":
		in["some"] = "yes"
	case "empty":
		return setLength(in, name, 0)
	case "one item":
		return setLength(in, name, 1)
	case "truthy":
		if in[name] == "false" {
			in[name] = "true"
		}
	case "falsy", "falsy but not None", "falsy but not nullish":
		in[name] = map[string]string{"flag": "false", "strict": "false", "ready": "false", "p": "0", "a": "0"}[name]
		if delete(in, "exact "+name); name == "xs" && value == "falsy" {
			in["exact xs"] = "null" // JavaScript's empty list is truthy
		}
	default:
		if text, err := strconv.Unquote(value); err == nil {
			in[name] = text
		} else {
			in[name] = strings.NewReplacer("Some(", "", ")", "", "[", "", "]", "", ",", "", "True", "true", "False", "false").Replace(value)
		}
	}
	return true
}

// setDash puts a dash in s where a search is said to find one, and nowhere else.
func setDash(in map[string]string, outcome string) bool {
	at, err := strconv.Atoi(strings.NewReplacer("true", "0", "false", "-1", "truthy", "0", "falsy", "-1").Replace(outcome))
	s := []byte(strings.ReplaceAll(in["s"], "-", "q"))
	if in["sized s"]+in["exact s"] == "" {
		s = append(s, strings.Repeat("q", max(0, at+1-len(s)))...)
	}
	if at >= 0 && at < len(s) {
		s[at] = '-'
	}
	in["s"] = string(s)
	return err == nil && at < len(s)
}

func setLength(in map[string]string, name string, n int) bool {
	in["sized "+name] = "yes"
	if in[name] = strings.Repeat("q", n); name == "xs" {
		in[name], in["items"] = "", "unstated"
		for i := range n {
			in[name] += fmt.Sprint(6+i, " ")
		}
	}
	return name == "xs" || name == "s" || name == "t"
}

func setItem(in map[string]string, index, value string) bool {
	items := strings.Fields(in["xs"])
	i, _ := strconv.Atoi(index)
	if index == "i" && in["items"] == "" {
		i, _ = strconv.Atoi(in["i"])
	}
	if i < 0 {
		i += len(items)
	}
	if i >= 0 && i < len(items) {
		items[i] = value
	}
	in["xs"] = strings.Join(items, " ")
	return true
}

// setEquality makes two inputs equal or not, by moving one that no earlier
// premise has tied to another.
func setEquality(in map[string]string, test string, equal bool) bool {
	kept, moved, _ := strings.Cut(strings.Replace(test, "===", "==", 1), " == ")
	if in["tied "+moved] != "" || strings.HasPrefix(moved, "xs[") {
		kept, moved = moved, kept
	}
	in["tied "+kept], in["tied "+moved] = "yes", "yes"
	if items := strings.Fields(in["xs"]); len(items) > 0 && strings.HasPrefix(kept, "xs[") {
		i, _ := strconv.Atoi(strings.Trim(kept, "xs[]"))
		in[kept] = items[(i+len(items))%len(items)]
	} else if kept == "x" && in["items"] != "" {
		setItem(in, "0", in[kept])
	} else if strings.HasPrefix(kept, `s.indexOf("-", `) && setDash(in, "-1") {
		in[kept] = "-1"
	}
	value, err := strconv.Atoi(in[kept])
	if !equal {
		value += 10 + len(in)
	}
	return err == nil && setInput(in, moved, fmt.Sprint(value))
}
