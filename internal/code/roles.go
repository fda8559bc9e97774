package code

import (
	"strings"
	"sync"
)

// A role is what a kind of node means to the walkers in this package, which
// know no grammar's names.
type role uint8

const (
	plain     role = iota
	function       // has a body of its own, with or without a name
	container      // qualifies the names of the functions in it
	branch         // if, with the fields consequence and alternative
	ternary
	loop
	selection // switch, match, select
	handler   // catch, except
	logical   // a binary operator, which may be && or ||
	jump      // goto, break, continue: it costs only with a label
	call
	group // parentheses
)

// roleTables lists the node types of each role. A new language needs a row
// here, its extensions in [LanguageOf], and its grammar.
var roleTables = sync.OnceValue(func() map[Language]map[string]role {
	script := invert(map[role]string{
		function: "function_declaration generator_function_declaration function_expression function " +
			"generator_function arrow_function method_definition",
		container: "class_declaration abstract_class_declaration class internal_module",
		branch:    "if_statement",
		ternary:   "ternary_expression",
		loop:      "for_statement for_in_statement while_statement do_statement",
		selection: "switch_statement",
		handler:   "catch_clause",
		logical:   "binary_expression",
		jump:      "break_statement continue_statement",
		call:      "call_expression",
		group:     "parenthesized_expression",
	})
	return map[Language]map[string]role{
		JavaScript: script, TypeScript: script, TSX: script,
		Go: invert(map[role]string{
			function:  "function_declaration method_declaration func_literal",
			branch:    "if_statement",
			loop:      "for_statement",
			selection: "expression_switch_statement type_switch_statement select_statement",
			logical:   "binary_expression",
			jump:      "goto_statement break_statement continue_statement",
			call:      "call_expression",
			group:     "parenthesized_expression",
		}),
		Python: invert(map[role]string{
			function:  "function_definition lambda",
			container: "class_definition",
			branch:    "if_statement",
			ternary:   "conditional_expression",
			loop:      "for_statement while_statement",
			selection: "match_statement",
			handler:   "except_clause except_group_clause",
			logical:   "boolean_operator",
			call:      "call",
			group:     "parenthesized_expression",
		}),
		Rust: invert(map[role]string{
			function:  "function_item closure_expression",
			container: "impl_item trait_item mod_item",
			branch:    "if_expression",
			loop:      "for_expression while_expression loop_expression",
			selection: "match_expression",
			logical:   "binary_expression",
			jump:      "break_expression continue_expression",
			call:      "call_expression",
			group:     "parenthesized_expression",
		}),
		Java: invert(map[role]string{
			function:  "method_declaration constructor_declaration compact_constructor_declaration lambda_expression",
			container: "class_declaration interface_declaration enum_declaration record_declaration enum_constant",
			branch:    "if_statement",
			ternary:   "ternary_expression",
			loop:      "for_statement enhanced_for_statement while_statement do_statement",
			selection: "switch_expression",
			handler:   "catch_clause",
			logical:   "binary_expression",
			jump:      "break_statement continue_statement",
			call:      "method_invocation",
			group:     "parenthesized_expression",
		}),
	}
})

type roles map[string]role

func rolesOf(lang Language) roles { return roleTables()[lang] }

func (r roles) of(n *Node) role {
	if n == nil || !n.Named {
		return plain
	}
	return r[n.Type]
}

func invert(types map[role]string) map[string]role {
	table := map[string]role{}
	for r, names := range types {
		for name := range strings.FieldsSeq(names) {
			table[name] = r
		}
	}
	return table
}
