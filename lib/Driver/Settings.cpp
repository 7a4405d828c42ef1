//===- Settings.cpp - Settings from strings and the environment -----------===//

#include "Driver/Flags.h"
#include "Report/MakeError.h"
#include "Report/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::Error;
using llvm::StringRef;

static Error unknownFlag(StringRef Word, const std::vector<Flag> &Flags) {
  std::string Known;
  for (const Flag &F : Flags)
    Known += (Known.empty() ? "-" : ", -") + F.Name;
  return makeError("unknown flag '" + terminalSafe(Word) + "'; the flags are " +
                   Known);
}

/// Applies the flag at the front of \p Words, and drops the words that it took.
static Error applyFirst(Settings &Target, llvm::ArrayRef<const char *> &Words,
                        const std::vector<Flag> &Flags) {
  StringRef Word = Words.front(), Name, Value;
  Words = Words.drop_front();
  std::tie(Name, Value) = Word.split('=');
  bool HasDash = Name.consume_front("--") || Name.consume_front("-");
  auto F = llvm::find_if(Flags, [&](const Flag &F) { return F.Name == Name; });
  if (!HasDash || F == Flags.end())
    return unknownFlag(Word, Flags);

  if (F->ValueName && !Word.contains('=')) {
    if (Words.empty())
      return makeError("-" + Name + " needs a value");
    Value = Words.front();
    Words = Words.drop_front();
  }
  if (Error E = F->Apply(Target, Value))
    return makeError("-" + Name + ": " + toString(std::move(E)));
  return Error::success();
}

Error Settings::parse(std::string_view Text) {
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver(Arena);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine({Text.data(), Text.size()}, Saver, Words);

  std::vector<Flag> Flags = allFlags();
  Error Errors = Error::success();
  for (llvm::ArrayRef<const char *> Rest = Words; !Rest.empty();)
    Errors = joinErrors(std::move(Errors), applyFirst(*this, Rest, Flags));
  return Errors;
}

Error Settings::parseProcessFlags() {
  const char *Text = std::getenv("PHASETIME_OPTIONS");
  Error Errors = handleErrors(
      Text ? parse(Text) : Error::success(), [](const llvm::ErrorInfoBase &E) {
        return makeError("PHASETIME_OPTIONS: " + E.message());
      });
  return joinErrors(std::move(Errors), applyCommandLine(*this));
}
