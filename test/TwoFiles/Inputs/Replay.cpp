//===- Replay.cpp - phasetime-replay on the two-file build ----------------===//
//
// Usage: phasetime-test-replay [FLAGS] < SCRIPT
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

#include <iostream>

int main(int Argc, char **Argv) {
  phasetime::Settings Chosen;
  std::string Problems = Chosen.takeFlags(Argc, Argv);
  phasetime::replay::Interpreter Machine(std::move(Chosen));
  for (std::string Line; Problems.empty() && std::getline(std::cin, Line);)
    Problems = toString(Machine.run(Line));
  std::cerr << Problems;
  return Problems.empty() ? 0 : 2;
}
