//===- Interner.cpp - A program with phases to regression-test ------------===//
//
// "interner N" puts N names in a hash table.
//
//===----------------------------------------------------------------------===//

#include "phasetime/PhaseTime.h"

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Table = std::vector<std::vector<std::string>>;

static void insert(Table &Buckets, std::string Name) {
  size_t Index = std::hash<std::string>()(Name) % Buckets.size();
  Buckets[Index].push_back(std::move(Name));
}

static void grow(Table &Buckets) {
  PHASETIME_SCOPE("grow");
  Table Larger(Buckets.size() * 2);
  for (std::vector<std::string> &Bucket : Buckets)
    for (std::string &Name : Bucket)
      insert(Larger, std::move(Name));
  Buckets = std::move(Larger);
}

static std::vector<std::string> generate(size_t Count) {
  PHASETIME_SCOPE("generate");
  std::vector<std::string> Names;
  for (size_t I = 0; I != Count; ++I)
    Names.push_back("name" + std::to_string(I));
  return Names;
}

static size_t intern(const std::vector<std::string> &Names) {
  PHASETIME_SCOPE("intern");
  Table Buckets(8);
  for (size_t I = 0; I != Names.size(); ++I) {
    if (I == Buckets.size())
      grow(Buckets);
    insert(Buckets, Names[I]);
  }
  return Buckets.size();
}

int main(int Argc, char **Argv) {
  phasetime::Recording Recording;
  size_t Count = Argc > 1 ? std::strtoul(Argv[1], nullptr, 10) : 0;
  std::printf("%zu buckets\n", intern(generate(Count)));
}
