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

static std::string unknownOption(const OptionTable &Table,
                                 std::string_view Name) {
  std::vector<std::string> Names;
  Names.reserve(Table.Options.size());
  for (const Option &O : Table.Options)
    Names.emplace_back(O.Name);
  StringRef Nearest = nearestName(Name, Names);
  return "unknown option '" + Table.withDashes(Name) + "'" +
         didYouMean(Nearest.empty() ? "" : Table.withDashes(Nearest));
}

Expected<std::vector<std::string>>
OptionParser::parse(ArrayRef<const char *> Args) const {
  std::vector<std::string> Operands;
  BadValue First;
  while (!Args.empty() && Args[0] != StringRef("--")) {
    std::string_view Name = OptionTable::nameIn(Args[0]);
    size_t Used = 1;
    BadValue Bad;
    if (Name.empty())
      Operands.emplace_back(Args[0]);
    else if (const Option *Named = Table.find(Args[0]))
      Used = Table.apply(*Named, Args.data(), Args.size(), Bad);
    else
      Bad.Message = unknownOption(Table, Name);
    if (!First)
      First = Bad;
    Args = Args.drop_front(std::min(Used, Args.size()));
  }
  if (First)
    return makeError(First.Message);
  if (!Args.empty())
    append_range(Operands, Args.drop_front());
  return Operands;
}
