// Native work beside Python's threads, signals, fork() and exit.

#include <atomic>
#include <chrono>
#include <exception>
#include <set>
#include <thread>

#include "binding.hpp"
#include "host/gpu.hpp"

namespace upsweep::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How long a signal may wait for its Python handler.
constexpr auto signal_interval = 50ms;

unsigned long main_thread = 0;
std::atomic<bool> exiting = false;
std::atomic<int> working_threads = 0;
std::set<const host::Device*> open_devices; ///< Guarded by the GIL.

/// A call that has let go of the GIL.
struct Released {
  PyThreadState* state = nullptr;
  Clock::time_point next_check = Clock::now() + signal_interval;
  bool interrupted = false; ///< A signal handler has raised.
};
thread_local Released* released = nullptr;

/// Whether to give up a wait. Only the main thread runs signal handlers.
bool should_stop() {
  if (released == nullptr) return false;
  if (exiting || released->interrupted) return true;
  if (Clock::now() < released->next_check || PyThread_get_thread_ident() != main_thread)
    return false;
  PyEval_RestoreThread(released->state);
  released->interrupted = PyErr_CheckSignals() != 0;
  released->state = PyEval_SaveThread();
  released->next_check = Clock::now() + signal_interval;
  return released->interrupted;
}

/// Once the interpreter is finalizing, older Pythons end a daemon thread that asks for the GIL by
/// unwinding its stack, which would release Python objects. It sleeps here instead.
void take_gil(PyThreadState* state) {
  struct Sleeper {
    bool asleep = true;
    ~Sleeper() {
      while (asleep) std::this_thread::sleep_for(1h); // NOLINT(bugprone-infinite-loop)
    }
  } sleeper;
  if (exiting) return;
  PyEval_RestoreThread(state);
  sleeper.asleep = false;
}

/// A driver's static objects are about to be destroyed, so no thread may be inside it: neither a
/// daemon thread nor one of its own that compiles queued work.
void wait_for_drivers() {
  if (!host::check_process()) return;
  exiting = true;
  while (working_threads != 0) std::this_thread::sleep_for(1ms);
  for (const host::Device* device : open_devices) static_cast<void>(device->wait());
}

/// A forked child must not free its parent's GPU objects, so it leaks a reference to each.
template <class T> void leak_if_forked(const T& handle) {
  if (!host::check_process()) new T{handle}; // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
}

} // namespace

void prepare_threads() {
  main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  Py_AtExit(wait_for_drivers);
}

void without_gil(const std::function<Status()>& work) {
  if (const Status own = host::check_process(); !own) raise(own.error());
  Released mine{PyEval_SaveThread()};
  Released* const outer = std::exchange(released, &mine);
  Status done;
  std::exception_ptr thrown;
  ++working_threads;
  try {
    if (!exiting) done = work();
  } catch (...) {
    thrown = std::current_exception();
  }
  --working_threads;
  released = outer;
  take_gil(mine.state);
  if (mine.interrupted) throw nb::python_error{};
  if (thrown) std::rethrow_exception(thrown);
  if (!done) raise(done.error());
}

SharedDevice::SharedDevice(host::Device device) : device_(std::move(device)) {
  device_.set_interrupt(should_stop);
  open_devices.insert(&device_);
}

SharedDevice::~SharedDevice() {
  open_devices.erase(&device_);
  leak_if_forked(device_);
}

Storage::~Storage() { leak_if_forked(buffer); }

void SharedDevice::run(const std::function<Status(const host::Device&)>& work) {
  without_gil([&] {
    std::unique_lock lock{mutex_, std::try_to_lock};
    while (!lock && !should_stop()) static_cast<void>(lock.try_lock_for(signal_interval));
    return lock ? work(device_) : Status{};
  });
}

} // namespace upsweep::python
