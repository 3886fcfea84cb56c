#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "members.hpp"
#include "verify/case.hpp"

namespace upsweep::js {

/// The Reader's inverse, for the structs of a verify::Case. What is empty is left out.
class Writer {
public:
  /// `buffers` is an array of the GPUBuffers that the case's placeholders stand for.
  explicit Writer(Value buffers = {}) : buffers_(buffers) {}

  Value write(bool flag) const { return Value::boolean(flag); }
  Value write(const std::string& text) const { return text.empty() ? Value{} : Value{text}; }
  Value write(const Payload& payload) const { return write(payload.bytes); }
  Value write(const View& view) const {
    if (!view) return {};
    return Value::object({{"buffer", buffer_of(view)},
                          {"offset", write(view.offset)},
                          {"size", write(view.size)},
                          {"stride", write(view.stride)}});
  }
  Value write(const Count& count) const {
    return count.gpu ? gpu_count(*count.gpu, write(count.capacity)) : write(count.capacity);
  }
  Value write(const Scalar& scalar) const {
    return scalar.bytes.empty() ? write(scalar.view) : Value{std::span{scalar.bytes}};
  }
  template <class T> Value write(const std::optional<T>& given) const {
    return given ? write(*given) : Value{};
  }
  template <class T> Value write(const std::vector<T>& items) const {
    return Value::array(items, [&](const T& item) { return write(item); });
  }
  template <class T> Value write(const T& given) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<double>(given);
    } else if constexpr (std::is_enum_v<T>) {
      return names_of(given)[static_cast<std::size_t>(given)];
    } else {
      const Members members{*this, Value::object({})};
      visit_members(members, given);
      if constexpr (requires { given.output_count; }) {
        members.object.set("outputCount", gpu_count(given.output_count));
      }
      return members.object;
    }
  }

private:
  struct Members {
    const Writer& writer;
    Value object;

    template <class T> void optional(const char* name, const T& member) const {
      object.set(Value{camel_case(name)}, writer.write(member));
    }
  };

  Value buffer_of(const View& view) const {
    return buffers_[write(verify::buffer_index(view.buffer))];
  }
  Value gpu_count(const View& view, Value capacity = {}) const {
    return Value::object(
        {{"buffer", buffer_of(view)}, {"offset", write(view.offset)}, {"capacity", capacity}});
  }

  Value buffers_;
};

} // namespace upsweep::js
