//===- Window.h - Resetting and suspending a recording ----------*- C++ -*-===//
//
// The threads that record take no part in a reset. A total only ever rises, and
// a reset changes what is subtracted from it. What cannot be subtracted, such
// as a list, is stamped with its window, and its writer replaces it when it is
// old.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_WINDOW_H
#define PHASETIME_LIB_RECORD_WINDOW_H

#include "Record/ThreadSlot.h"

#include <algorithm>
#include <memory>

namespace phasetime::detail {

/// How often the recording has been reset, and whether it is suspended.
struct Window {
  uint32_t Generation = 0;
  uint32_t Suspended = 0;
};

/// A reset, a suspension or a resumption.
struct WindowChange {
  bool isReset() const { return From.Generation != To.Generation; }

  Window From, To;
};

/// Turns a rising reading into what a profile shows of it. Only the holder of
/// the session's lock may use it.
class Baseline {
public:
  uint64_t shown(uint64_t Reading, Window In) const {
    return In.Suspended ? Value : std::max<int64_t>(Reading - Value, 0);
  }

  /// \p Extra belongs to the old window, but will never be part of a reading.
  void change(uint64_t Reading, WindowChange C, uint64_t Extra = 0) {
    uint64_t Shown = C.isReset() ? 0 : shown(Reading + Extra, C.From);
    Value = C.To.Suspended ? Shown : Reading - Shown;
  }

private:
  /// What to subtract or, while recording is suspended, what to show.
  uint64_t Value = 0;
};

/// A total that one thread adds to.
struct Sum {
  void add(uint64_t Amount) { Total.add(Amount); }
  uint64_t shown(Window In) const { return Base.shown(Total.get(), In); }
  void change(WindowChange C, uint64_t Extra = 0) {
    Base.change(Total.get(), C, Extra);
  }

  SingleWriter<uint64_t> Total;
  Baseline Base;
};

/// A sum of intervals that another thread can read in one load, the interval in
/// progress included. Starting subtracts the time and stopping adds it; the low
/// bit tells a reader that it has to add the present.
class Tally {
public:
  bool isRunning() const { return Word.get() & 1; }

  /// Does nothing if the tally is already in that state.
  void setRunning(bool Run, uint64_t Now) {
    if (Run != isRunning())
      Word.add(Run ? 0 - stamp(Now) : stamp(Now));
  }

  /// \p Now returns a time no earlier than any that the tally has been given.
  template <typename Fn> uint64_t read(Fn Now) const {
    uint64_t Value = Word.acquire();
    return (Value & 1 ? Value + stamp(Now()) : Value) / 2;
  }

  Baseline Base;

private:
  static uint64_t stamp(uint64_t Now) { return Now * 2 + 1; }

  SingleWriter<uint64_t> Word;
};

/// A value that starts afresh after each reset. Only the holder of the
/// session's lock may read it, so the window cannot change under a reader.
template <typename T> class SinceReset {
public:
  /// Returns null while the recording is suspended, or if memory ran out.
  template <typename... Args>
  T *forWriter(Window In, const Args &...Arguments) {
    if (In.Suspended)
      return nullptr;
    if (PHASETIME_LIKELY(Generation.get() == In.Generation))
      return Value.get();
    if (!allocating([&] { Value = std::make_unique<T>(Arguments...); }))
      return nullptr;
    Generation.publish(In.Generation);
    return Value.get();
  }

  /// Returns null if nothing has been written since the last reset.
  const T *forReader(Window In) const {
    return Generation.acquire() == In.Generation ? Value.get() : nullptr;
  }

private:
  std::unique_ptr<T> Value;
  SingleWriter<uint32_t> Generation{~uint32_t(0)};
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_WINDOW_H
