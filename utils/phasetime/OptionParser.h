//===- OptionParser.h - The options of one subcommand -----------*- C++ -*-===//
//
// llvm::cl is not used: its options are global, are built by static
// constructors, and end the process with the code that means a failed check.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_OPTIONPARSER_H
#define PHASETIME_UTILS_PHASETIME_OPTIONPARSER_H

#include "Report/NamePattern.h"
#include "Report/OptionTable.h"
#include "llvm/ADT/ArrayRef.h"
#include <functional>
#include <string>
#include <vector>

namespace phasetime::tool {

using detail::BadValue;

/// Parses options anywhere among the operands. All that follows `--` is
/// operands. Every target must outlive the parser.
struct OptionParser : detail::OptionTable {
  OptionParser() : OptionTable(Style::GNU) {}

  /// Adds an option that calls \p Apply each time it is given. A null
  /// \p ValueName makes it a switch, whose value is optional.
  void add(const char *Name, const char *ValueName, const char *Help,
           std::function<BadValue(std::string_view)> Apply) {
    Options.push_back({Name, ValueName, Help, std::move(Apply)});
  }

  /// Adds an option whose value a function such as readDuration() reads.
  template <typename T, typename Value>
  void add(const char *Name, const char *ValueName, const char *Help, T &Target,
           BadValue (*Read)(std::string_view, Value &)) {
    add(Name, ValueName, Help, [&Target, Read](std::string_view Text) {
      Value Result{};
      BadValue Bad = Read(Text, Result);
      if (!Bad)
        Target = std::move(Result);
      return Bad;
    });
  }

  /// Each adds an option whose target's type says how to read its value. That
  /// of a list may be given many times.
  void add(const char *Name, const char *Help, bool &Target);
  void add(const char *Name, const char *ValueName, const char *Help,
           unsigned &Target);
  void add(const char *Name, const char *ValueName, const char *Help,
           std::string &Target);
  void add(const char *Name, const char *ValueName, const char *Help,
           std::vector<std::string> &Target);

  /// Adds `-o FILE`, for writeOutput().
  template <typename T> void addOutput(T &Target) {
    add("o", "FILE", "Write to FILE, not to standard output", Target);
  }

  /// Applies the options in \p Args and returns the operands, or else the first
  /// error. The options that follow a bad one are still applied.
  llvm::Expected<std::vector<std::string>>
  parse(llvm::ArrayRef<const char *> Args) const;
};

BadValue readWholeNumber(std::string_view Value, unsigned &Result);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_OPTIONPARSER_H
