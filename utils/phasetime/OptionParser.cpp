//===- OptionParser.cpp - The options of one subcommand -------------------===//

#include "OptionParser.h"
#include "Console.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using phasetime::detail::BadValue;
using phasetime::detail::Option;
using phasetime::detail::OptionTable;

void OptionParser::add(const char *Name, const char *ValueName,
                       const char *Help, Handler Apply) {
  Table.Options.push_back({Name, ValueName, Help,
                           [Apply = std::move(Apply)](std::string_view Value) {
                             return BadValue{toString(Apply(Value))};
                           }});
}

void OptionParser::addSwitch(const char *Name, const char *Help, bool &Target) {
  add(Name, nullptr, Help, Target, phasetime::detail::parseSwitch);
}

void OptionParser::addString(const char *Name, const char *ValueName,
                             const char *Help, std::string &Target) {
  add(Name, ValueName, Help, [&Target](StringRef Value) {
    Target = Value.str();
    return Error::success();
  });
}

void OptionParser::addUnsigned(const char *Name, const char *ValueName,
                               const char *Help, unsigned &Target) {
  add(Name, ValueName, Help, [&Target](StringRef Value) -> Error {
    if (Value.getAsInteger(10, Target))
      return makeError("'" + Value + "' is not a whole number");
    return Error::success();
  });
}

void OptionParser::addList(const char *Name, const char *ValueName,
                           const char *Help, std::vector<std::string> &Target) {
  add(Name, ValueName, Help, [&Target](StringRef Value) {
    Target.push_back(Value.str());
    return Error::success();
  });
}

void OptionParser::addOutput(std::string &Path) {
  addString("o", "FILE", "Write to FILE, not to standard output", Path);
}

void OptionParser::addReportOptions(ReportOptions &Target) {
  phasetime::detail::addReportOptions(Table, Target);
}

StringRef tool::nearestName(StringRef Typo, ArrayRef<StringRef> Names) {
  StringRef Nearest;
  unsigned Least = std::max<size_t>(Typo.size() / 3, 2) + 1;
  for (StringRef Name : Names) {
    unsigned Distance = Typo.edit_distance(Name, true, Least);
    if (Distance < Least && Distance < Name.size()) {
      Least = Distance;
      Nearest = Name;
    }
  }
  return Nearest;
}

static Error unknownOption(const OptionTable &Table, std::string_view Name) {
  std::vector<StringRef> Names;
  Names.reserve(Table.Options.size());
  for (const Option &O : Table.Options)
    Names.emplace_back(O.Name);
  std::string Message = "unknown option '" + Table.withDashes(Name) + "'";
  if (StringRef Nearest = nearestName(Name, Names); !Nearest.empty())
    Message += "; did you mean '" + Table.withDashes(Nearest) + "'?";
  return makeError(Message);
}

Expected<std::vector<std::string>>
OptionParser::parse(ArrayRef<const char *> Args) const {
  std::vector<std::string> Operands;
  while (!Args.empty() && Args[0] != StringRef("--")) {
    std::string_view Name = OptionTable::nameIn(Args[0]);
    size_t Used = 1;
    BadValue Bad;
    if (Name.empty())
      Operands.emplace_back(Args[0]);
    else if (const Option *Named = Table.find(Args[0]))
      Used = Table.apply(*Named, Args.data(), Args.size(), Bad);
    else
      return unknownOption(Table, Name);
    if (Bad)
      return makeError(Bad.Message);
    Args = Args.drop_front(Used);
  }
  if (!Args.empty())
    append_range(Operands, Args.drop_front());
  return Operands;
}
