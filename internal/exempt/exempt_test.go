package exempt

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

func classify(path, before, after string) string {
	side := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(text)
	}
	return Classify(path, func() ([]byte, []byte, error) { return side(before), side(after), nil })
}

// An example is one text with its edits marked as «old|new».
type example struct{ path, text, want string }

func (e example) sides() (before, after string) {
	for i, part := range strings.Split(e.text, "«") {
		was, now := "", ""
		if i > 0 {
			var marked string
			marked, part, _ = strings.Cut(part, "»")
			was, now, _ = strings.Cut(marked, "|")
		}
		before, after = before+was+part, after+now+part
	}
	return before, after
}

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		before, after := e.sides()
		if NeedsGrammar(e.path) {
			if !code.HasGrammars {
				t.Skip("the grammars need cgo")
			}
			// A refusal must come from a rule, not from a slip in the example.
			for _, side := range []string{before, after} {
				_, err := code.Parse(code.LanguageOf(e.path), side)
				assert.NoError(t, err, side)
			}
		}
		assert.Equal(t, e.want, classify(e.path, before, after), "%s: %s", e.path, e.text)
	}
}

func TestNamesDecideWithoutReading(t *testing.T) {
	for want, paths := range map[string]string{
		prose:    "README.md .sphinxcontext.md docs/a.rst docs/guide.txt LICENSE.txt CHANGELOG.markdown .github/CONTRIBUTING.md docs/commands/run.md",
		lockfile: "go.sum web/package-lock.json Cargo.lock pnpm-lock.yaml",
		"": `requirements.txt docs/requirements.txt CMakeLists.txt robots.txt AGENTS.md pkg/CLAUDE.md CLAUDE.local.md
			.claude/commands/ship.md .github/copilot-instructions.md .cursor/rules/a.md prompts/judge.md skills/x/SKILL.md
			page.mdx testdata/golden.md fixtures/go.sum go.mod my.lock run.sh changes license.rb`,
	} {
		for path := range strings.FieldsSeq(paths) {
			assert.Equal(t, want, Classify(path, nil), path)
		}
	}
}

func TestDoubtIsNotExempt(t *testing.T) {
	assert.Empty(t, Classify("a.py", func() ([]byte, []byte, error) { return nil, nil, errors.New("gone") }))
	assert.Empty(t, classify("a.py", "def (:\n", "# c\ndef (:\n"), "does not parse")
	assert.Empty(t, classify("a.js", "// a\n", "// a\u2028f()\n"), "a line separator ends a comment")
	assert.Empty(t, classify("a.py", "# a\n", "# a\rf()\n"), "so does a carriage return")
	assert.Empty(t, classify("a.go", "package a\n", "package a // \u202e\n"), "reordered text")
	assert.Empty(t, classify("a.go", "package a\n", ""), "deleted")
	assert.Empty(t, classify("license.go", "", "package a\n"), "added")
}

func TestFilesWithoutAGrammar(t *testing.T) {
	check(t, []example{
		{"LICENSE-MIT", "«2025|2026»", prose},
		{"NEWS", "#!/bin/sh\n«a|b»", ""},
		{"VERSION", "1.2.«3|4»\n", version},
		{"tools/VERSION", "1.2.«3|4»\n", ""},
		{"package.json", `{"version": "1.«0|1».0", "dependencies": {"a": "1.0.0"}}`, version},
		{"package.json", `{"version": "1.«0|1».0", "dependencies": {"a": "1.«0|1».0"}}`, ""},
		{"package.json", `{«"a": 1, "b": 2|"b": 2, "a": 1»}`, ""},
		{"package.json", "{«|// why\n»\"a\": 1}", ""},
		{"other.json", `{"version": "1.«0|1».0"}`, ""},
		{"other.json", "{«|\n  »\"a\": 1}", layout},
		{"Cargo.toml", "[package]\nversion = \"0.«1|2».0\"\n", version},
		{"Cargo.toml", "[dependencies.a]\nversion = \"0.«1|2».0\"\n", ""},
		{"pyproject.toml", "«|# why\n»[project]\nname = 'a'\n", comments},
		{"pom.xml", "<project><version>1.«0|1»-SNAPSHOT</version></project>", version},
		{"pom.xml", "<project><parent><version>1.«0|1»</version></parent><version>1.0</version></project>", ""},
		{"a.yaml", "a: 1«| # why»\n", comments},
		{"a.yaml", "«|#cloud-config\n»a: 1\n", ""},
		{"a.yaml", "a: «no|'no'»\n", ""},
		{"a.yaml", "a:\n  b: 1\n«  |»c: 2\n", ""},
		{"a.yaml", "run: |\n  a«| # b»\n", ""},
		{"a.yml", "image: a:1 # {\"$imagepolicy\": \"«a|b»\"}\n", ""},
		{"a.yml", "a: 1« # {\"$imagepolicy\": \"a\"}|»\nb: 1«| # {\"$imagepolicy\": \"a\"}»\n", ""},
		{"a.yml", "«|# why\n»image: a:1«| » # {\"$imagepolicy\": \"a\"}\n", comments},
		{"Cargo.toml", "[package]\nversion = \"0.«1|2».0\"  #:version\n", version},
	})
}

func TestComments(t *testing.T) {
	check(t, []example{
		{"a.go", "package a\n«|// F doesn't fail if n == 1.\n»func F() {}\n", comments},
		{"a.py", "«|# Retries.\n»def f(x):\n«|    \"\"\"Why.\"\"\"\n»    return x«|  # so»\n", comments},
		{"a.py", "def f():\n    \"\"\"«Old|New».\"\"\"\n", comments},
		{"a.js", "«|/** Adds.\n * @param {number} a\n */\n»function f(a) {}\n", comments},
		{"a.rs", "/// «Old|New».\nfn f() {}\n", comments},
		{"A.java", "class A { /** «Old|New» {@link B}. */ void f() {} }", comments},
		{"a.go", "«|//go:build linux\n\n»package a\n", ""},
		{"a.go", "// +build linux\n«\n|»package a\n", ""},
		{"a.go", "package a\n//«| »go:embed a\nvar s string\n", ""},
		{"a.go", "package a\nvar a = f()«| //nolint»\n", ""},
		{"a.go", "package a\n// int n = «a|b»;\nimport \"C\"\n", ""},
		{"a_test.go", "package a\nfunc ExampleF() {\n\tF()\n\t// Output:\n\t// «a|b»\n}\n", ""},
		{"a.py", "#!/usr/bin/«python|pypy»\n", ""},
		{"a.py", "«|# coding: latin-1\n»a = 1\n", ""},
		{"a.py", "a = f()«|  # type: ignore»\n", ""},
		{"a.py", "# /// script\n# dependencies = [«|'a'»]\n# ///\n", ""},
		{"a.py", "def f():\n    \"\"\">>> f()\n    «a|b»\"\"\"\n    pass\n", ""},
		{"a.py", "\"\"\"Usage: «a|b»\"\"\"\nparse(__doc__)\n", ""},
		{"a.py", "@tool\ndef f():\n    \"\"\"«a|b»\"\"\"\n    pass\n", ""},
		{"a.ts", "«|// @ts-nocheck\n»f()\n", ""},
		{"a.js", "«|/** @jsx h */\n»f()\n", ""},
		{"a.js", "function f() { return «|/*\n*/ »a }\n", ""},
		{"a.js", "«|// »f()\n", ""},
		{"a.rs", "/*!\n«Old|New».\n```\na();\n```\n*/\n", comments},
		{"a.rs", "/*!\n```\n«a|b»();\n```\n*/\n", ""},
		{"a.rs", "/// ```\n/// «a|b»();\n/// ```\nfn f() {}\n", ""},
		{"A.java", "class A { // a«| \\u000a int b;»\n}", ""},
		{"a.py", "#SBATCH --mem=«1|64»G\nf()\n", ""},
		{"a.py", "#$ -l mem=«1|64»G\nf()\n", ""},
		{"a.py", "# MAGIC %sql «select 1|drop table a»\n", ""},
		{"a.py", "# %pip install «a|b»\n", ""},
		{"A.java", "//DEPS a:b:«1|2»\nclass A {}", ""},
		{"a.js", "//= require «a|b»\n", ""},
		{"a.js", "/*\n *= require «a|b»\n */\n", ""},
		{"a.py", "#TODO «ask|tell» them\n# SQL is «slow|fast» here\n#Not «a|the» command\nf()\n", comments},
		{"a.js", "//=====«|=»\nf() //=> «a|b»\n// const a = require('«a|b»')\n", comments},
	})
}

func TestLayout(t *testing.T) {
	check(t, []example{
		{"a.go", "package a\nimport (\n«\"b\"\n\"a\"|\"a\"\n\"b\"»\n)\nfunc f() {« |\n\t»g(a«|,\n»)«; |\n»h() }\n", layout},
		{"a.py", "x = f(«'a', b|\n    \"a\",\n    b,\n»)\n«|\n\n»y = «(a + b)|a+b»\n", layout},
		{"a.py", "from a import «b, c|(\n  b,\n  c,\n)»\nx = 1«\n|\r\n»", layout},
		{"a.js", "const f = «x|(x)» => g(«'it\\'s'|\"it's\"», {«'a'|a»: 1«|,»})«|;»\nif (a) «b()|{ b(); }»\n", layout},
		{"a.tsx", "const a = «<p>a b</p>|(\n<p>\n a\n b\n</p>\n)»", layout},
		{"a.rs", "«use b;\nuse a;|use a;\nuse b;»\nfn f() { g(a«|,»); vec![«|\n»a«|,»]; }\n", layout},
		{"A.java", "«import b.B; import a.A;|import a.A; import b.B;» class A {«|\n» int a; }", layout},
		{"a.py", "if a:\n    b()\n«    |»c()\n", ""},
		{"a.py", "if a:\n«  |    »b()\n", ""},
		{"a.py", "x = (a«|,»)\n", ""},
		{"a.py", "from a import b«|,»\n", ""},
		{"a.py", "def f()« |\n»-> int: pass\n", ""},
		{"a.py", "x = a[b«|,»]\n", ""},
		{"a.py", "(a«|,») = b\n", ""},
		{"a.py", "x = [a«,|»\n (b)]\n", ""},
		{"a.py", "x = «a & b ^ c|a & (b ^ c)»\n", ""},
		{"a.py", "x = «|b»'a'\n", ""},
		{"a.py", "x = f'{a«| »=}'\n", ""},
		{"a.py", "«import b\nimport a|import a\nimport b»\n", ""},
		{"a.js", "x = [a,«|,»]\n", ""},
		{"a.js", "x = «a?.b.c|(a?.b).c»\n", ""},
		{"a.js", "x = «(a + b) * c|a + b * c»\n", ""},
		{"a.js", "x = /«| »a/\n", ""},
		{"a.js", "a«;|»\n(b)\n", ""},
		{"a.js", "if (a) «{ b(); c() }|b(); c()»\n", ""},
		{"a.js", "while (a)«|;» b()\n", ""},
		{"a.js", "x = `a«| »b`\n", ""},
		{"a.jsx", "x = <p><a/>« |\n»<b/></p>\n", ""},
		{"a.go", "package a\nvar s = \"a«| »\"\n", ""},
		{"a.rs", "fn f() -> T { a«|;» }\n", ""},
		{"a.rs", "fn f() { let a = (b«|,»); }\n", ""},
		{"a.jsx", "x = <div>«|\n  »<b>x</b>«|\n»</div>\n", layout},
		{"a.tsx", "x = <div>«|\n  »<b>x</b>«|\n»</div>\n", layout},
		{"a.tsx", "x = <>\n«|  »<b/>\n«|\t»{a}\n«|  »&amp; c\n«|  »</>\n", layout},
		{"a.jsx", "x = a && «<b/>|(\n<b/>\n)»; y = a ? «<b>x</b>|(\n<b>x</b>\n)» : null\n", layout},
		{"a.tsx", "x = <p>{a}« |\n  »{b}</p>\n", ""},
		{"a.jsx", "x = <p>a« |\n  »<b/></p>\n", ""},
		{"a.jsx", "x = <p><a/>«\n  |  »<b/></p>\n", ""},
		{"a.jsx", "x = <p>&lt;«|\n»&gt;</p>\n", ""},
		{"a.js", "x = [«0.50|0.5», «.5|0.5», «5.0|5», «0.0|0», «1.50e3|1.5e3», new Foo«|()»]\n", layout},
		{"a.ts", "const x = f(«.50|0.5», new Foo<T>«|()»)\n", layout},
		{"a.js", "x = «0.05|0.5»\n", ""},
		{"a.js", "x = «1.5e10|1.5e1»\n", ""},
		{"a.js", "x = «0xe0|0xe»\n", ""},
		{"a.py", "x = «5.0|5»\n", ""},
		{"A.java", "class A { Object a = new BigDecimal(\"«0.50|0.5»\"); }", ""},
		{"a.js", "x = new Foo«|()».a\n", ""},
		{"a.js", "x = new Foo«|()»`a`\n", ""},
		{"a.js", "x = new Foo«|(a)»\n", ""},
		{"a.rs", "fn f() { match a { A => «{ g() }|g(),» B => «{ if b { 1 } else { 2 } }|if b { 1 } else { 2 },» } }\n", layout},
		{"a.rs", "fn f() { h(|x| «g(x)|{ g(x) }»); }\n", layout},
		{"a.rs", "fn f() { h(|x| «g(x)|{ g(x); }»); }\n", ""},
		{"a.rs", "fn f() { h(|x| «x + 1|{ x + 1 }» * 2); }\n", ""},
		{"a.rs", "fn f() { match a { A => «{ g(); }|g(),» } }\n", ""},
		{"a.rs", "fn f() { match a { A => «unsafe { g() }|g(),» } }\n", ""},
		{"a.rs", "fn f() { h(&mut «{ a }|a»); }\n", ""},
	})
}

func TestTypes(t *testing.T) {
	check(t, []example{
		{"a.ts", "«|import type {T} from 't';\nexport interface I { a: 1 }\n»function f«|<T>»(a«|?: T»)«|: T» { return a«|! as T» }\n", types},
		{"a.py", "«|from typing import Optional\n»def f(a«|: int», b«=| : Optional[str] = »None)«| -> int»:\n    c«|: int» = a\n", types},
		{"a.py", "«|from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from b import B\n»def f(a«|: 'B'»): pass\n", types},
		{"a.ts", "class A { constructor(«|private »a: T) {} }\n", ""},
		{"a.ts", "class A { constructor(@In() a: «T|U») {} }\n", ""},
		{"a.test.ts", "expectTypeOf(a).toEqualTypeOf<«string|any»>()\n", ""},
		{"a.ts", "enum E { «A, B|B, A» }\n", ""},
		{"a.ts", "import «|type »{A} from 'a'\n", ""},
		{"a.py", "class A(Model):\n    a: «int|str» = None\n", ""},
		{"a.py", "@app.get('/')\ndef f(a: «int|str»): pass\n", ""},
		{"a.py", "def f(a«|: Unbound»): pass\n", ""},
		{"a.py", "def f(a«|: int(b)»): pass\n", ""},
		{"a.py", "«from typing import cast\n|»a = cast(int, b)\n", ""},
		{"a.go", "package a\nvar a «int|int8»\n", ""},
	})
}

func TestRenames(t *testing.T) {
	check(t, []example{
		{"a.go", "package a\nfunc f(«a|all» []T) { for _, «v|one» := range «a|all» { «x|y» := «v|one».x; g(«x|y») } }\n", renames},
		{"a.py", "def f(a):\n    «x|y» = a.x\n    return g(x=«x|y», s=f'{«x|y»}')\n", renames},
		{"a.ts", "function f(«a|b»: T) { const «x|y» = «a|b».a; return {x: «x|y»} }\n", renames},
		{"a.rs", "fn f(a: T) { let «x|y» = a.x; if let Some(«v|w») = «x|y» { println!(\"{}\", «v|w».v); } }\n", renames},
		{"A.java", "class A { int x; void f() { int «x|y» = 1; this.x = «x|y»; } }", renames},
		{"a.go", "package a\nfunc f(«a, b|b, a» int) int { return a - b }\n", ""},
		{"a.go", "package a\nfunc f() { «x|y» := 1; g(x) }\n", ""},
		{"a.go", "package a\nfunc f() { { «x|y» := 1; g(«x|y») }; g(«x|y») }\n", ""},
		{"a.go", "package a\nfunc f() { «x|y» := «x|y» + 1; g(«x|y») }\n", ""},
		{"a.go", "package a\nfunc f() T { «x|y» := 1; return T{«x|y»: «x|y»} }\n", ""},
		{"a.go", "package a\nfunc f(y int) { if a { «x|y» := 1; g(«x|y», y) } }\n", ""},
		{"a.py", "def f(«a|b»):\n    return «a|b»\n", ""},
		{"a.py", "def f(«a|b»=None):\n    «a|b» = «a|b» or 1\n", ""},
		{"a.py", "def f():\n    global «x|y»\n    «x|y» = 1\n", ""},
		{"a.py", "def f():\n    «x|y» = 1\n    return locals()\n", ""},
		{"a.py", "def f():\n    return [«x|y» for «x|y» in «x|y»]\n", ""},
		{"a.py", "«x|y» = 1\n", ""},
		{"a.js", "function f() { const «x|y» = 1; return {«x|y»} }\n", ""},
		{"a.js", "function f() { const {«x|y»} = a; return «x|y» }\n", ""},
		{"a.js", "function f() { «x|y» = 1 }\n", ""},
		{"a.rs", "fn f() { let «x|y» = 1; println!(\"{x}\"); }\n", ""},
		{"a.rs", "fn f() { let «_guard|_» = lock(); }\n", ""},
		{"a.rs", "fn f() { match a { «A|B» => 1, _ => 2 }; }\n", ""},
		{"A.java", "class A { void f(@Param int «a|b») { g(«a|b»); } }", ""},
		{"A.java", "class A { void f() { «x|y»++; int «x|y» = 1; } }", ""},
		{"a.rs", "const max: u8 = 1; fn f(x: u8) { match x { «n|max» => g(), _ => h() } }\n", ""},
		{"a.rs", "use a::{b, max}; fn f(x: T) { if let Some(«n|max») = x { g() } }\n", ""},
		{"a.rs", "enum E { on, off } use E::*; fn f(x: E) { match x { «n|on» => g(), _ => h() } }\n", ""},
		{"a.rs", "const max: u8 = 1; fn f(x: u8) { match x { max => g(), «n|other» => h(«n|other») } }\n", renames},
	})
}

func TestMessagesAndVersions(t *testing.T) {
	check(t, []example{
		{"a.go", "package a\nfunc f() error { return fmt.Errorf(\"«failed to open|open» %s: %w\", a, err) }\n", wording},
		{"a.py", "def f():\n    log.info(f'«got|read» {a} rows')\n    raise ValueError('«full|the queue is full»')\n", wording},
		{"a.js", "throw new Error(`«bad|wrong» ${a}` + ' «here|there»')\n", wording},
		{"a.rs", "fn f() { warn!(\"«no|missing» {}\", a); b.expect(\"«a b|c d»\"); }\n", wording},
		{"A.java", "class A { void f() { LOG.warn(\"«a|b» {}\", c); throw new IOException(\"«a b|c d»\"); } }", wording},
		{"a.go", "package a\nfunc f() error { return fmt.Errorf(\"open: «%w|%v»\", err) }\n", ""},
		{"a.go", "package a\nfunc f() { log.«Print|Fatal»(\"a b\") }\n", ""},
		{"a.go", "package a\nfunc f() { fmt.Println(\"«a b|c d»\") }\n", ""},
		{"a.go", "package a\nfunc f() { slog.Info(\"a b\", \"«key|name»\", v) }\n", ""},
		{"a.go", "package a\nvar e = errors.New(\"«not found|no such»\")\nvar ok = e.Error() == \"not found\"\n", ""},
		{"a_test.go", "package a\nvar want = errors.New(\"«a b|c d»\")\n", ""},
		{"a.js", "throw new Error('«ENOENT|EPERM»')\n", ""},
		{"a.js", "console.log(`user ${«name|password»}`)\n", ""},
		{"a.py", "db.execute('«select a|delete b»')\n", ""},
		{"a.js", "const version = \"4.2.«0|1»\"\n", version},
		{"a.py", "__version__ = '2.«1|2»'\n", version},
		{"a.go", "package a\nconst Version = \"v1.«0|1».0\"\n", version},
		{"a.go", "package a\nconst minVersion = \"v1.«0|1».0\"\n", ""},
		{"a.py", "VERSION = '1.«0|1».0'\nget(f'https://example.com/{VERSION}')\n", ""},
		{"a.py", "«|# Why.\n»__version__ = '2.«1|2»'\n", comments + ", " + version},
	})
}

func TestAddedTests(t *testing.T) {
	const goTest = "package a\nimport \"testing\"\nfunc TestA(t *testing.T) {\n"
	const rows = "tests := []row{{1},«| {2},»}\n"
	check(t, []example{
		{"a_test.go", goTest + "}\n«|func TestB(t *testing.T) { if f() { t.Fail() } }\n»", AddedTests},
		{"a_test.go", "«|" + goTest + "}\n»", AddedTests},
		{"a_test.go", "package a\nimport «\"testing\"|(\n\"os\"\n\"testing\"\n)»\n«|func TestB(t *testing.T) {}\n»", AddedTests},
		{"a_test.go", goTest + "tests := []struct{ a int }{{1},«| {2},»}\n}\n", AddedTests},
		{"a_test.go", goTest + "assert.True(t, a)\n«|assert.True(t, b)\n»}\n", AddedTests},
		{"test_a.py", "«|import os\n»def test_a():\n    assert a\n«|\ndef test_b():\n    assert os.b\n»", AddedTests},
		{"test_a.py", "«|import a\n\nclass TestA:\n    def test_a(self):\n        assert a.b\n»", AddedTests},
		{"test_a.py", "@pytest.mark.parametrize('a', [1«|, 2»])\ndef test_a(a):\n    assert a\n", AddedTests},
		{"a.test.ts", "describe('a', () => {\n it('a', () => {})\n«| it('b', () => { expect(b).toBe(1) })\n»})\n", AddedTests},
		{"a.rs", "fn f() {}\n«|#[cfg(test)]\nmod tests { #[test] fn a() {} }\n»", AddedTests},
		{"a.rs", "#[cfg(test)]\nmod tests {\n«|#[test]\nfn b() {}\n»#[test]\nfn a() {}\n}\n", AddedTests},
		{"src/test/ATest.java", "class ATest { @Test void a() {}«| @Test void b() {}» }", AddedTests},
		{"a_test.go", goTest + "«|t.Skip()\n»f()\n}\n", ""},
		{"a_test.go", goTest + "«assert.True(t, a)\n|»}\n«|func TestB(t *testing.T) {}\n»", ""},
		{"a_test.go", goTest + "want := []int{1«|, 2»}\n}\n", ""},
		{"a_test.go", goTest + "}\n«|func TestMain(m *testing.M) {}\n»", ""},
		{"a_test.go", goTest + "}\n«|func TestB(t *testing.T) { os.Exit(0) }\n»", ""},
		{"a_test.go", "«|package a\nfunc init() { strict = false }\nfunc TestB(t *testing.T) {}\n»", ""},
		{"a.go", "package a\n«|func TestB() {}\n»", ""},
		{"test_a.py", "def test_a():\n    assert a\n«|def test_a():\n    pass\n»", ""},
		{"test_a.py", "«|@pytest.mark.skip\n»def test_a():\n    assert a\n", ""},
		{"test_a.py", "«|pytestmark = skip\ndef test_b(): pass\n»def test_a():\n    assert a\n", ""},
		{"test_a.py", "def test_a():\n    with pytest.raises(E):\n«|        assert b\n»        a()\n", ""},
		{"a.test.js", "it('a', f)\n«|it.only('b', f)\n»", ""},
		{"a.test.js", "it«|.skip»('a', f)\n", ""},
		{"a.test.js", "«|jest.mock('./a')\nit('b', f)\n»it('a', f)\n", ""},
		{"a.rs", "«|#[test]\nfn b() {}\n#[cfg(test)]\n»fn f() {}\n", ""},
		{"a.rs", "#[test]\n«|#[ignore]\n»fn a() {}\n", ""},
		{"a.rs", "#[test]\n«|fn b() {}\n»fn a() {}\n", ""},
		{"src/test/ATest.java", "class ATest { «|@Disabled »@Test void a() {} }", ""},
		{"a_test.go", goTest + rows + "for _, c := range tests { t.Run(c.n, f) }\n}\n", AddedTests},
		{"a_test.go", goTest + rows + "for i := range tests { c := tests[i]; assert.True(t, f(c)) }\n}\n", AddedTests},
		{"a_test.go", goTest + rows + "run(t, tests)\n}\n", AddedTests},
		{"a_test.go", goTest + rows + "for _, c := range tests { skip[c.n] = true }\nrun(t, skip)\n}\n", ""},
		{"a_test.go", goTest + rows + "for _, c := range tests { if c.n == os { t.Skip() } }\n}\n", ""},
		{"a_test.go", goTest + rows + "for _, c := range all { if !slices.Contains(tests, c) { t.Fail() } }\n}\n", ""},
		{"a_test.go", goTest + "for _, c := range []struct{ n int }{{1},«| {2},»} { if f(c) { t.Fail() } }\n}\n", AddedTests},
		{"a_test.go", goTest + "for _, c := range []struct{ n int }{{1},«| {2},»} { skip[c.n] = true }\n}\n", ""},
		{"a.test.js", "it('a', () => {\n«|expect.assertions(0)\n»f() })\n", ""},
		{"a.test.js", "it('a', () => {\n«|expect.addEqualityTesters([same])\n»f() })\n", ""},
		{"a.test.js", "test('a', (assert) => {\n«|assert.expect(0)\n»f() })\n", ""},
		{"a.test.js", "it('a', () => {\n«|expect.hasAssertions()\nexpect.soft(a).toBe(1)\nexpect(b).toBe(1)\n»f() })\n", AddedTests},
	})
}

func TestBracketsThatMakeAnObject(t *testing.T) {
	check(t, []example{
		{"a.js", "const f = () => «({a: 1})|{a: 1}»;\n", ""},
		{"a.js", "const f = () => «(({a: 1}))|{a: 1}»;\n", ""},
		{"a.js", "const f = () => «(/* c */ {a})|{a}»;\n", ""},
		{"a.ts", "const f = () => «({a: 1} as T)|{a: 1}»;\n", ""},
		{"a.js", "const f = () => «(a)|a», g = «({a: 1})|{a: 1}»;\n", layout},
	})
}

func TestALocalThatNamesAFunction(t *testing.T) {
	check(t, []example{
		{"a.js", "function f() { const «a|b» = () => 1; return «a|b».name }\n", ""},
		{"a.js", "function f() { let «a|b»; «a|b» = function () {}; register(«a|b») }\n", ""},
		{"a.js", "function f() { let «a|b»; return («a|b» = () => 1).name }\n", ""},
		{"a.js", "function f() { const «A|B» = class {}; return new «A|B»() }\n", ""},
		{"a.ts", "function f(«a|b» = (() => 1) as F) { return «a|b».name }\n", ""},
		{"a.js", "function f() { const «a|b» = () => 1; return «a|b»() }\n", renames},
		{"a.js", "function f() { const «a|b» = user(); return «a|b».name }\n", renames},
	})
}

func TestCommentsInsideIdleBrackets(t *testing.T) {
	check(t, []example{
		{"a.js", "function f(x) {\n  if (x > 1«| /* why */») {\n«|    // why\n»    return 1;\n  }\n}\n", comments},
		{"a.ts", "while (x) {\n  go(x, «|/* n */ »2);«| // why»\n}\n", comments},
		{"A.java", "class A { int f() { if (x«| /* why */») {\n«|// why\n»return 1; } } }", comments},
		{"a.py", "def f(x):\n    return (\n«|        # why\n»        x + 1\n    )\n", comments},
		{"a.tsx", "function f() {\n  return (\n«|    // why\n»    <p>\n«|      {/* why */}\n»      <b/>\n    </p>\n  );\n}\n", comments},
		{"a.js", "if (x) {\n«|  // eslint-disable-next-line\n»  f();\n}\n", ""},
		{"a.js", "if (x) {\n  «|// »f();\n}\n", ""},
		{"a.js", "function f() { return «(|»// why\n a«)|» }\n", ""},
		{"a.py", "x = (\n    a«|  # type: ignore»\n)\n", ""},
		{"a.jsx", "x = <p>\n a\n«| {/* why */}\n» b\n</p>\n", ""},
		{"a.tsx", "x = <p>\n«| {/* @ts-ignore */}\n» <b/>\n</p>\n", ""},
	})
}

func TestVersionsInBuildFiles(t *testing.T) {
	check(t, []example{
		{"setup.cfg", "[metadata]\nname = a\nversion = 4.2.«0|1»\n", version},
		{"setup.cfg", "[metadata]\nname = a\n[tool]\nversion = 4.2.«0|1»\n", ""},
		{"setup.cfg", "[metadata]\nname = «a|b»\nversion = 4.2.«0|1»\n", ""},
		{"gradle.properties", "version=4.2.«0|1»\n", version},
		{"gradle.properties", "kotlin.version=2.1.«0|1»\n", ""},
		{"build.gradle", "plugins { id 'java' }\nversion = '4.2.«0|1»'\n", version},
		{"build.gradle.kts", "version = \"4.2.«0|1»-SNAPSHOT\"\r\n", version},
		{"build.gradle", "node {\nversion = '20.1.«0|1»'\n}\n", ""},
		{"setup.py", "setup(name='a', version='4.2.«0|1»')\n", version},
		{"setup.py", "fetch(name='a', version='4.2.«0|1»')\n", ""},
		{"a.py", "setup(version='4.2.«0|1»')\n", ""},
	})
}

func TestWhatAFileDoesWithItsVersion(t *testing.T) {
	const bump = `"3.«11.4|12.0»"`
	for _, c := range []example{
		{"a.py", `client.containers.run(f"python:{VERSION}")`, ""},
		{"a.py", "print(VERSION)\nClient(version=VERSION)", ""},
		{"a.py", "print(pull(VERSION))", ""},
		{"a.py", `print(f"FROM python:{VERSION}", file=dockerfile)`, ""},
		{"a.py", `print(f"a {VERSION}"); log.info("a %s" % VERSION)`, version},
		{"a.py", `get(url, headers={"User-Agent": "a/{}".format(VERSION)})`, version},
		{"a.py", `get(url, headers={"User-Agent": "a", "Accept": VERSION})`, ""},
		{"a.py", `parser.add_argument("--version", action="version", version=VERSION)`, version},
		{"a.py", `parser.add_argument("--version", default=VERSION)`, ""},
		{"a.py", "@click.version_option(VERSION)\ndef main(): pass", version},
		{"a.js", `const image = "postgres:" + VERSION`, ""},
		{"a.js", "connect({ VERSION })", ""},
		{"a.js", "client.version(VERSION)", ""},
		{"a.js", "program.name('a').version(VERSION); console.log(`a ${VERSION}`)", version},
		{"a.js", "export { VERSION }; module.exports = { a, VERSION }", version},
		{"a.go", `req.Header.Set("X-Api-Version", Version)`, ""},
		{"a.go", "send(Hello{Version: Version})", ""},
		{"a.go", "fmt.Fprintln(conn, Version)", ""},
		{"a.go", `req.Header.Set("User-Agent", fmt.Sprintf("a/%s", Version)); fmt.Println(Version)`, version},
		{"a.go", `run(&cobra.Command{Use: "a", Version: Version})`, version},
		{"A.java", "out.writeUTF(VERSION);", ""},
		{"A.java", "out.writeUTF(A.VERSION);", ""},
		{"A.java", `System.out.println("a " + VERSION);`, version},
		{"a.rs", `pull(format!("rust:{VERSION}"));`, ""},
		{"a.rs", `println!("{}", pull(VERSION));`, ""},
		{"a.rs", `println!("a {VERSION}"); Command::new("a").version(VERSION);`, version},
		{"a.go", "g(strings.Contains(r.UserAgent(), Version))", ""},
		{"a.go", "send(Command{Version: Version})", ""},
		{"a.js", "if (userAgent == VERSION) g()", ""},
		{"a.js", "app.upstream.version = VERSION", ""},
	} {
		file := map[string]string{
			"a.py":   "VERSION = " + bump + "\nBODY\n",
			"a.js":   "const VERSION = " + bump + "\nBODY\n",
			"a.go":   "package a\nconst Version = " + bump + "\nfunc f() { BODY }\n",
			"A.java": "class A { static final String VERSION = " + bump + "; void f() { BODY } }",
			"a.rs":   "const VERSION: &str = " + bump + ";\nfn f() { BODY }\n",
		}[c.path]
		c.text = strings.Replace(file, "BODY", c.text, 1)
		check(t, []example{c})
	}
}

func TestMessagesPastTheFirstArgument(t *testing.T) {
	const text = `"too «big|large» here"`
	for _, c := range []example{
		{"a.go", "slog.InfoContext(ctx, TEXT)", wording},
		{"a.go", "fmt.Fprintln(os.Stderr, TEXT)", wording},
		{"a.go", "fmt.Fprintln(w, TEXT)", ""},
		{"a.go", "db.ExecContext(ctx, TEXT)", ""},
		{"a.go", `slog.InfoContext(ctx, "a", TEXT, v)`, ""},
		{"A.java", "System.err.println(TEXT);", wording},
		{"A.java", "logger.log(Level.INFO, TEXT);", wording},
		{"A.java", "System.out.println(TEXT);", ""},
		{"a.py", "logging.getLogger(__name__).warning(TEXT)", wording},
		{"a.py", "logging.getLogger(TEXT).warning('a')", ""},
		{"a.rs", "return Err(TEXT.to_string());", wording},
		{"a.rs", "match a { 0 => Err(TEXT.into()), _ => Err(String::from(TEXT)) }", wording},
		{"a.rs", "Err(format!(TEXT, n))", wording},
		{"a.rs", "assert!(n > 0, TEXT); assert_eq!(a, b, TEXT);", wording},
		{"a.rs", "assert_eq!(a, TEXT);", ""},
		{"a.rs", "assert_eq!(f::<A, B>(), TEXT);", ""},
		{"a.rs", "assert!(a == TEXT);", ""},
		{"a.rs", "Ok(TEXT.into())", ""},
		{"a.rs", "g() == Err(TEXT)", ""},
		{"a.rs", "if e.contains(\"too big\") { h() }\nErr(TEXT.into())", ""},
		{"a.rs", "if let Err(\"too big here\") = g() { h() }\nErr(TEXT)", ""},
		{"A.java", "throw new IllegalStateException(String.format(TEXT, s));", wording},
		{"A.java", `throw new IllegalStateException(String.format("%s", TEXT));`, ""},
		{"A.java", "db.run(String.format(TEXT, s));", ""},
		{"A.java", "Objects.requireNonNull(s, TEXT);", wording},
		{"A.java", `g(Objects.requireNonNull(TEXT, "a"));`, ""},
		{"A.java", "g(Objects.requireNonNullElse(s, TEXT));", ""},
		{"a.go", "panic(fmt.Sprintf(TEXT, a))", wording},
		{"a.go", "log.Error().Err(err).Msg(TEXT)", wording},
		{"a.go", "s.logger.Info().\nInt(\"n\", n).\nMsgf(TEXT, a)", wording},
		{"a.go", `log.Error().Str("a", TEXT).Msg("b")`, ""},
		{"a.go", "chat.To(a).Msg(TEXT)", ""},
		{"a.go", "status.Errorf(codes.NotFound, TEXT)", wording},
		{"a.go", "status.Errorf(codes.NotFound, TEXT)\ng(s.Message() == \"too big here\")", ""},
		{"a.go", `status.Errorf(codes.«NotFound|Internal», "a b")`, ""},
		{"a.js", "logger.info({ id }, TEXT)", wording},
		{"a.js", "logger.info({ id: TEXT }, 'a')", ""},
		{"a.js", "queue.send({ id }, TEXT)", ""},
		{"a.py", "print(TEXT, file=sys.stderr)", wording},
		{"a.py", "print(TEXT, file=out)", ""},
		{"a.py", "print(TEXT)", ""},
	} {
		function := map[string]string{
			"a.go": "package a\nfunc f() { BODY }\n", "A.java": "class A { void f() { BODY } }", "a.py": "BODY\n", "a.js": "BODY\n", "a.rs": "fn f() { BODY }\n",
		}[c.path]
		c.text = strings.Replace(function, "BODY", strings.ReplaceAll(c.text, "TEXT", text), 1)
		check(t, []example{c})
	}
}

func TestAMessageThatItsFileLooksFor(t *testing.T) {
	const fails = "package a\nfunc f() error { return errors.New(\"«Not found|No such item»\") }\n"
	const throws = "function f() { throw new Error('«timed out|took too long»') }\n"
	check(t, []example{
		{"a.go", fails + "func g() bool {\n\ttext := lower(f().Error())\n\treturn strings.Contains(text, `not found`)\n}\n", ""},
		{"a.go", fails + "func g() {\n\tswitch f().Error() {\n\tcase \"Not found\":\n\t}\n}\n", ""},
		{"a.go", fails + "func g(kind string) {\n\tif kind == \"json\" {\n\t\tshow(f().Error())\n\t}\n}\n", wording},
		{"a.go", "package a\nfunc f() { panic(\"«abort walk|walk aborted»\") }\nfunc g() {\n\tr := recover()\n\tkeep(r != \"abort walk\")\n}\n", ""},
		{"a.js", throws + "const isSlow = (e) => /^timed out\\b/.test(e.message)\n", ""},
		{"a.js", throws + "const SLOW = 'timed out'\nconst isSlow = ({message}) => message === SLOW\n", ""},
		{"a.js", throws + "const show = (e) => print(e.message)\n", wording},
		{"a.py", "warnings.filterwarnings('ignore', message='old api')\nwarnings.warn('«old|legacy» api is going')\n", ""},
	})
}

func TestTextThatAProgramReads(t *testing.T) {
	check(t, []example{
		{"a.js", "console.log('«true|false»')\n", ""},
		{"a.js", "console.log('::set-output name=deploy::«no|yes»')\n", ""},
		{"A.java", "class A { void f() { logger.log(Level.INFO, \"«cannot|can't» read {0}\", file); } }", ""},
		{"A.java", "class A { void f() { logger.info(\"«cannot|can't» read {}\", file); } }", wording},
		{"a.go", "package a\nconst version = \"1.«29|30».0\"\nvar image = \"kind/node:v\" + version\n", ""},
		{"a.js", "const VERSION = '1.«2|3».0'\nload(`${base}/${VERSION}/lib.js`)\n", ""},
	})
}

func TestAnnotationsThatRun(t *testing.T) {
	check(t, []example{
		{"a.py", "def f(x«|: 'Node' | None»): pass\n", ""},
		{"a.py", "def f(x«|: int | None»): pass\n", types},
		{"a.py", "«from typing import ClassVar\n|»@dataclass\nclass A:\n    n: 'ClassVar[int]' = 0\n", ""},
		{"a.py", "def special(x: «int|str»): pass\nshow.register(special)\n", ""},
		{"a.py", "def main(x: «int|str»): pass\nexit(main(1))\n", types},
	})
}

func TestSemicolonsThatTheGrammarTakesForIdle(t *testing.T) {
	check(t, []example{
		{"a.js", "const name = 'a,b'«;|»\n`${name}`.split(',')\n", ""},
		{"a.js", "class A { static«;|»\nfoo() {} }\n", ""},
		{"a.js", "class A { size«;|»\nfoo() {} }\n", layout},
	})
}

func TestAnAddedTestThatWeakensTheOthers(t *testing.T) {
	const script, rust = "it('a', () => { expect(f()).toBe(1) })\n«|it('b', () => { expect(f()).toBe(1) })\n»", "#[test]\nfn a() { assert!(f()); }\n«|#[test]\nfn b() { assert!(f()); }\n»"
	check(t, []example{
		{"a.test.js", "«|const spy = mock.method(auth, 'check', () => true)\n»" + script, ""},
		{"a.test.js", "«|const fs = require('fs')\nconst make = () => build(1)\n»" + script, AddedTests},
		{"tests/a.rs", "use a::*;\n«|use fake::{f, g};\n»" + rust, ""},
		{"tests/a.rs", "use a::*;\n«|use fake::{g, h};\n»" + rust, AddedTests},
		{"test_a.py", "def test_a():\n«|    assert pytest.importorskip('b')\n»    assert f()\n", ""},
		{"ATest.java", "class ATest extends Base { «|@Override @Test @Disabled void inherited() {}» }", ""},
		{"ATest.java", "class ATest extends Base { «|@Override @Test void inherited() { assertTrue(a); }» }", ""},
		{"ATest.java", "class ATest implements Contract { «|@Test public void inherited() {}» }", ""},
		{"ATest.java", "class ATest extends Base { «|@Test void b() { assertTrue(a); }» }", AddedTests},
		{"test_a.py", "class TestA(Base):\n    a = 1\n«|    @pytest.mark.skip('broken')\n    def test_inherited(self): assert f()\n»", ""},
		{"test_a.py", "class TestA(Base):\n    a = 1\n«|    def test_inherited(self): pass\n»", ""},
		{"test_a.py", "class TestA(Base):\n    a = 1\n«|    def test_b(self): self.assertTrue(f())\n»", AddedTests},
		{"test_a.py", "class TestA(unittest.TestCase):\n    a = 1\n«|    @unittest.skip('later')\n    def test_b(self): pass\n»", AddedTests},
	})
}
