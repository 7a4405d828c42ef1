//===- ThreadMeter.h - The application's share of a thread ------*- C++ -*-===//
//
//   ThreadMeter Meter;
//   if (Meter.start()) {
//     runApplication();
//     if (Meter.stop())
//       show(Meter.application().CpuNs, Meter.total().CpuNs);
//   }
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_HOST_THREADMETER_H
#define PHASETIME_HOST_THREADMETER_H

#include <cstdint>
#include <memory>
#include <optional>

namespace phasetime {

namespace detail {
class ResourceMeter;
} // namespace detail

/// Divides what a thread uses between the application and the runtime under
/// it: start the meter on entering application code, and stop it on leaving.
/// It measures the thread that made it, and one thread at a time may use it.
class ThreadMeter {
public:
  /// A figure is absent if the machine cannot measure it, or failed to once.
  struct Usage {
    std::optional<uint64_t> CpuNs;
    std::optional<uint64_t> Cycles;
  };

  /// Whether a figure includes the interval in progress.
  enum Interval { WithOpenInterval, WithoutOpenInterval };

  /// Makes a stopped meter.
  ThreadMeter();
  ThreadMeter(ThreadMeter &&) noexcept;
  ThreadMeter &operator=(ThreadMeter &&) noexcept;
  ~ThreadMeter();

  /// Starts an interval. Returns false, and does nothing, if one is open.
  [[nodiscard]] bool start();
  /// Ends the interval. Returns false, and does nothing, if none is open.
  [[nodiscard]] bool stop();

  /// Returns what the thread used within the intervals.
  Usage application(Interval Which = WithOpenInterval) const;
  /// Returns all that the thread has used since the meter was made.
  Usage total(Interval Which = WithOpenInterval) const;

protected:
  /// For tests. Either meter may be null.
  ThreadMeter(std::unique_ptr<detail::ResourceMeter> Cpu,
              std::unique_ptr<detail::ResourceMeter> Cycles);

private:
  Usage read() const;

  std::unique_ptr<detail::ResourceMeter> Cpu, Cycles;
  Usage Origin, Started, Finished;
  bool Running = false;
};

} // namespace phasetime

#endif // PHASETIME_HOST_THREADMETER_H
