//===- Support.cpp - LLVM's flags, statistics and streams -----------------===//

#include "Driver/Integration.h"
#include "Host/Process.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Signals.h"

#include <deque>

using namespace phasetime;
using namespace phasetime::detail;
namespace cl = llvm::cl;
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

/// A raw_fd_ostream spins on a full descriptor, and ends the process over an
/// error, so only its descriptor is used.
struct StreamInternals : llvm::raw_fd_ostream {
  static int descriptorOf(const llvm::raw_fd_ostream &OS) {
    return (OS.*&StreamInternals::get_fd)();
  }
};

struct InfoOutput {
  std::unique_ptr<llvm::raw_ostream> Stream = llvm::CreateInfoOutputFile();
  /// Every version of LLVM returns a raw_fd_ostream; not all declare so.
  int FD = StreamInternals::descriptorOf(
      static_cast<llvm::raw_fd_ostream &>(*Stream));
};

} // namespace

/// Never freed: llvm::cl points to the options for the life of the process.
static std::atomic<CommandLine *> Registered;

void phasetime::registerOptions() {
  static CommandLine *const Instance = new CommandLine;
  Registered = Instance;
}

static void applyParsedFlags(Settings &Target) {
  CommandLine *Line = Registered;
  if (!Line)
    return;
  const OptionTable Flags = commandLineFlags(Target);
  // FlagParser has refused every bad value.
  for (size_t I = 0; I != Flags.Options.size(); ++I)
    if (const auto &Parsed = Line->Options[I]; Parsed.getNumOccurrences())
      std::ignore = Flags.Options[I].Apply(Parsed.getValue());
}

static void trackStatistics() {
  if (!llvm::AreStatisticsEnabled())
    llvm::EnableStatistics(/*DoPrintOnExit=*/false);
}

/// Returns the rows of LLVM's table, "VALUE GROUP - DESCRIPTION". Printing it
/// also sorts the statistics into the same order.
static std::vector<CounterValue> readStatisticsTable() {
  std::string Table;
  llvm::raw_string_ostream OS(Table);
  llvm::PrintStatistics(OS);
  std::vector<CounterValue> Rows;
  for (StringRef Line : llvm::split(OS.str(), '\n')) {
    Line = Line.ltrim();
    if (uint64_t Value; Line.consumeInteger(10, Value))
      continue;
    auto [Group, Description] = Line.split(" - ");
    Rows.push_back({"", Group.trim().str(), Description.str()});
  }
  return Rows;
}

/// LLVM does not unwind, so if memory runs out inside it, its locks stay held
/// and another call would never return.
static decltype(llvm::GetStatistics()) readStatistics() {
  static bool HasThrown = false;
  if (std::exchange(HasThrown, true))
    return {};
  auto Values = llvm::GetStatistics();
  HasThrown = false;
  return Values;
}

static void addStatistics(Profile &P) {
  if (readStatistics().empty())
    return;
  // LLVM gives out the groups and descriptions only without its lock.
  auto Rows =
      isOnlyThread() ? readStatisticsTable() : std::vector<CounterValue>();
  auto Values = readStatistics();
  if (Rows.size() != Values.size())
    Rows.assign(Values.size(), {"", "llvm", ""});

  for (size_t I = 0; I != Rows.size(); ++I) {
    CounterValue &Row = P.Counters.emplace_back(std::move(Rows[I]));
    Row.Name = Values[I].first.str();
    Row.Value = Values[I].second;
  }
}

static std::shared_ptr<int> openInfoOutput() {
  auto Output = std::make_shared<InfoOutput>();
  return {Output, &Output->FD};
}

const LLVMSupport &detail::linkedSupport() {
  static constexpr LLVMSupport Table = {applyParsedFlags, trackStatistics,
                                        addStatistics, openInfoOutput,
                                        llvm::sys::AddSignalHandler};
  return Table;
}
