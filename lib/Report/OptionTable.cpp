//===- OptionTable.cpp - Options as text, without LLVM --------------------===//

#include "Report/OptionTable.h"
#include "Report/Text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

using namespace phasetime;
using namespace phasetime::detail;

void OptionTable::add(const char *Name, const char *ValueName, const char *Help,
                      std::function<BadValue(std::string_view)> Apply) {
  Options.push_back({Prefix + Name, ValueName, Help, std::move(Apply)});
}

void OptionTable::add(const char *Name, const char *Help, bool &Target) {
  add(Name, nullptr, Help, Target, readSwitch);
}

void OptionTable::add(const char *Name, const char *ValueName, const char *Help,
                      unsigned &Target, unsigned Least, unsigned Most) {
  add(Name, ValueName, Help, [&Target, Least, Most](std::string_view Value) {
    return readCount(Value, Least, Most, Target);
  });
}

void OptionTable::add(const char *Name, const char *ValueName, const char *Help,
                      std::string &Target) {
  add(Name, ValueName, Help, [&Target](std::string_view Value) {
    Target = Value;
    return BadValue();
  });
}

std::string_view OptionTable::nameIn(std::string_view Word) {
  if (Word.substr(0, 1) != "-")
    return {};
  Word.remove_prefix(Word.substr(0, 2) == "--" ? 2 : 1);
  return Word.substr(0, Word.find('='));
}

const Option *OptionTable::find(std::string_view Word) const {
  for (const Option &O : Options)
    if (O.Name == nameIn(Word))
      return &O;
  return nullptr;
}

size_t OptionTable::apply(const Option &Named, const char *const *Words,
                          size_t Count, BadValue &Bad) const {
  std::string_view Word = Words[0], Value;
  size_t Used = 1;
  if (size_t Equals = Word.find('='); Equals != Word.npos) {
    Value = Word.substr(Equals + 1);
  } else if (Named.ValueName) {
    if (Count == 1) {
      Bad = {withDashes(Named.Name) + " needs a value"};
      return Used;
    }
    Value = Words[Used++];
  }
  Bad = Named.Apply(Value);
  if (Bad)
    Bad.Message.insert(0, withDashes(Named.Name) + ": ");
  return Used;
}

std::string OptionTable::withDashes(std::string_view Name) const {
  return std::string(Written == Style::GNU && Name.size() != 1 ? "--" : "-")
      .append(Name);
}

std::string OptionTable::usageOf(const Option &O) const {
  std::string Text = withDashes(O.Name);
  if (!O.ValueName)
    return Text;
  if (Written == Style::LLVM)
    return Text.append("=<").append(O.ValueName).append(">");
  Text += O.Name.size() == 1 ? ' ' : '=';
  for (char C : std::string_view(O.ValueName))
    Text += C >= 'a' && C <= 'z' ? char(C - 'a' + 'A') : C;
  return Text;
}

std::string OptionTable::help() const {
  const size_t HelpColumn = Written == Style::LLVM ? 34 : 24,
               Room = 80 - HelpColumn;
  std::string Text;
  for (const Option &O : Options) {
    size_t LineStart = Text.size();
    Text.append("  ").append(usageOf(O));
    for (std::string_view Rest = O.Help; !Rest.empty();) {
      if (Text.size() + 2 > LineStart + HelpColumn)
        LineStart = Text.append("\n").size();
      Text.resize(LineStart + HelpColumn, ' ');
      std::string_view Line = Rest.substr(0, lineLength(Rest, Room));
      Text += Line;
      Rest.remove_prefix(std::min(Line.size() + 1, Rest.size()));
    }
    Text += '\n';
  }
  return Text;
}

BadValue detail::invalidValue(std::string_view Value,
                              std::string_view Allowed) {
  return {"invalid value '" + terminalSafe(Value) + "'; expected " +
          std::string(Allowed)};
}

BadValue detail::readChoice(std::string_view Value,
                            const std::vector<const char *> &Choices,
                            size_t &Position) {
  std::string Allowed(OneOf);
  for (size_t I = 0; I != Choices.size(); ++I) {
    if (Value == Choices[I]) {
      Position = I;
      return {};
    }
    Allowed.append(I ? ", " : "").append(Choices[I]);
  }
  return invalidValue(Value, Allowed);
}

std::vector<std::string_view> detail::itemsOf(std::string_view List) {
  std::vector<std::string_view> Items;
  for (size_t At = 0; (At = List.find_first_not_of(", ", At)) != List.npos;) {
    std::string_view Item = List.substr(At, List.find(',', At) - At);
    Items.push_back(Item.substr(0, Item.find_last_not_of(' ') + 1));
    At += Item.size();
  }
  return Items;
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

// strtod() would follow the host's locale, and not every from_chars() takes a
// double.
std::optional<double>
detail::readQuantity(std::string_view Value,
                     std::initializer_list<UnitScale> Units) {
  std::string_view Digits =
      Value.substr(0, Value.find_first_not_of("0123456789."));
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
  Value.remove_prefix(
      std::min(Value.find_first_not_of(' ', Digits.size()), Value.size()));
  for (auto [Symbol, Scale] : Units)
    if (Value == Symbol && std::isfinite(Number))
      return Number / Divisor * Scale;
  return std::nullopt;
}

BadValue detail::readDuration(std::string_view Value, uint64_t &Ns) {
  std::optional<double> Exact =
      readQuantity(Value, {{"\xc2\xb5s", 1e3}, {"m", 60e9}});
  double UnitNs = 1;
  for (const ScaledUnit &Unit : DurationUnits)
    if (UnitNs *= Unit.Factor; !Exact)
      Exact = readQuantity(Value, {{Unit.Symbol, UnitNs}});
  if (!Exact)
    return invalidValue(Value, "a number and a unit (ns, us, ms, s, m or h), "
                               "such as 100ms");
  if (*Exact >= 0x1p63)
    return invalidValue(Value, "a duration below 292 years");
  Ns = uint64_t(std::round(*Exact));
  return {};
}

BadValue detail::readPercent(std::string_view Value, double &Result) {
  std::optional<double> Number = readQuantity(Value, {{"", 1}, {"%", 1}});
  if (!Number)
    return invalidValue(Value, "a percentage, such as 5%");
  Result = *Number;
  return {};
}

BadValue detail::readShare(std::string_view Value, double &Result) {
  double Percent = 0;
  if (BadValue Bad = readPercent(Value, Percent))
    return Bad;
  if (Percent > 100)
    return invalidValue(Value, "a percentage from 0 to 100");
  Result = Percent;
  return {};
}
