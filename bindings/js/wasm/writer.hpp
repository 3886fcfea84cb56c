#pragma once

#include <vector>

#include "value.hpp"
#include "verify/case.hpp"

namespace upsweep::js {

/// The Reader's inverse, for structs whose buffers are placeholders. What is empty is left out.
class Writer {
public:
  /// `buffers` is an array of the GPUBuffers that the placeholders stand for.
  explicit Writer(Value buffers = {}) : buffers_(buffers) {}

  Value write(table::Ref given) const;
  Value write(const std::vector<table::Member>& members) const;
  template <class T> Value write(const T& given) const { return write(table::Ref::to(given)); }
  /// `{ primitive, descriptor, args }`.
  Value write(const verify::AnyUse& any) const;

private:
  Value write_view(const View& view, std::initializer_list<Value::Member> more) const;

  Value buffers_;
};

} // namespace upsweep::js
