//===- Main.cpp - Use the recorder as roughly as a VM can -----------------===//

#include "Stress.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace phasetime::stress;

int main(int Argc, char **Argv) {
  cl::opt<unsigned> Threads("threads", cl::init(64),
                            cl::desc("Threads at once"));
  cl::opt<uint64_t> Scopes("scopes", cl::init(1000000000),
                           cl::desc("Scopes to count exactly"));
  cl::opt<unsigned> Rounds("rounds", cl::init(10),
                           cl::desc("Times to check the counts"));
  cl::opt<unsigned> Forks("forks", cl::init(200),
                          cl::desc("Forks beside busy threads"));
  cl::opt<unsigned> Kills("kills", cl::init(100),
                          cl::desc("Processes to kill"));
  cl::opt<unsigned> ShortThreads("short-threads", cl::init(10000),
                                 cl::desc("Threads that run two scopes"));
  cl::opt<uint64_t> Units("units", cl::init(10000000),
                          cl::desc("Units to finish"));
  cl::opt<bool> CheckMemory("check-memory", cl::init(true),
                            cl::desc("Fail if memory grows"));
  cl::ParseCommandLineOptions(Argc, Argv, "stresses the recorder\n");
  check(Threads && Rounds, "-threads and -rounds must be at least 1");

  SmallString<128> Directory;
  check(!sys::fs::createUniqueDirectory("phasetime-stress", Directory),
        "making a temporary directory");
  Plan Size{Threads, Scopes,      Rounds,
            Forks,   Kills,       ShortThreads,
            Units,   CheckMemory, std::string(Directory)};
  runKills(Size);
  runChurn(Size);
  runFootprint(Size);
  check(!sys::fs::remove_directories(Directory), "removing the reports");
  return 0;
}
