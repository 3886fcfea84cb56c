// What the C and C++ libraries would otherwise ask of emscripten's JavaScript.

#include <cstddef>
#include <string> // Declares __libcpp_verbose_abort.

#include <emscripten/heap.h>

namespace {
constexpr std::size_t page_bytes = 65536;
}

extern "C" {

int emscripten_resize_heap(std::size_t bytes) {
  const std::size_t pages = bytes / page_bytes + 1 - __builtin_wasm_memory_size(0);
  return __builtin_wasm_memory_grow(0, pages) != ~std::size_t{0};
}

// A trap reaches JavaScript as a RuntimeError. Printing a message would link all of stdio.
void abort() { __builtin_trap(); }
void abort_message(const char*, ...) { __builtin_trap(); }
void __abort_message(const char*, ...) { __builtin_trap(); }
void __assert_fail(const char*, const char*, int, const char*) { __builtin_trap(); }
}

void std::__libcpp_verbose_abort(const char*, ...) { __builtin_trap(); }
