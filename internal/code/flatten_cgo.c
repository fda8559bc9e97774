//go:build cgo

#include "flatten.h"

#include <stdlib.h>

// These mirror tree-sitter's public ABI at the version that go.mod pins.
// TestTreeMatchesTheBinding fails if the two drift apart.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { uint32_t row, column; } TSPoint;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

static flat_node describe(const TSTreeCursor *cursor) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  return (flat_node){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .row = ts_node_start_point(node).row,
      .end_row = ts_node_end_point(node).row,
      .symbol = ts_node_symbol(node),
      .field = ts_tree_cursor_current_field_id(cursor),
      .named = ts_node_is_named(node),
      .broken = ts_node_has_error(node),
  };
}

// copy appends the cursor's node and all below it. It reports false if they
// are more than room, or deeper than depth.
static bool copy(TSTreeCursor *cursor, flat_tree *out, uint32_t room, uint32_t depth) {
  if (out->count == room || depth == 0) return false;
  flat_node *node = &out->nodes[out->count++];
  *node = describe(cursor);
  if (!ts_tree_cursor_goto_first_child(cursor)) return true;
  do {
    node->children++;
    if (!copy(cursor, out, room, depth - 1)) return false;
  } while (ts_tree_cursor_goto_next_sibling(cursor));
  return ts_tree_cursor_goto_parent(cursor);
}

flat_tree sphinx_flatten(const void *language, const char *text, uint32_t length, flat_limits limits) {
  flat_tree out = {0};
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, limits.micros);
  void *tree = ts_parser_parse_string(parser, NULL, text, length);
  ts_parser_delete(parser);
  if (!tree) return out;

  TSNode root = ts_tree_root_node(tree);
  uint32_t room = ts_node_descendant_count(root);
  if (room <= limits.nodes && (out.nodes = malloc(room * sizeof(flat_node)))) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    if (!copy(&cursor, &out, room, limits.depth)) {
      free(out.nodes);
      out = (flat_tree){0};
    }
    ts_tree_cursor_delete(&cursor);
  }
  ts_tree_delete(tree);
  return out;
}
