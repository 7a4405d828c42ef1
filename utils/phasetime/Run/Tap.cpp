//===- Tap.cpp - What all taps share --------------------------------------===//

#include "Run/Tap.h"
#include "Import/Input/CompileLines.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

bool tool::wantsJit(Collector &C, ArrayRef<StringRef> Programs) {
  if (C.Options.Jit)
    return true;
  for (StringRef Program : Programs)
    if (any_of(C.Words, [&](StringRef Word) {
          auto [Name, Major] =
              importer::splitVersion(sys::path::filename(Word));
          // "node01" is more likely a machine.
          if (Name != Program || !Major)
            return Name == Program;
          ErrorOr<std::string> Found = sys::findProgramByName(Word);
          return Found && sys::fs::can_execute(*Found);
        }))
      C.Warn("add --jit to time the JIT of " + Program);
  return false;
}

bool tool::givesFlag(const Collector &C, const std::string &Pattern,
                     const char *Variable) {
  Regex Flag(Pattern + "($|[^-a-zA-Z])");
  auto Has = [&](StringRef Text) { return Flag.match(Text); };
  const char *Own = std::getenv(Variable);
  return (Own && Has(Own)) || any_of(C.Words, Has);
}

void tool::explainIfUntimed(Collector &C, const std::string &Why) {
  C.Reviews.emplace_back([&C, Why](const TimedWork &) {
    if (C.sawUntimedCompile())
      C.explain(Why);
  });
}

std::optional<Profile> tool::readIfAny(const Twine &Path) {
  std::optional<Profile> P;
  consumeError(
      importer::readProfileFile(Path.str(), [](const Twine &) {}).moveInto(P));
  return P;
}
