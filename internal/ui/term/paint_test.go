package term

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
)

func TestAWrappedCaseGoesOnUnderItsOwnText(t *testing.T) {
	var plain ink
	got := ansi.Strip(strings.Join(prose("Cases:\n  1. open(a); close(a); size(a)\n  const long = make(one, two)", plain, 24), "\n"))
	assert.Equal(t, "Cases:\n  1. open(a); close(a);\n     size(a)\n  const long = make(one,\n  two)", got)
}
