//===- CommandLine.cpp - The flags as llvm::cl options --------------------===//

#include "llvm/Support/CommandLine.h"
#include "Driver/Integration.h"
#include "Driver/LLVM/Support.h"
#include "Report/MakeError.h"

#include <deque>

using namespace phasetime;
using namespace phasetime::detail;
namespace cl = llvm::cl;
using llvm::Error;
using llvm::StringRef;

namespace {

/// Rejects a bad value while the command line is parsed, as LLVM's own do.
struct FlagParser : cl::parser<std::string> {
  using parser::parser;

  bool parse(cl::Option &Option, StringRef, StringRef Text,
             std::string &Value) {
    if (BadValue Bad = Flag->Apply(Text))
      return Option.error(Bad.Message);
    Value = Text.str();
    return false;
  }

  StringRef getValueName() const override {
    return Flag->ValueName ? Flag->ValueName : "";
  }

  const detail::Option *Flag = nullptr;
};

struct CommandLine {
  CommandLine() {
    for (const detail::Option &F : Flags.Options)
      Options
          .emplace_back(StringRef(F.Name), cl::desc(F.Help), cl::cat(Category),
                        cl::ZeroOrMore,
                        F.ValueName ? cl::ValueRequired : cl::ValueOptional)
          .getParser()
          .Flag = &F;
  }

  /// Takes the values only so that they are checked.
  Settings Scratch;
  const OptionTable Flags = commandLineFlags(Scratch);
  cl::OptionCategory Category{"Phase timing options"};
  std::deque<cl::opt<std::string, false, FlagParser>> Options;
};

} // namespace

/// Never freed: llvm::cl points to the options for the life of the process.
static std::atomic<CommandLine *> Registered;

void phasetime::registerOptions() {
  static CommandLine *const Instance = new CommandLine;
  Registered = Instance;
}

void detail::applyParsedFlags(Settings &Target) {
  CommandLine *Line = Registered;
  if (!Line)
    return;
  const OptionTable Flags = commandLineFlags(Target);
  // FlagParser has refused every bad value.
  for (size_t I = 0; I != Flags.Options.size(); ++I)
    if (const auto &Parsed = Line->Options[I]; Parsed.getNumOccurrences())
      std::ignore = Flags.Options[I].Apply(Parsed.getValue());
}

static Error errorForEachLine(StringRef Lines) {
  Error All = Error::success();
  for (StringRef Line; !Lines.empty();) {
    std::tie(Line, Lines) = Lines.split('\n');
    All = joinErrors(std::move(All), makeError(Line));
  }
  return All;
}

Error Settings::parse(std::string_view Flags) {
  return errorForEachLine(applyFlags(Flags));
}

Error Settings::parseProcessFlags() {
  return errorForEachLine(applyProcessFlags());
}
