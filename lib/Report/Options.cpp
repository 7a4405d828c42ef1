//===- Options.cpp - Report options as text -------------------------------===//

#include "Report/Options.h"
#include "Report/Formats.h"
#include "Report/Text.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

static Error invalidValue(StringRef Value, const Twine &Allowed) {
  return make_error<StringError>("invalid value '" + terminalSafe(Value) +
                                     "'; expected " + Allowed,
                                 inconvertibleErrorCode());
}

Expected<size_t>
phasetime::detail::parseChoice(StringRef Value,
                               ArrayRef<const char *> Choices) {
  std::string List;
  for (size_t I = 0; I != Choices.size(); ++I) {
    if (Value == Choices[I])
      return I;
    List.append(I ? ", " : "").append(Choices[I]);
  }
  return invalidValue(Value, "one of: " + List);
}

Expected<bool> phasetime::detail::parseSwitch(StringRef Value) {
  if (Value.empty() || Value == "1" || Value.equals_insensitive("true"))
    return true;
  if (Value == "0" || Value.equals_insensitive("false"))
    return false;
  return invalidValue(Value, "one of: true, false, 1, 0");
}

/// Removes a leading decimal number that is finite and has no sign.
static std::optional<double> takeNumber(StringRef &Text) {
  StringRef Digits = Text.substr(0, Text.find_first_not_of("0123456789."));
  double Number = 0;
  if (Digits.getAsDouble(Number) || !std::isfinite(Number))
    return std::nullopt;
  Text = Text.drop_front(Digits.size());
  return Number;
}

Expected<uint64_t> phasetime::detail::parseDuration(StringRef Value) {
  static constexpr std::pair<const char *, double> Units[] = {
      {"ns", 1},  {"us", 1e3}, {"\xc2\xb5s", 1e3}, {"ms", 1e6},
      {"s", 1e9}, {"m", 60e9}, {"min", 60e9},      {"h", 3600e9}};
  StringRef Rest = Value;
  if (std::optional<double> Number = takeNumber(Rest)) {
    for (auto [Name, Scale] : Units) {
      if (Rest.ltrim(' ') != Name)
        continue;
      double Ns = std::round(*Number * Scale);
      if (Ns >= 0x1p63)
        return invalidValue(Value, "a duration below 292 years");
      return uint64_t(Ns);
    }
  }
  return invalidValue(Value, "a number and a unit (ns, us, ms, s, m or h), "
                             "such as 100ms");
}

Expected<double> phasetime::detail::parsePercent(StringRef Value) {
  StringRef Rest = Value;
  std::optional<double> Number = takeNumber(Rest);
  if (!Number || (!Rest.empty() && Rest != "%"))
    return invalidValue(Value, "a percentage, such as 5%");
  return *Number;
}

StringRef phasetime::detail::fileExtension(Format Kind) {
  return formats()[size_t(Kind)].Extension;
}

template <typename T, typename U>
static Error assign(T &Target, Expected<U> Value) {
  if (!Value)
    return Value.takeError();
  Target = static_cast<T>(*Value);
  return Error::success();
}

static Error setFormat(ReportOptions &O, StringRef Value) {
  SmallVector<const char *, 16> Names;
  for (const FormatInfo &Info : formats())
    Names.push_back(Info.Name);
  return assign(O.Kind, parseChoice(Value, Names));
}

static Error setSort(ReportOptions &O, StringRef Value) {
  return assign(O.Sort,
                parseChoice(Value, {"self", "inclusive", "count", "name"}));
}

static Error setUnit(ReportOptions &O, StringRef Value) {
  return assign(O.Unit, parseChoice(Value, {"s", "ms", "us", "ns"}));
}

static Error setFold(ReportOptions &O, StringRef Value) {
  Expected<double> Percent = parsePercent(Value);
  if (Percent && *Percent > 100)
    return invalidValue(Value, "a percentage from 0 to 100");
  return assign(O.FoldPercent, std::move(Percent));
}

static Error setSlowest(ReportOptions &O, StringRef Value) {
  unsigned Number = 0;
  if (Value.getAsInteger(10, Number) || Number > Profile::MaxSlowest)
    return invalidValue(Value,
                        "a number from 0 to " + Twine(Profile::MaxSlowest));
  O.NumSlowest = Number;
  return Error::success();
}

template <bool ReportOptions::*Member>
static Error setSwitch(ReportOptions &O, StringRef Value) {
  return assign(O.*Member, parseSwitch(Value));
}

static constexpr OptionSpec<ReportOptions> Specs[] = {
    {"format", "format",
     "Kind of report: table (default), tree, json, trace, folded, pprof, "
     "openmetrics, csv, markdown or html",
     setFormat},
    {"sort", "key", "Order of rows: self (default), inclusive, count or name",
     setSort},
    {"unit", "unit", "Unit of times in tables: s (default), ms, us or ns",
     setUnit},
    {"fold", "percent", "Fold the rows below this share of the total into one",
     setFold},
    {"slowest", "number",
     "How many of the slowest units and inputs to list (default 10)",
     setSlowest},
    {"threads", nullptr, "Add a table of threads",
     setSwitch<&ReportOptions::ShowThreads>},
    {"subtract-overhead", nullptr,
     "Take the probes' estimated cost out of the times",
     setSwitch<&ReportOptions::SubtractOverhead>},
};

ArrayRef<OptionSpec<ReportOptions>> phasetime::detail::reportOptionSpecs() {
  return Specs;
}
