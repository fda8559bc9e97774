package settings

import "slices"

// IsAgentMarker reports whether a variable is one that [Agent] goes by.
func IsAgentMarker(name string) bool { return slices.Contains(agentMarkers, name) }
