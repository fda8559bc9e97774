package code

import (
	"path"
	"slices"
	"strings"
)

// IsTestFile reports whether a test runner would collect the file by its name.
func IsTestFile(name string) bool {
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	switch lang := LanguageOf(name); {
	case lang == Go:
		return strings.HasSuffix(stem, "_test")
	case lang == Python:
		return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests"
	case lang == Java:
		return strings.Contains("/"+name, "/src/test/") ||
			!strings.Contains("/"+name, "/src/main/") && (strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests"))
	case lang == Rust:
		return inFolder(name, "tests") || stem == "tests"
	case lang.IsScript():
		return strings.HasSuffix(stem, ".test") || strings.HasSuffix(stem, ".spec") || inFolder(name, "__tests__", "test", "tests")
	}
	return strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, "_spec")
}

// IsTestData reports whether the file lies where tests keep their inputs, in
// which any byte may matter.
func IsTestData(name string) bool {
	return inFolder(name, "testdata", "test-data", "test_data", "fixture", "fixtures", "__fixtures__",
		"golden", "snapshots", "__snapshots__") || strings.Contains("/"+name, "/src/test/resources/")
}

// ServesTests reports whether the file is a test, or a test's helper or data.
func ServesTests(name string) bool {
	return IsTestFile(name) || IsTestData(name) || path.Base(name) == "conftest.py" ||
		inFolder(name, "test", "tests", "__tests__", "__mocks__", "mocks", "spec", "e2e", "benches", "benchmarks")
}

// IsPeripheral reports whether a path is named as an example, a script, a scratch file or
// a helper of tests.
func IsPeripheral(name string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem == "play" || stem == "scratch" || strings.HasSuffix(stem, "_mock") || strings.HasSuffix(path.Dir(name), "mock") ||
		inFolder(name, "example", "examples", "samples", "playground", "bench", "docs", "scripts", "testutil", "testutils", "testhelpers")
}

func inFolder(name string, folders ...string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(folders, strings.ToLower(folder)) {
			return true
		}
	}
	return false
}

// Attributes returns the Rust attributes that stand before an item.
func Attributes(item *Node) []*Node {
	var found []*Node
	for n := item.Sibling(-1); n.Is("attribute_item"); n = n.Sibling(-1) {
		found = append(found, n)
	}
	return found
}

// InRustTest reports whether a node is, or lies in, a Rust item that is compiled
// for tests only. Rust keeps those in the product's own files.
func InRustTest(n *Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Is("function_item", "mod_item") && slices.ContainsFunc(Attributes(n), marksTest) {
			return true
		}
	}
	return false
}

func marksTest(attribute *Node) bool {
	name, _, _ := strings.Cut(strings.Trim(attribute.Text, "#[]"), "(")
	return attribute.Text == "#[cfg(test)]" || name == "test" || name == "rstest" || strings.HasSuffix(name, "::test")
}
