package ir

// quantifier turns a call that tests the items of a collection into a [Quantifier],
// if its predicate is a function of one variable and one expression. Any other call
// is returned as it is.
func quantifier(call *Node, name string, collection, predicate *Node) *Node {
	parameters, body := predicate.Kid(0), predicate.Kid(1)
	if name == "" || collection == nil || !predicate.Is(Func) || parameters == nil || body == nil || len(parameters.Kids) != 1 || len(body.Kids) != 1 {
		return call
	}
	variable, result := *parameters.Kid(0), body.Kid(0)
	if variable.Name == "" || !variable.Is(Param) || !result.Is(Return) || result.Kid(0) == nil ||
		result.Kid(0).Has(Block, Assign, Return, Propagate, Effect) || predicate.IsAsync() {
		return call
	}
	if variable.Name = variable.soleName(); variable.Name == "" {
		return call
	}
	variable.Kind, variable.Kids = Name, nil
	call.Kind, call.Name, call.Kids = Quantifier, name, []*Node{&variable, collection, result.Kid(0)}
	return call
}

// soleName returns the variable of a parameter such as x or &x, or "".
func (n *Node) soleName() string {
	var names []string
	n.bindings(func(name string) { names = append(names, name) })
	if len(names) != 1 || n.Name != names[0] && n.Name != "&"+names[0] {
		return ""
	}
	return names[0]
}

// receiverOf returns x, if n is a call x.method() without arguments.
func receiverOf(n *Node, methods ...string) *Node {
	for _, method := range methods {
		if n.Is(Call) && len(n.Kids) == 1 && n.Kid(0).Is(Member) && n.Kid(0).Name == method {
			return n.Kid(0).Kid(0)
		}
	}
	return nil
}

// asQuantifier reads xs.some(f) and its kin. names maps the methods to any or all,
// and through lists those of which one has to come first, as iter does.
func asQuantifier(call *Node, names map[string]string, through ...string) *Node {
	callee := call.Kid(0)
	if !callee.Is(Member) || len(call.Kids) != 2 || call.Optional || callee.Optional {
		return call
	}
	collection := callee.Kid(0)
	if collection.Is(Call) && len(collection.Kids) == 2 && collection.Kid(0).Text == "Arrays.stream" {
		collection = collection.Kid(1)
	} else if len(through) > 0 {
		collection = receiverOf(collection, through...)
	}
	return quantifier(call, names[callee.Name], collection, call.Kid(1))
}
