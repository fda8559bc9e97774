// Parses a text and lays its tree out in one array, so that Go crosses into C
// once a file instead of ten times a node.
#include <stdbool.h>
#include <stdint.h>

// A flat_node is one node. Nodes come parent first, in source order.
typedef struct {
  uint32_t start, end, row, end_row, children;
  uint16_t symbol, field;
  bool named, broken;
} flat_node;

// A flat_tree has no nodes if a limit was hit. The caller frees them.
typedef struct {
  flat_node *nodes;
  uint32_t count;
} flat_tree;

typedef struct {
  uint32_t nodes, depth;
  uint64_t micros;
} flat_limits;

flat_tree sphinx_flatten(const void *language, const char *text, uint32_t length, flat_limits limits);

// The rest is defined by github.com/smacker/go-tree-sitter and its grammars,
// whose headers cgo cannot include from another module.
const void *tree_sitter_go(void);
const void *tree_sitter_java(void);
const void *tree_sitter_javascript(void);
const void *tree_sitter_python(void);
const void *tree_sitter_rust(void);
const void *tree_sitter_tsx(void);
const void *tree_sitter_typescript(void);

uint32_t ts_language_symbol_count(const void *language);
uint32_t ts_language_field_count(const void *language);
const char *ts_language_symbol_name(const void *language, uint16_t symbol);
const char *ts_language_field_name_for_id(const void *language, uint16_t field);
