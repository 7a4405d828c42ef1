//===- OptionTable.h - Options as text, without LLVM ------------*- C++ -*-===//
//
// An option is one entry of an OptionTable. Parsing, llvm::cl's options, the
// help texts, the manual page and the shells' completions all follow from that.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_OPTIONTABLE_H
#define PHASETIME_LIB_REPORT_OPTIONTABLE_H

#include "phasetime/Report/ReportOptions.h"

#include <climits>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phasetime::detail {

/// What is wrong with a value, and what is allowed; empty if nothing is wrong.
struct [[nodiscard]] BadValue {
  std::string Message;

  explicit operator bool() const { return !Message.empty(); }
};

BadValue invalidValue(std::string_view Value, std::string_view Allowed);

// Each of these leaves its last argument alone if the value is bad.

/// Precedes the list of choices in readChoice()'s message.
inline constexpr std::string_view OneOf = "one of: ";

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

/// Returns the items of a list with commas, without blanks or empty ones.
std::vector<std::string_view> itemsOf(std::string_view List);

/// Reads "true", "1" or nothing; or "false" or "0".
BadValue readSwitch(std::string_view Value, bool &Result);

/// Reads a whole number from \p Least to \p Most.
BadValue readCount(std::string_view Value, unsigned Least, unsigned Most,
                   unsigned &Result);

/// Reads a number with a unit, such as "1.5ms", as nanoseconds.
BadValue readDuration(std::string_view Value, uint64_t &Ns);

/// Reads "5%" or "5" as 5.0.
BadValue readPercent(std::string_view Value, double &Result);
/// Does the same for one of at most 100.
BadValue readShare(std::string_view Value, double &Result);

/// A unit's symbol, and how much it stands for.
using UnitScale = std::pair<std::string_view, double>;

/// Returns a number that has one of \p Units after it, times that unit.
std::optional<double> readQuantity(std::string_view Value,
                                   std::initializer_list<UnitScale> Units);

/// Reads the name of a format that this build can write.
BadValue readFormat(std::string_view Value, Format &Kind);

struct Option {
  /// Without dashes.
  std::string Name;
  /// A placeholder for help texts, or null for a switch, whose value is
  /// optional and read by readSwitch().
  const char *ValueName;
  const char *Help;
  /// For a flag of the library, it leaves its target alone if the value is bad.
  std::function<BadValue(std::string_view Value)> Apply;
};

/// Reads `-name=value`, `-name value` and `-switch`, with one dash or two.
/// Every target must outlive the table.
struct OptionTable {
  /// How messages and help write an option.
  enum class Style {
    /// -name=<value>
    LLVM,
    /// --name=VALUE, or -n VALUE
    GNU
  };

  explicit OptionTable(Style Written) : Written(Written) {}

  /// Adds an option that calls \p Apply each time it is given.
  void add(const char *Name, const char *ValueName, const char *Help,
           std::function<BadValue(std::string_view)> Apply);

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
           unsigned &Target, unsigned Least = 0, unsigned Most = UINT_MAX);
  void add(const char *Name, const char *ValueName, const char *Help,
           std::string &Target);
  void add(const char *Name, const char *ValueName, const char *Help,
           std::vector<std::string> &Target) {
    add(Name, ValueName, Help, [&Target](std::string_view Value) {
      Target.emplace_back(Value);
      return BadValue();
    });
  }

  /// Returns the name in "-name=value" or "--name"; empty if there is no dash.
  static std::string_view nameIn(std::string_view Word);
  /// Returns the option that \p Word names, or null.
  const Option *find(std::string_view Word) const;

  /// Applies \p Named with the value in \p Words[0], or else with the next of
  /// the \p Count words. Returns how many it used, and names the option in \p
  /// Bad.
  size_t apply(const Option &Named, const char *const *Words, size_t Count,
               BadValue &Bad) const;

  std::string withDashes(std::string_view Name) const;
  /// Returns the option with a placeholder for its value.
  std::string usageOf(const Option &O) const;
  /// Lists the options in 80 columns.
  std::string help() const;

  Style Written;
  /// What add() puts before each name.
  std::string Prefix;
  std::vector<Option> Options;
};

/// Adds format, sort, unit and the other options of a report, so that
/// -time-phases-sort=count and --sort=count cannot drift apart.
void addReportOptions(OptionTable &Table, ReportOptions &O);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_OPTIONTABLE_H
