//===- OptionParser.h - The options of one subcommand -----------*- C++ -*-===//
//
// llvm::cl is not used: its options are global, are built by static
// constructors, and end the process with the code that means a failed check.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_OPTIONPARSER_H
#define PHASETIME_UTILS_PHASETIME_OPTIONPARSER_H

#include "Report/Options.h"

#include <functional>
#include <string>
#include <vector>

namespace phasetime::tool {

using detail::didYouMean;
using detail::nearestName;

/// Parses options anywhere among the operands. All that follows `--` is
/// operands. Every target must outlive the parser.
class OptionParser {
public:
  using Handler = std::function<llvm::Error(llvm::StringRef Value)>;

  /// Adds an option that calls \p Apply each time it is given. A null
  /// \p ValueName makes it a switch, whose value is optional.
  void add(const char *Name, const char *ValueName, const char *Help,
           Handler Apply);

  /// Adds an option whose value \p Parse turns into an Expected, such as
  /// detail::parseDuration or detail::parsePercent.
  template <typename T, typename ParseFn>
  void add(const char *Name, const char *ValueName, const char *Help, T &Target,
           ParseFn Parse) {
    add(Name, ValueName, Help,
        [&Target, Parse](llvm::StringRef Value) -> llvm::Error {
          auto Parsed = Parse(Value);
          if (!Parsed)
            return Parsed.takeError();
          Target = T(std::move(*Parsed));
          return llvm::Error::success();
        });
  }

  void addSwitch(const char *Name, const char *Help, bool &Target);
  void addString(const char *Name, const char *ValueName, const char *Help,
                 std::string &Target);
  void addUnsigned(const char *Name, const char *ValueName, const char *Help,
                   unsigned &Target);
  /// Adds an option that may be given many times.
  void addList(const char *Name, const char *ValueName, const char *Help,
               std::vector<std::string> &Target);

  /// Adds `-o FILE`, for writeOutput().
  void addOutput(std::string &Path);
  /// Adds --format, --sort and the rest.
  void addReportOptions(ReportOptions &Target);

  /// Applies the options in \p Args and returns the operands, or else the first
  /// error. The options that follow a bad one are still applied.
  llvm::Expected<std::vector<std::string>>
  parse(llvm::ArrayRef<const char *> Args) const;

  const detail::OptionTable &table() const { return Table; }

private:
  detail::OptionTable Table{detail::OptionTable::Style::GNU};
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_OPTIONPARSER_H
