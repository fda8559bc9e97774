package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLongCasesAreAskedWhileAllOfThemFit(t *testing.T) {
	for name, c := range map[string]struct {
		premises int
		widths   []int
		fits     bool
	}{
		"one long case among short ones": {1, []int{150, 40, 60, 90}, true},
		"every case long":                {0, []int{150, 150, 150, 150, 150}, false},
		"two rows each, many premises":   {5, []int{100, 100, 100, 100, 100}, false},
		"one case of four rows":          {0, []int{200, 10, 10, 10}, false},
	} {
		st := &staging{premises: &premises{notes: make([]string, c.premises)}}
		for _, width := range c.widths {
			st.texts = append(st.texts, strings.Repeat("x", width))
		}
		assert.Equal(t, c.fits, st.fits(), name)
	}
}
