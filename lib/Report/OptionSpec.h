//===- OptionSpec.h - Options as text, without LLVM -------------*- C++ -*-===//
//
// The -time-phases flags and the phasetime tool share these, so that
// -time-phases-sort=count and --sort=count cannot drift apart.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_OPTIONSPEC_H
#define PHASETIME_LIB_REPORT_OPTIONSPEC_H

#include "phasetime/Report/ReportOptions.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#ifndef PHASETIME_WITHOUT_LLVM
namespace llvm {
class Error;
} // namespace llvm
#endif

namespace phasetime::detail {

/// What is wrong with a value, and what is allowed; empty if nothing is wrong.
struct [[nodiscard]] BadValue {
  std::string Message;

  explicit operator bool() const { return !Message.empty(); }
#ifndef PHASETIME_WITHOUT_LLVM
  /// Defined in Report/Options.h.
  inline operator llvm::Error() const;
#endif
};

BadValue invalidValue(std::string_view Value, std::string_view Allowed);

/// An option that sets part of a \p T.
template <typename T> struct OptionSpec {
  /// Without any prefix: "sort".
  const char *Name;
  /// A placeholder for help texts, or null for a switch, whose value is
  /// optional and read by readSwitch().
  const char *ValueName;
  const char *Help;
  /// Leaves the target alone if the value is bad.
  BadValue (*Apply)(T &Target, std::string_view Value);
};

/// A table that lives as long as the program.
template <typename T> struct OptionSpecs {
  const OptionSpec<T> *First, *Last;

  const OptionSpec<T> *begin() const { return First; }
  const OptionSpec<T> *end() const { return Last; }
};

/// Returns format, sort, unit and the other options of a report.
OptionSpecs<ReportOptions> reportOptionSpecs();

// Each of these leaves its last argument alone if the value is bad.

/// Reads one of \p Choices as its position among them.
BadValue readChoice(std::string_view Value,
                    const std::vector<const char *> &Choices, size_t &Position);

/// Reads one of \p Choices, which name the values of an enumeration in order.
template <typename T>
BadValue readEnum(std::string_view Value,
                  const std::vector<const char *> &Choices, T &Result) {
  size_t Position = size_t(Result);
  BadValue Bad = readChoice(Value, Choices, Position);
  Result = T(Position);
  return Bad;
}

/// Reads "true", "1" or nothing; or "false" or "0".
BadValue readSwitch(std::string_view Value, bool &Result);

/// Reads a whole number from \p Least to \p Most.
BadValue readCount(std::string_view Value, unsigned Least, unsigned Most,
                   unsigned &Result);

/// Reads a number with a unit, such as "1.5ms", as nanoseconds.
BadValue readDuration(std::string_view Value, uint64_t &Ns);

/// Reads "5%" or "5" as 5.0.
BadValue readPercent(std::string_view Value, double &Result);

/// Returns the ending for files of a format, without the dot.
const char *fileExtension(Format Kind);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_OPTIONSPEC_H
