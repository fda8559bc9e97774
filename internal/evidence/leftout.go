package evidence

// LeftOut returns the paths that the change edits but need no question: the
// exempt, the carried and the trunk's. No ignored path is among them.
func (c *Change) LeftOut() []string {
	paths := make([]string, len(c.scope.LeftOut))
	for i, out := range c.scope.LeftOut {
		paths[i] = out.Path
	}
	return paths
}
