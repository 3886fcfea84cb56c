#pragma once

// The examples stop at the first error or wrong result.

#include <cstdio>
#include <cstdlib>
#include <utility>

#include <upsweep/result.hpp>

inline void check(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", otherwise);
  std::exit(1);
}

inline void must(const upsweep::Status& status) {
  check(static_cast<bool>(status), status.error().message.c_str());
}

template <class T> T must(upsweep::Result<T> result) {
  check(static_cast<bool>(result), result.error().message.c_str());
  return std::move(*result);
}
