//===- OptionParser.cpp - The options of one subcommand -------------------===//

#include "OptionParser.h"
#include "Console.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

BadValue tool::readWholeNumber(std::string_view Value, unsigned &Result) {
  if (StringRef(Value).getAsInteger(10, Result))
    return {"'" + std::string(Value) + "' is not a whole number"};
  return {};
}

void OptionParser::add(const char *Name, const char *Help, bool &Target) {
  add(Name, nullptr, Help, Target, readSwitch);
}

void OptionParser::add(const char *Name, const char *ValueName,
                       const char *Help, unsigned &Target) {
  add(Name, ValueName, Help, Target, readWholeNumber);
}

void OptionParser::add(const char *Name, const char *ValueName,
                       const char *Help, std::string &Target) {
  add(Name, ValueName, Help, [&Target](std::string_view Value) {
    Target = Value;
    return BadValue();
  });
}

void OptionParser::add(const char *Name, const char *ValueName,
                       const char *Help, std::vector<std::string> &Target) {
  add(Name, ValueName, Help, [&Target](std::string_view Value) {
    Target.emplace_back(Value);
    return BadValue();
  });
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
    std::string_view Name = nameIn(Args[0]);
    size_t Used = 1;
    BadValue Bad;
    if (Name.empty())
      Operands.emplace_back(Args[0]);
    else if (const Option *Named = find(Args[0]))
      Used = apply(*Named, Args.data(), Args.size(), Bad);
    else
      Bad.Message = unknownOption(*this, Name);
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
