//===- Import.cpp - How fast traces are read ------------------------------===//

#include "Import/Import.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <benchmark/benchmark.h>
#include <chrono>
#include <cmath>
#include <fstream>
#include <simdjson.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace llvm;
using namespace phasetime;

static constexpr size_t Megabyte = 1000000;

static void ignoreWarning(const Twine &) {}

/// Returns a trace like clang's: each function has its own name, and runs
/// passes that run analyses.
static std::string makeTrace(size_t Size) {
  std::string Text = R"({"traceEvents":[)";
  raw_string_ostream OS(Text);
  uint64_t Now = 1;
  auto End = [&](uint64_t Start, const Twine &Name, const Twine &Detail) {
    OS << R"({"pid":6579,"tid":6579,"ts":)" << Start << R"(,"ph":"X","dur":)"
       << (Now += 37) - Start << R"(,"name":")" << Name
       << R"(","args":{"detail":")" << Detail << R"("}},)";
  };
  for (unsigned Function = 0; OS.str().size() < Size; ++Function) {
    std::string Symbol = "_ZN4llvm1fILi" + std::to_string(Function) + "EEEvv";
    uint64_t Start = Now++;
    for (unsigned I = Function; I != Function + 12; ++I) {
      uint64_t PassStart = Now++;
      if (I % 3 == 0)
        End(Now, "Tree" + Twine(I % 17) + "Analysis", Symbol);
      End(PassStart, "Combine" + Twine(I * 7 % 200) + "Pass", Symbol);
    }
    End(Start, "PassManager<Function>", Symbol);
  }
  End(0, "ExecuteCompiler", "main.cpp");
  OS.str().pop_back();
  return Text + "]}";
}

template <typename Fn> static double secondsOf(Fn Work) {
  auto Start = std::chrono::steady_clock::now();
  Work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

static void readTrace(StringRef Text) {
  benchmark::DoNotOptimize(
      cantFail(importer::readProfile(Text, "trace", ignoreWarning)));
}

/// The least that any reader must do: get each event's name and duration.
static void barePass(const simdjson::padded_string &Text) {
  simdjson::ondemand::parser Parser;
  simdjson::ondemand::document Document = Parser.iterate(Text);
  uint64_t Sum = 0;
  for (auto Event : Document["traceEvents"]) {
    Sum += uint64_t(Event["dur"]);
    Sum += std::string_view(Event["name"]).size();
  }
  benchmark::DoNotOptimize(Sum);
}

/// Runs \p A and \p B in turn, and returns the least time of each.
template <typename FnA, typename FnB>
static std::pair<double, double> leastSeconds(benchmark::State &State, FnA A,
                                              FnB B) {
  std::pair<double, double> Least(HUGE_VAL, HUGE_VAL);
  for ([[maybe_unused]] auto Iteration : State) {
    Least.first = std::min(Least.first, secondsOf(A));
    Least.second = std::min(Least.second, secondsOf(B));
  }
  return Least;
}

static void importSpeed(benchmark::State &State) {
  simdjson::padded_string Text(makeTrace(50 * Megabyte));
  auto [Ours, Bare] = leastSeconds(
      State, [&] { readTrace({Text.data(), Text.size()}); },
      [&] { barePass(Text); });
  State.counters["MB_per_s"] = double(Text.size()) / Megabyte / Ours;
  State.counters["simdjson_MB_per_s"] = double(Text.size()) / Megabyte / Bare;
  State.counters["x_simdjson"] = Bare / Ours;
}
BENCHMARK(importSpeed)->Iterations(5)->Unit(benchmark::kMillisecond);

static void importTenTimesTheInput(benchmark::State &State) {
  std::string Small = makeTrace(10 * Megabyte);
  std::string Large = makeTrace(100 * Megabyte);
  auto [Short, Long] =
      leastSeconds(State, [&] { readTrace(Small); }, [&] { readTrace(Large); });
  State.counters["x_time"] = Long / Short;
}
BENCHMARK(importTenTimesTheInput)->Iterations(5)->Unit(benchmark::kMillisecond);

/// Returns a size in bytes from Linux's account of this process, or 0.
static double statusBytes(StringRef Key) {
  auto Status = MemoryBuffer::getFileAsStream("/proc/self/status");
  StringRef Rest = Status ? (*Status)->getBuffer().split(Key).second : "";
  uint64_t Kibibytes = 0;
  Rest.ltrim()
      .take_until([](char C) { return C == ' '; })
      .getAsInteger(10, Kibibytes);
  return double(Kibibytes) * 1024;
}

/// Returns how far resident memory rises, mapped files included, while
/// \p NumFiles copies of \p Text are read from a directory; or 0 if unknown.
static double peakBytes(StringRef Text, unsigned NumFiles) {
  SmallString<128> Directory;
  cantFail(errorCodeToError(
      sys::fs::createUniqueDirectory("phasetime-bench", Directory)));
  for (unsigned I = 0; I != NumFiles; ++I)
    std::ofstream((Directory + "/" + Twine(I)).str()) << std::string_view(Text);

#ifdef __GLIBC__
  malloc_trim(0);
#endif
  bool PeakIsReset =
      !(std::ofstream("/proc/self/clear_refs") << 5 << std::flush).fail();
  double Before = statusBytes("VmRSS:");
  cantFail(importer::mergeInputs(Directory.str().str(), ignoreWarning));
  double Peak = statusBytes("VmHWM:");
  cantFail(errorCodeToError(sys::fs::remove_directories(Directory)));
  return PeakIsReset ? Peak - Before : 0;
}

static void importMemory(benchmark::State &State) {
  std::string Large = makeTrace(50 * Megabyte),
              Small = makeTrace(Megabyte / 10);
  for ([[maybe_unused]] auto Iteration : State) {
    double Peak = peakBytes(Large, 1);
    if (!Peak)
      return State.SkipWithError("this system does not tell peak memory");
    State.counters["x_file_size"] = Peak / double(Large.size());
    State.counters["MB_100_files"] = peakBytes(Small, 100) / Megabyte;
    State.counters["MB_1000_files"] = peakBytes(Small, 1000) / Megabyte;
  }
}
BENCHMARK(importMemory)->Iterations(1)->Unit(benchmark::kMillisecond);
