package ir

// A TimeUnit is one of Go's constants, or one of the parameters of Python's timedelta.
type TimeUnit struct {
	Name         string
	Milliseconds int
}

// The units of each language, the largest first.
var (
	TimeUnits      = []TimeUnit{{"time.Hour", 3_600_000}, {"time.Minute", 60_000}, {"time.Second", 1000}, {"time.Millisecond", 1}}
	TimedeltaUnits = []TimeUnit{{"days", 86_400_000}, {"hours", 3_600_000}, {"minutes", 60_000}, {"seconds", 1000}, {"milliseconds", 1}}
)

// Milliseconds returns the length of the unit of Go's that a node names, or of a timedelta that it makes of whole numbers. Else it returns 0.
func (n *Node) Milliseconds() (total int) {
	if !n.Is(Call) || n.Kid(0).Text != "timedelta" && n.Kid(0).Text != "datetime.timedelta" {
		return lengthOf(TimeUnits, n.Text)
	}
	for _, part := range n.Kids[1:] {
		if !part.Is(Keyword) || !part.Kid(0).Is(Number) {
			return 0
		}
		count, isWhole, ok := part.Kid(0).Value()
		unit := lengthOf(TimedeltaUnits, part.Name)
		if !ok || !isWhole || unit == 0 || count*float64(unit) >= 1<<40 {
			return 0
		}
		total += int(count) * unit
	}
	return total
}

func lengthOf(units []TimeUnit, name string) int {
	for _, unit := range units {
		if unit.Name == name {
			return unit.Milliseconds
		}
	}
	return 0
}
