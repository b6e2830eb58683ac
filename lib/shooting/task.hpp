#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace dpchaos::detail {

/// A lazy coroutine that returns a value. It starts when it is awaited or its `handle` is resumed.
/// Destroying it also destroys the tasks that it is waiting for.
template <class Value>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    struct BackToCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(Handle ended) noexcept {
        return ended.promise().caller;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    BackToCaller final_suspend() noexcept { return {}; }
    void return_value(Value given) { value = std::move(given); }
    void unhandled_exception() { error = std::current_exception(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
    std::optional<Value> value;
    std::exception_ptr error;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  [[nodiscard]] Handle handle() const { return handle_; }
  /// Call this only once the task has ended. It rethrows what the task threw.
  Value result() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return std::move(*handle_.promise().value);
  }

  [[nodiscard]] bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  Value await_resume() { return result(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace dpchaos::detail
