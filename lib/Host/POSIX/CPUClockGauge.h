//===- CPUClockGauge.h - A gauge on a thread's CPU clock --------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_POSIX_CPUCLOCKGAUGE_H
#define PHASETIME_LIB_HOST_POSIX_CPUCLOCKGAUGE_H

#include "Host/POSIX/ClockTime.h"
#include "Host/ThreadGauge.h"

namespace phasetime::detail {

class CPUClockGauge final : public ThreadGauge {
public:
  explicit CPUClockGauge(clockid_t Id) : Id(Id) {}

  std::optional<uint64_t> read() const override {
    ErrnoKeeper Keeper;
    return readClockNs(Id);
  }

private:
  clockid_t Id;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_POSIX_CPUCLOCKGAUGE_H
