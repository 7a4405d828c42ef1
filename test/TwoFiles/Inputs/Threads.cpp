//===- Threads.cpp - A host in C++ whose threads come and go --------------===//

#include "phasetime.hpp"

#include <thread>

int main(int Argc, char **Argv) {
  phasetime::Recording Timing(Argc, Argv);
  static constexpr phasetime::Phase Work("work");
  static constexpr phasetime::Counter Jobs("jobs", "pool", "Jobs done");
  PHASETIME_SCOPE("dispatch");
  phasetime::Handoff From = phasetime::Handoff::capture();
  for (int I = 0; I != 4; ++I) {
    std::thread([&] {
      phasetime::Scope Working(Work, From);
      Jobs.add();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }).join();
  }
}
