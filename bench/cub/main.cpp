// Times CUB for bench/compare.py, and speaks the line protocol of `upsweep bench --serve`:
//
//   echo "sort-pairs-u32 1048576 uniform" | cub_baseline

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "baseline.hpp"
#include "input_file.hpp"
#include "inputs.hpp"
#include "request.hpp"

namespace upsweep::bench {

CudaColumn::CudaColumn(Type type, std::size_t count) : type_(type), count_(count) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, std::max<std::size_t>(count, 1) * size_of(type)));
  memory_.reset(memory, cudaFree);
  // A recycled allocation may hold an earlier right answer.
  require(cudaMemset(memory, 0, count * size_of(type)));
}

CudaColumn::CudaColumn(const Column& column) : CudaColumn(column.type(), column.count()) {
  const auto bytes = column.bytes();
  require(cudaMemcpy(memory_.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
}

void CudaColumn::assign(const CudaColumn& source) const {
  require(cudaMemcpyAsync(memory_.get(), source.memory_.get(), count_ * size_of(type_),
                          cudaMemcpyDeviceToDevice));
}

Column CudaColumn::download() const {
  Column column = zeros(type_, count_);
  const auto bytes = column.bytes();
  require(cudaMemcpy(bytes.data(), memory_.get(), bytes.size(), cudaMemcpyDeviceToHost));
  return column;
}

namespace {

using namespace std::chrono_literals;

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  require(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

/// A call that has been checked, with its scratch.
class Timer {
public:
  explicit Timer(CubCall call) : call_(std::move(call)) {
    require(call_.run(nullptr, scratch_bytes_));
    scratch_ = CudaColumn{Type::u8, scratch_bytes_};
    call_.restore();
    run();
    if (const Status right = call_.check(); !right) throw std::runtime_error{right.error().message};
  }

  double median_microseconds() {
    trials_for(20ms, call_.restore, [&] { run(); });
    return net(median(trials_for(8ms, call_.restore, [&] { run(); })));
  }

private:
  struct Span {
    Event begin = make_event();
    Event end = make_event();
  };

  void run() { require(call_.run(scratch_.as<void>(), scratch_bytes_)); }

  static double median(std::vector<float> milliseconds) {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2] * 1000.0;
  }

  /// Takes off what a pair of events costs by itself, as upsweep::host::benchmark does for a pass.
  double net(double span) {
    const auto kernels = [&](int count) {
      return median(trials_for(
          0ms, [] {},
          [count] {
            for (int i = 0; i < count; ++i) idle();
          }));
    };
    const double one = kernels(1);
    const double kernel = (kernels(9) - one) / 8;
    if (kernel <= 0 || kernel >= one) return span;
    return std::max(span - (one - kernel), std::min(span, kernel));
  }

  /// Milliseconds for each trial. A batch waits behind a stall until it is enqueued, so that, as
  /// in one command buffer, the host's launch costs are not timed.
  std::vector<float> trials_for(std::chrono::milliseconds duration, const auto& restore,
                                const auto& work) {
    std::vector<float> times;
    const auto deadline = std::chrono::steady_clock::now() + duration;
    while (times.empty() || std::chrono::steady_clock::now() < deadline) {
      stall(1000);
      for (const Span& span : batch_) {
        restore();
        require(cudaEventRecord(span.begin.get()));
        work();
        require(cudaEventRecord(span.end.get()));
      }
      require(cudaDeviceSynchronize());
      for (const Span& span : batch_) {
        require(cudaEventElapsedTime(&times.emplace_back(), span.begin.get(), span.end.get()));
      }
    }
    return times;
  }

  CubCall call_;
  std::size_t scratch_bytes_ = 0;
  CudaColumn scratch_{Type::u8, 0};
  std::array<Span, 12> batch_;
};

CubCall prepare(const std::string& line) {
  const Result<Request> request = parse_request(line);
  if (!request) throw std::runtime_error{request.error().message};
  const auto found = std::ranges::find(cub_cases(), request->name, &CubCase::name);
  if (found == cub_cases().end()) throw std::runtime_error{"no case is named " + request->name};
  const Distribution distribution = request->distribution.value_or(Distribution::uniform);
  const Result<Column> input = request->file.empty()
                                   ? generate(found->type, request->count, distribution)
                                   : load_input(*request, found->type);
  if (!input) throw std::runtime_error{input.error().message};
  return found->prepare(*input);
}

void answer(const nlohmann::json& reply) { std::cout << reply << '\n' << std::flush; }

void serve() {
  cudaDeviceProp device{};
  require(cudaGetDeviceProperties(&device, 0));
  require(cudaSetDevice(0));
  std::vector<std::string_view> names;
  for (const CubCase& entry : cub_cases()) names.push_back(entry.name);
  answer({{"device", std::string{device.name}}, {"cases", names}});

  std::optional<Timer> timer;
  std::string prepared;
  for (std::string line; std::getline(std::cin, line);) {
    try {
      if (!timer || line != prepared) {
        timer.reset();
        timer.emplace(prepare(line));
        prepared = line;
      }
      answer({{"resident_us", timer->median_microseconds()}});
    } catch (const std::exception& error) {
      answer({{"error", error.what()}});
    }
  }
}

} // namespace
} // namespace upsweep::bench

int main() {
  try {
    upsweep::bench::serve();
  } catch (const std::exception& error) {
    std::cerr << "cub_baseline: " << error.what() << '\n';
    return 1;
  }
}
