//===- Options.cpp - Report options as text -------------------------------===//

#include "Report/Formats.h"
#include "Report/OptionSpec.h"
#include "Report/Text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

using namespace phasetime;
using namespace phasetime::detail;

BadValue detail::invalidValue(std::string_view Value,
                              std::string_view Allowed) {
  return {"invalid value '" + terminalSafe(Value) + "'; expected " +
          std::string(Allowed)};
}

BadValue detail::readChoice(std::string_view Value,
                            const std::vector<const char *> &Choices,
                            size_t &Position) {
  std::string Allowed = "one of: ";
  for (size_t I = 0; I != Choices.size(); ++I) {
    if (Value == Choices[I]) {
      Position = I;
      return {};
    }
    Allowed.append(I ? ", " : "").append(Choices[I]);
  }
  return invalidValue(Value, Allowed);
}

BadValue detail::readSwitch(std::string_view Value, bool &Result) {
  std::string Lower(Value);
  for (char &C : Lower)
    if (C >= 'A' && C <= 'Z')
      C += 'a' - 'A';
  bool IsOn = Lower.empty() || Lower == "1" || Lower == "true";
  if (!IsOn && Lower != "0" && Lower != "false")
    return invalidValue(Value, "one of: true, false, 1, 0");
  Result = IsOn;
  return {};
}

BadValue detail::readCount(std::string_view Value, unsigned Least,
                           unsigned Most, unsigned &Result) {
  unsigned Number = 0;
  const char *Begin = Value.data(), *End = Begin + Value.size();
  auto [Stop, Failure] = std::from_chars(Begin, End, Number);
  if (Failure != std::errc() || Stop != End || Number < Least || Number > Most)
    return invalidValue(Value, "a number from " + std::to_string(Least) +
                                   " to " + std::to_string(Most));
  Result = Number;
  return {};
}

/// Removes a leading decimal number that is finite and has no sign. strtod()
/// would follow the host's locale, and not every from_chars() takes a double.
static std::optional<double> takeDecimal(std::string_view &Text) {
  std::string_view Digits =
      Text.substr(0, Text.find_first_not_of("0123456789."));
  size_t Point = Digits.find('.');
  if (Digits.empty() || Digits == "." || Point != Digits.rfind('.'))
    return std::nullopt;
  double Number = 0, Divisor = 1;
  for (size_t I = 0; I != Digits.size(); ++I) {
    if (I != Point)
      Number = Number * 10 + (Digits[I] - '0');
    if (I > Point)
      Divisor *= 10;
  }
  if (!std::isfinite(Number))
    return std::nullopt;
  Text.remove_prefix(Digits.size());
  return Number / Divisor;
}

BadValue detail::readDuration(std::string_view Value, uint64_t &Ns) {
  static constexpr std::pair<const char *, double> Units[] = {
      {"ns", 1},  {"us", 1e3}, {"\xc2\xb5s", 1e3}, {"ms", 1e6},
      {"s", 1e9}, {"m", 60e9}, {"min", 60e9},      {"h", 3600e9}};
  std::string_view Rest = Value;
  if (std::optional<double> Number = takeDecimal(Rest)) {
    Rest.remove_prefix(std::min(Rest.find_first_not_of(' '), Rest.size()));
    for (auto [Name, Scale] : Units) {
      if (Rest != Name)
        continue;
      double Rounded = std::round(*Number * Scale);
      if (Rounded >= 0x1p63)
        return invalidValue(Value, "a duration below 292 years");
      Ns = uint64_t(Rounded);
      return {};
    }
  }
  return invalidValue(Value, "a number and a unit (ns, us, ms, s, m or h), "
                             "such as 100ms");
}

BadValue detail::readPercent(std::string_view Value, double &Result) {
  std::string_view Rest = Value;
  std::optional<double> Number = takeDecimal(Rest);
  if (!Number || (!Rest.empty() && Rest != "%"))
    return invalidValue(Value, "a percentage, such as 5%");
  Result = *Number;
  return {};
}

const char *detail::fileExtension(Format Kind) {
  return formats()[size_t(Kind)].Extension;
}

static BadValue setFormat(ReportOptions &O, std::string_view Value) {
  std::vector<const char *> Names;
  for (const FormatInfo &Info : formats())
    Names.push_back(Info.Name);
  size_t Position = 0;
  if (BadValue Bad = readChoice(Value, Names, Position))
    return Bad;
  if (!formats()[Position].Write)
    return {"the two-file build cannot write " + std::string(Value) +
            "; write json, and convert it with 'phasetime show'"};
  O.Kind = Format(Position);
  return {};
}

static BadValue setFold(ReportOptions &O, std::string_view Value) {
  double Percent = 0;
  if (BadValue Bad = readPercent(Value, Percent))
    return Bad;
  if (Percent > 100)
    return invalidValue(Value, "a percentage from 0 to 100");
  O.FoldPercent = Percent;
  return {};
}

template <bool ReportOptions::*Member>
static BadValue setSwitch(ReportOptions &O, std::string_view Value) {
  return readSwitch(Value, O.*Member);
}

static constexpr OptionSpec<ReportOptions> ReportSpecs[] = {
    {"format", "format",
#ifdef PHASETIME_WITHOUT_LLVM
     "Kind of report: table (default), tree, summary or json",
#else
     "Kind of report: table (default), tree, summary, json, trace, folded, "
     "pprof, openmetrics, csv, markdown or html",
#endif
     setFormat},
    {"sort", "key", "Order of rows: self (default), inclusive, count or name",
     [](ReportOptions &O, std::string_view V) {
       return readEnum(V, {"self", "inclusive", "count", "name"}, O.Sort);
     }},
    {"unit", "unit", "Unit of times in tables: s (default), ms, us or ns",
     [](ReportOptions &O, std::string_view V) {
       return readEnum(V, {"s", "ms", "us", "ns"}, O.Unit);
     }},
    {"fold", "percent", "Fold the rows below this share of the total into one",
     setFold},
    {"slowest", "number",
     "How many of the slowest units and inputs to list (default 10)",
     [](ReportOptions &O, std::string_view V) {
       return readCount(V, 0, Profile::MaxSlowest, O.NumSlowest);
     }},
    {"threads", nullptr, "Add a table of threads",
     setSwitch<&ReportOptions::ShowThreads>},
    {"unit-details", nullptr,
     "Add each phase's slowest units, and the units that share a name",
     setSwitch<&ReportOptions::ShowUnitDetails>},
    {"subtract-overhead", nullptr,
     "Take the probes' estimated cost out of the times",
     setSwitch<&ReportOptions::SubtractOverhead>},
};

OptionSpecs<ReportOptions> detail::reportOptionSpecs() {
  return {std::begin(ReportSpecs), std::end(ReportSpecs)};
}
