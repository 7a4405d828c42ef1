//===- ShowOptions.h - Choosing and writing a report ------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_SHOWOPTIONS_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_SHOWOPTIONS_H

#include "Subcommand.h"

#include "Import/Import.h"
#include "Report/NamePattern.h"

namespace phasetime::tool {

/// The names or wildcard patterns given to one option.
class Selection {
public:
  explicit Selection(const char *Noun) : Noun(Noun) {}

  void addOption(Invocation &Call, const char *Help);

  bool empty() const { return Patterns.empty(); }

  /// Returns whether \p Name is selected, as all are if there is no pattern.
  /// A phase has a \p Group, and is selected by any of its labels. A subject
  /// may be selected by its \p File.
  bool matches(llvm::StringRef Name, std::optional<llvm::StringRef> Group = {},
               llvm::StringRef File = {});

  /// Lets only the patterns that name no subject of \p Input go by files.
  void preferNamesOf(const Profile &Input);

  /// As matches(), but keeps no record, so any thread may call it.
  bool accepts(llvm::StringRef Name) const;

  /// Fails if a pattern has matched nothing, which is most likely a typo.
  llvm::Error checkAllMatched() const;

private:
  struct Pattern : phasetime::detail::NamePattern {
    using NamePattern::NamePattern;
    bool Matched = false;
  };

  const char *Noun;
  std::vector<Pattern> Patterns;
  detail::KnownNames Seen;
};

/// The options that `show` and `run` share.
class ShowOptions {
public:
  void addOptions(Invocation &Call);

  /// Call this once the options are parsed, to put the filters in Reading. It
  /// fails if the report could not be written where it is to go.
  llvm::Error prepare();

  /// Writes the report on \p P, which the filters have been applied to, and
  /// which a shell could name as \p Inputs.
  llvm::Error write(const Profile &P, llvm::ArrayRef<std::string> Inputs) const;

  std::string Output;
  ReportOptions Report;
  importer::InputOptions Reading;

private:
  bool keepsUnit(const UnitRecord &Unit) const;
  /// Takes out the probes' cost, and applies the filters other than those of
  /// units.
  void applyFilters(Profile &P);

  Selection Phases{"phase"}, Groups{"group"}, Threads{"thread"},
      Subjects{"subject"};
  Selection UnitNames{"name"}, UnitKinds{"kind"};
  Figure FromNs, UntilNs, MinNs;
  bool SubtractsFromInputs = false;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_SHOWOPTIONS_H
