package code

import "strings"

// A Score says how hard a function is to follow.
type Score struct {
	// Cognitive is the cognitive complexity: the sum of the trail's costs.
	Cognitive int `json:"cognitiveComplexity"`
	// Nesting is how many branches, loops and handlers enclose the deepest line.
	Nesting int    `json:"nestingDepth"`
	Trail   []Step `json:"trail"`
}

// A Step is one break in a function's linear flow.
type Step struct {
	Line int `json:"line"`
	// What is the keyword or operator, or "recursion".
	What string `json:"what"`
	// Cost is 1, plus the nesting for a structure that opens a new level.
	Cost int `json:"cost"`
	// Depth is the nesting depth inside the structure, or 0 if it opens none.
	Depth int `json:"depth,omitempty"`
}

// Score measures the function by G. Ann Campbell's rules for cognitive
// complexity. docs/risk.md lists them.
func (f Function) Score() Score {
	m := meter{roles: rolesOf(f.lang), fn: f, score: Score{Trail: []Step{}}}
	m.visit(f.Node.Child("body"), level{})
	return m.score
}

// A level is a place in a function. A closure raises the cost of what is in it,
// but is no control structure, so it adds no depth.
type level struct{ cost, depth int }

func (l level) deeper() level { return level{l.cost + 1, l.depth + 1} }

type meter struct {
	roles
	fn    Function
	score Score
	// recurses is set once recursion has been charged for, which is once a function.
	recurses bool
}

func (m *meter) add(step Step) {
	m.score.Cognitive += step.Cost
	m.score.Nesting = max(m.score.Nesting, step.Depth)
	m.score.Trail = append(m.score.Trail, step)
}

func (m *meter) open(n *Node, what string, at level) {
	m.add(Step{Line: n.Line, What: what, Cost: 1 + at.cost, Depth: at.depth + 1})
}

func (m *meter) visit(n *Node, at level) {
	switch m.of(n) {
	case function:
		at.cost++
	case branch:
		m.open(n, "if", at)
		m.arms(n, at)
		return
	case ternary:
		m.open(n, "conditional", at)
		at = at.deeper()
	case loop, selection, handler:
		m.open(n, keyword(n), at)
		m.structure(n, at)
		return
	case logical:
		if isLogical(n) {
			m.sequence(n, "", at)
			return
		}
	case jump:
		if n.ChildOfType("label_name", "statement_identifier", "label", "loop_label") != nil ||
			m.fn.lang == Java && n.ChildOfType("identifier") != nil {
			m.add(Step{Line: n.Line, What: keyword(n) + " to a label", Cost: 1})
		}
	case call:
		if !m.recurses && m.isRecursive(n) {
			m.recurses = true
			m.add(Step{Line: n.Line, What: "recursion", Cost: 1})
		}
	}
	for _, c := range n.Children {
		m.visit(c, at)
	}
}

// arms visits an if, or a later link of its chain, which costs 1 however deep.
func (m *meter) arms(n *Node, at level) {
	for _, c := range n.Children {
		switch c.Field {
		case "consequence":
			m.visit(c, at.deeper())
		case "alternative":
			m.alternative(c, at)
		default:
			m.visit(c, at)
		}
	}
}

func (m *meter) alternative(n *Node, at level) {
	link := n
	if parts := n.Parts(); n.Is("else_clause") && len(parts) == 1 {
		link = parts[0]
	}
	if m.of(link) == branch || link.Is("elif_clause") {
		m.add(Step{Line: n.Line, What: "else if", Cost: 1, Depth: at.depth + 1})
		m.arms(link, at)
		return
	}
	m.add(Step{Line: n.Line, What: "else", Cost: 1, Depth: at.depth + 1})
	m.visit(n, at.deeper())
}

// structure visits a loop, switch or handler, whose header is not nested in it.
func (m *meter) structure(n *Node, at level) {
	for _, c := range n.Children {
		switch {
		case c.Field == "alternative": // Python's for-else
			m.alternative(c, at)
		case c.Field == "body" || c.Is("block") || strings.HasSuffix(c.Type, "_case"):
			m.visit(c, at.deeper())
		default:
			m.visit(c, at)
		}
	}
}

// sequence charges for each run of one logical operator, read left to right.
// It takes the operator before n and returns the last one in it.
func (m *meter) sequence(n *Node, last string, at level) string {
	if m.of(n) == group && len(n.Children) == 3 {
		return m.sequence(n.Children[1], last, at)
	}
	if m.of(n) != logical || !isLogical(n) {
		m.visit(n, at)
		return last
	}
	last = m.sequence(n.Child("left"), last, at)
	operator := n.Child("operator")
	if operator.Text != last {
		m.add(Step{Line: operator.Line, What: operator.Text, Cost: 1})
	}
	return m.sequence(n.Child("right"), operator.Text, at)
}

func isLogical(n *Node) bool {
	return n.Child("operator").Is("&&", "||", "and", "or") && n.Child("left") != nil && n.Child("right") != nil
}

// isRecursive recognises only calls that need no types to resolve. Java's do,
// because of overloads.
func (m *meter) isRecursive(n *Node) bool {
	name, callee := m.fn.Node.Child("name").Source(), n.Child("function").Source()
	if m.fn.Name == name || m.fn.Name == callee {
		return m.fn.Name == callee
	}
	self, isOwn := strings.CutSuffix(callee, name)
	if receiver := m.fn.Node.Child("receiver").ChildOfType("parameter_declaration").Child("name"); receiver != nil {
		return isOwn && self == receiver.Text+"."
	}
	return isOwn && (self == "self." || self == "this." || self == "Self::")
}

// keyword returns the first keyword of a statement.
func keyword(n *Node) string {
	for _, c := range n.Children {
		if !c.Named && c.Type != ":" && c.Type != "async" {
			return c.Type
		}
	}
	return n.Type
}
