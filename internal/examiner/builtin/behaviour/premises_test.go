package behaviour

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	failureClaim = regexp.MustCompile(`^(\w+)(\(-?\d+\))?(?:\(.*\))? (?:fails|returns an error|(?:raises|throws) (?:an exception|(\w+)))$`)
	claim        = regexp.MustCompile(`^(.+?) (=|is|has) (.+)$`)
	lengthOf     = regexp.MustCompile(`^len\((\w+)\)$|^(\w+)\.(?:len\(\)|length(?:\(\))?)$`)
	namedLimit   = regexp.MustCompile(`(= |Some\(|\[|, )(?:LIMIT|Limit)`)
	aliases      = strings.NewReplacer("cfg.", "", ".unwrap()", "", "()", "", "*", "", "n from load", "load", "v from p", "v")
)

// inputs turns the premises of a question into a line of the harness's input.
// The rest are random, but such that nothing fails on them.
func (b *bench) inputs(limit string, premises []string) string {
	in := map[string]string{"fails": "", "raises": "", "xs": "4 9 2"}
	for _, name := range strings.Fields("a b n k p x i v err limit size load half") {
		in[name] = fmt.Sprint(3 + b.rng.IntN(6))
	}
	for _, name := range strings.Fields("flag strict ready") {
		in[name] = fmt.Sprint(b.rng.IntN(2) == 0)
	}
	for _, name := range strings.Fields("s t") {
		in[name] = []string{"a", " ab", "A-b", "zz"}[b.rng.IntN(4)]
	}
	// A premise about a part comes after that about the whole.
	slices.SortStableFunc(premises, func(x, y string) int { return isPart(x) - isPart(y) })
	for _, premise := range premises {
		if subject, ok := strings.CutSuffix(strings.ToLower(premise), " is not limit"); ok {
			premise = subject + " = 9"
		}
		premise = namedLimit.ReplaceAllString(premise, "${1}"+limit)
		if m := failureClaim.FindStringSubmatch(premise); m != nil {
			in["fails"], in["raises"] = m[1]+m[2], m[3]
		} else if m := claim.FindStringSubmatch(premise); premise != nothingFails && (m == nil || !setInput(in, m[1], m[3])) {
			b.t.Errorf("cannot set up %q in %q", premise, premises)
		}
	}
	var line strings.Builder
	for _, name := range slices.Sorted(maps.Keys(in)) {
		line.WriteString(name + "=" + in[name] + "\t")
	}
	return line.String()
}

func isPart(premise string) int {
	if strings.Contains(premise, " ==") {
		return 9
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
	case strings.HasPrefix(name, "xs["):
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
	switch value {
	case "nil", "None", "null":
		in[name] = "null"
	case "not nil", "not None", "not null", "not null or undefined", "not empty":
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
	case "falsy", "falsy but not None", "falsy but not null or undefined":
		in[name] = map[string]string{"flag": "false", "strict": "false", "ready": "false", "p": "0"}[name]
	default:
		if text, err := strconv.Unquote(value); err == nil && name == "p" {
			in[name] = "text:" + text
		} else if err == nil {
			in[name] = text
		} else {
			in[name] = strings.NewReplacer("Some(", "", ")", "", "[", "", "]", "", ",", "", "True", "true", "False", "false").Replace(value)
		}
	}
	return true
}

func setLength(in map[string]string, name string, n int) bool {
	if in[name] = strings.Repeat("q", n); name == "xs" {
		in[name], in["items"] = strings.Repeat("6 ", n), "unstated"
	}
	return name == "xs" || name == "s" || name == "t"
}

func setItem(in map[string]string, index, value string) bool {
	items := strings.Fields(in["xs"])
	i, _ := strconv.Atoi(index)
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
	}
	value, err := strconv.Atoi(in[kept])
	if !equal {
		value += 10 + len(in)
	}
	return err == nil && setInput(in, moved, fmt.Sprint(value))
}
