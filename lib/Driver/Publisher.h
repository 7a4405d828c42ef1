//===- Publisher.h - Making and delivering reports --------------*- C++ -*-===//
//-*-===//

#ifndef PHASETIME_LIB_DRIVER_PUBLISHER_H
#define PHASETIME_LIB_DRIVER_PUBLISHER_H

#include "Driver/Destination.h"
#include "Record/Session.h"
#include "phasetime/Driver/Settings.h"

namespace phasetime::detail {

/// Takes a session's profiles and delivers them, one at a time.
class Publisher {
public:
  Publisher(const Settings &Chosen, bool IsForkedChild);

  /// Why a report is made.
  enum class Occasion { Interval, Request, Finish };

  void publish(Session &From, Occasion Why);

  /// The settings, with the output made absolute.
  const Settings &settings() const { return Chosen; }

private:
  void describeProcess(Profile &P, Occasion Why) const;
  void keepCountersRising(Profile &P, uint32_t Generation);
  void write(const Profile &P, Occasion Why);

  Settings Chosen;
  const Destination Output;
  const uint64_t StartUnixNs;
  const bool IsForkedChild;

  /// Guards the rest, and keeps reports in order.
  std::mutex Lock;
  bool Finished = false;
  bool LastWriteFailed = false;
  /// The phases last published as metrics, and the generation they were from.
  Profile Published;
  uint32_t PublishedGeneration = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_PUBLISHER_H
