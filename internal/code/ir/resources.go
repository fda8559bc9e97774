package ir

// Resources returns what a With, or a Try of Java's, opens before its statements.
func (n *Node) Resources() []*Node {
	if n.Is(With) {
		return n.Kid(0).Kids
	}
	return n.Kid(0).Kids[:n.Opens]
}

// Release gives a block that has resources a copy of the statement which its end stands for. A Try
// hands its resources and statements to a With, since its handlers come after that.
func (n *Node) Release(statement *Node) {
	if resources := n.Resources(); n.Is(Try) {
		body, statements := n.Kid(0), *n.Kid(0)
		statements.Kids = body.Kids[len(resources):]
		with := &Node{Kind: With, Text: n.Text, Whole: n.Whole, Line: n.Line, End: body.End}
		with.Kids = []*Node{{Kind: List, Kids: resources, Line: n.Line, End: n.Line}, &statements}
		body.Kids, n.Opens, n = []*Node{with}, 0, with
	}
	end := &Node{Kind: Group, Line: n.End, End: n.End}
	end.Kids = []*Node{Substitute(statement, end, nil)}
	end.Kids[0].Whole = statement.Whole
	n.Kids = append(n.Kids, end)
}
