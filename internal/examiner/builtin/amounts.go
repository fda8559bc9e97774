package builtin

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// An amount is a setting's value that is a number, perhaps with a unit.
type amount struct{ number, unit string }

var quantity = lazy.Regexp(`^(-?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:_\d{3}){1,4})(?:\.\d+)?)([A-Za-z%]{0,3})$`)

func amountOf(text string) (amount, bool) {
	if m := quantity().FindStringSubmatch(text); m != nil {
		return amount{strings.ReplaceAll(m[1], "_", ""), m[2]}, true
	}
	length, err := time.ParseDuration(text) // such as 1h30m
	return amount{strconv.FormatInt(length.Nanoseconds(), 10), "ns"}, err == nil
}

func (a amount) times(scale int64) *big.Rat {
	n, _ := new(big.Rat).SetString(a.number)
	return n.Mul(n, big.NewRat(scale, 1))
}

// unitSystems are the ways in which programs read units. They disagree: m is a
// minute, a month or a megabyte, and a kilobyte has 1000 or 1024 bytes. B is left
// out, since it may be a byte or a billion.
func unitSystems() []map[string]int64 {
	const second, day = int64(time.Second), int64(24 * time.Hour)
	systems := []map[string]int64{
		{"ns": 1, "us": 1e3, "ms": 1e6, "s": second, "sec": second, "m": 60 * second, "min": 60 * second, "h": day / 24, "d": day, "w": 7 * day},
		{"d": 1, "w": 7, "m": 28},
		{"d": 1, "w": 7, "m": 31},
	}
	for _, k := range []int64{1000, 1024} {
		m, g, t := k*k, k*k*k, k*k*k*k
		systems = append(systems, map[string]int64{"kb": k, "m": m, "mb": m, "g": g, "gb": g}, map[string]int64{
			"k": k, "K": k, "kB": k, "KB": k, "M": m, "MB": m, "G": g, "GB": g, "T": t, "TB": t,
			"Ki": 1 << 10, "KiB": 1 << 10, "Mi": 1 << 20, "MiB": 1 << 20, "Gi": 1 << 30, "GiB": 1 << 30, "Ti": 1 << 40, "TiB": 1 << 40,
		})
	}
	return systems
}

// movesOf returns each way in which a value may be taken to move: -1, 0 or 1. There
// is none unless both sides are amounts of one thing.
func movesOf(was, now string) (orders []int) {
	a, wasAmount := amountOf(was)
	b, isAmount := amountOf(now)
	if !wasAmount || !isAmount {
		return nil
	}
	if a.unit == b.unit {
		if order := b.times(1).Cmp(a.times(1)); !mayBeVersions(a.number, b.number, -order) {
			return []int{order}
		}
		return nil
	}
	for _, scale := range unitSystems() {
		if scale[a.unit] != 0 && scale[b.unit] != 0 {
			orders = append(orders, b.times(scale[b.unit]).Cmp(a.times(scale[a.unit])))
		}
	}
	slices.Sort(orders)
	return slices.Compact(orders)
}

// mayBeVersions reports whether two decimals would be in another order as versions, as 3.9
// and 3.12 are.
func mayBeVersions(a, b string, order int) bool {
	majorA, minorA, _ := strings.Cut(a, ".")
	majorB, minorB, _ := strings.Cut(b, ".")
	x, _ := strconv.Atoi(minorA)
	y, _ := strconv.Atoi(minorB)
	return majorA == majorB && cmp.Compare(x, y) != order
}
