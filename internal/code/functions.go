package code

import "strings"

// A Function is a function or method that lies in no other. Closures and inner
// functions belong to the one around them.
type Function struct {
	// Name is qualified by the types and modules around it, as in "Store.Save".
	// A function without a name takes that of what it is assigned or passed to.
	// Overloads share one.
	Name          string
	Line, EndLine int
	Node          *Node
	lang          Language
}

// Functions lists the functions of a file that have a body, in source order.
func Functions(lang Language, root *Node) []Function {
	table := rolesOf(lang)
	var found []Function
	var visit func(n *Node, prefix string)
	visit = func(n *Node, prefix string) {
		switch table.of(n) {
		case function:
			if n.Child("body") != nil {
				found = append(found, Function{prefix + functionName(n), n.Line, n.EndLine, n, lang})
			}
			return
		case container:
			if name := containerName(n); name != "" {
				prefix += name + "."
			}
		}
		for _, c := range n.Children {
			visit(c, prefix)
		}
	}
	if root != nil {
		visit(root, "")
	}
	return found
}

func containerName(n *Node) string {
	if name := n.Child("name"); name != nil {
		return name.Text
	}
	return typeName(n.Child("type"))
}

// typeName strips pointers and type arguments.
func typeName(n *Node) string {
	name := ""
	n.Walk(func(c *Node) bool {
		if name == "" && c.Is("type_identifier", "primitive_type") {
			name = c.Text
		}
		return name == ""
	})
	return name
}

func functionName(n *Node) string {
	name := n.Child("name")
	if name == nil {
		return borrowedName(n)
	}
	if receiver := typeName(n.Child("receiver")); receiver != "" {
		return receiver + "." + name.Text
	}
	return name.Text
}

// borrowedName names an anonymous function after the variables and keys that
// lead to it, or else after the call that receives it.
func borrowedName(n *Node) string {
	name, callee := "", ""
	for up := n.Parent; up != nil && !up.Is("class_body", "block", "statement_block"); up = up.Parent {
		for _, field := range []string{"name", "left", "key", "property"} {
			if label := up.Child(field); label != nil && !label.Holds(n) && isLabel(label.Text) {
				name = strings.TrimSuffix(label.Text+"."+name, ".")
				break
			}
		}
		if target := up.Child("function"); callee == "" && target != nil && isLabel(target.Text) {
			callee = target.Text + "(" + firstLabel(up.Child("arguments")) + ")"
		}
	}
	switch {
	case name != "":
		return name
	case callee != "":
		return callee
	}
	return "(anonymous)"
}

func firstLabel(arguments *Node) string {
	if parts := arguments.Parts(); len(parts) > 0 && parts[0].Is("string") && isLabel(parts[0].Text) {
		return parts[0].Text
	}
	return "…"
}

// LastName returns the end of a path such as a.b or a::b.
func LastName(path string) string { return path[strings.LastIndexAny(path, ".:")+1:] }

func isLabel(text string) bool { return len(text) <= 60 && !strings.ContainsAny(text, "\n{(") }
