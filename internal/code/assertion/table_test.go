package assertion

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

func rowsIn(t *testing.T, lang code.Language, source string) (rows []string) {
	tree, lines := parse(t, lang, source)
	for _, table := range Tables(lang, tree, lines) {
		for _, r := range table.Rows {
			rows = append(rows, fmt.Sprintf("%s:%d %s -> %s %s", table.Test, r.Line, r.Inputs, table.Column, r.Outcome))
		}
	}
	return rows
}

const goTest = `package p
func TestPort(t *testing.T) {
	for _, c := range []struct {
		name, host string
		strict     bool
		want       int
		wantErr    bool
		wantUnread int
	}{
		{name: "plain", host: "a:80", strict: true, want: 80, wantUnread: 1},
		{name: "broken", host: "a:", strict: true, want: 7, wantErr: true},
		{"by position", "b", true, 443, false, 2},
		{name: "computed", host: "c", strict: true, want: fallback()},
	} {
		check(t, port(c.host, c.strict), c.want, c.wantErr)
	}
}
`

func TestTheRowsOfAGoTable(t *testing.T) {
	assert.Equal(t, []string{
		`TestPort:10 host = "a:80" -> want 80`,
		`TestPort:12 host = "b" -> want 443`,
		`TestPort:10 host = "a:80" -> wantErr no error`,
		`TestPort:11 host = "a:" -> wantErr an error`,
		`TestPort:12 host = "b" -> wantErr no error`,
		`TestPort:13 host = "c" -> wantErr no error`,
	}, rowsIn(t, code.Go, goTest))
	assert.Empty(t, rowsIn(t, code.Go, strings.Replace(goTest, "check(", "t.Skip(); check(", 1)))
	assert.Empty(t, rowsIn(t, code.Go, strings.Replace(goTest, "TestPort", "ports", 1)))
}

const parametrized = `@pytest.mark.parametrize("url, expected", [
    ("a:80", 80),
    ("a", None),
    pytest.param("a:", 0, marks=flaky),
])
def test_port(url, expected):
    assert port(url) == expected
`

func TestTheRowsOfAParametrizedTest(t *testing.T) {
	assert.Equal(t, []string{`test_port:2 url = "a:80" -> expected 80`, `test_port:3 url = "a" -> expected None`}, rowsIn(t, code.Python, parametrized))
	assert.Empty(t, rowsIn(t, code.Python, "@pytest.mark.xfail\n"+parametrized))
	assert.Empty(t, rowsIn(t, code.Python, "pytestmark = pytest.mark.skip\n"+parametrized))
	assert.Empty(t, rowsIn(t, code.Python, strings.Replace(parametrized, "== expected", "!= expected", 1)))
}

func TestAnAbsentFileHasNoTables(t *testing.T) {
	assert.Empty(t, Tables(code.Go, nil, nil))
}
