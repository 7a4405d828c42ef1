//===- TimeTrace.cpp - Clang's own trace, in place of the plugin ----------===//
//
// Beside its object, a trace could overwrite one of the build's files. So clang
// is given a folder, where it names the trace after the object. Objects in two
// folders may share a name, so each trace is moved away as soon as it appears.
//
//===----------------------------------------------------------------------===//

#include "Console.h"
#include "Run/Tap.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <poll.h>
#include <thread>
#include <unistd.h>

#if __has_include(<sys/inotify.h>)
#include <sys/inotify.h>
#endif

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

namespace {
/// Moves traces from one folder to another, until collect() is called.
class TraceMover {
public:
  TraceMover(std::string From, std::string To);
  ~TraceMover() { stop(); }

  Error collect(Collector &C);

private:
  void moveNewTraces();
  void stop();

  std::string Incoming, Moved;
  /// The name that each trace had. It is now called by its position here.
  std::vector<std::string> Names;
  /// Becomes readable when a trace appears.
  int Events = -1;
  std::atomic<bool> IsStopped = false;
  std::thread Mover;
};
} // namespace

void TraceMover::moveNewTraces() {
  for (const std::string &Path : listFolder(Incoming))
    if (!sys::fs::rename(Path, Moved + "/" + Twine(Names.size())))
      Names.push_back(sys::path::stem(Path).str());
}

void TraceMover::stop() {
  IsStopped = true;
  if (Mover.joinable())
    Mover.join();
  if (Events >= 0)
    close(std::exchange(Events, -1));
}

TraceMover::TraceMover(std::string From, std::string To)
    : Incoming(std::move(From)), Moved(std::move(To)) {
#if __has_include(<sys/inotify.h>)
  Events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
  inotify_add_watch(Events, Incoming.c_str(), IN_CREATE);
#endif
  Mover = std::thread([this] {
    constexpr int PauseMs = 20;
    for (pollfd File = {Events, POLLIN, 0}; !IsStopped; moveNewTraces())
      if (char Ignored[4096]; poll(&File, 1, PauseMs) > 0)
        std::ignore = ::read(Events, Ignored, sizeof(Ignored));
  });
}

Error TraceMover::collect(Collector &C) {
  stop();
  moveNewTraces();
  for (size_t I = 0; I != Names.size(); ++I) {
    std::string Path = Moved + "/" + std::to_string(I);
    // A trace that names no source file is known by its own name.
    Expected<Profile> P = importer::readProfile(
        readIfPresent(Path).value_or(""), Names[I], C.Warn);
    std::ignore = sys::fs::remove(Path);
    if (!P) {
      C.explain("clang's trace of " + Names[I] +
                " is damaged: " + toString(P.takeError()));
      continue;
    }
    // Otherwise clang only preprocessed, as it does for ccache.
    if (none_of(P->Phases, [](const PhaseTotals &Phase) {
          return Phase.Name == "Frontend" || Phase.Name == "Backend";
        }))
      continue;
    if (P->SourceFile.empty())
      P->SourceFile = Names[I];
    if (Error E = C.add(*P, "trace"))
      return E;
  }
  return Error::success();
}

Error tool::tapTimeTrace(Collector &C) {
  if (!C.Options.TimeTrace)
    return Error::success();
  std::string Incoming, Moved;
  if (Error E = C.makeFolder("new-traces").moveInto(Incoming))
    return E;
  if (Error E = C.makeFolder("traces").moveInto(Moved))
    return E;
  if (StringRef(Incoming).contains(' '))
    return makeError("--time-trace needs a TMPDIR whose path has no space");
  // After -Xarch_host, a clang that does not know the flag ignores it.
  addClangArguments(C, {"-Xarch_host", "-ftime-trace=" + Incoming});
  auto Traces = std::make_shared<TraceMover>(Incoming, Moved);
  C.AtEnd.emplace_back([&C, Traces] { return Traces->collect(C); });
  explainIfUntimed(C,
                   "--time-trace needs clang 16 or later; if the build gives "
                   "-ftime-trace itself, name its folder with --report");
  return Error::success();
}
