// Copies a grammar with a whole row for each parse state. `table.rs` says why.

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "language.h"

size_t roadsign_table_length(const TSLanguage *language) {
  return (size_t)language->state_count * language->symbol_count;
}

// `table` is zeroed, has that length, and outlives the copy. Returns null if memory has run out.
const TSLanguage *roadsign_with_table(const TSLanguage *language, uint16_t *table) {
  TSLanguage *copy = calloc(1, sizeof(TSLanguage));
  if (!copy) return NULL;
  bool has_all_fields = language->abi_version >= LANGUAGE_VERSION_WITH_RESERVED_WORDS;
  memcpy(copy, language, has_all_fields ? sizeof(TSLanguage) : offsetof(TSLanguage, name));

  size_t width = language->symbol_count;
  memcpy(table, language->parse_table, language->large_state_count * width * sizeof(uint16_t));
  for (uint32_t state = language->large_state_count; state < language->state_count; state++) {
    LookaheadIterator entries = ts_language_lookaheads(language, state);
    while (ts_lookahead_iterator__next(&entries)) {
      table[state * width + entries.symbol] = entries.table_value;
    }
  }
  copy->parse_table = table;
  copy->large_state_count = language->state_count;
  return copy;
}
