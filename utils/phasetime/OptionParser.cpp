//===- OptionParser.cpp - The options of one subcommand -------------------===//

#include "OptionParser.h"
#include "Console.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

void OptionParser::add(const char *Name, const char *ValueName,
                       const char *Help, Handler Apply) {
  Options.push_back({Name, ValueName, Help, std::move(Apply)});
}

void OptionParser::addSwitch(const char *Name, const char *Help, bool &Target) {
  add(Name, nullptr, Help, Target, detail::parseSwitch);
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

void OptionParser::addReportOptions(ReportOptions &Target,
                                    ArrayRef<StringRef> Omit) {
  for (const auto &Spec : detail::reportOptionSpecs())
    if (!is_contained(Omit, Spec.Name))
      add(Spec.Name, Spec.ValueName, Spec.Help,
          [&Target, &Spec](StringRef V) { return Spec.Apply(Target, V); });
}

static std::string withDashes(StringRef Name) {
  return (Name.size() == 1 ? "-" : "--") + Name.str();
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

Expected<const OptionParser::Option *>
OptionParser::find(StringRef Name) const {
  std::vector<StringRef> Names;
  for (const Option &O : Options) {
    if (O.Name == Name)
      return &O;
    Names.push_back(O.Name);
  }
  std::string Message = "unknown option '" + withDashes(Name) + "'";
  if (StringRef Nearest = nearestName(Name, Names); !Nearest.empty())
    Message += "; did you mean '" + withDashes(Nearest) + "'?";
  return makeError(Message);
}

Expected<std::vector<std::string>>
OptionParser::parse(ArrayRef<const char *> Args) const {
  std::vector<std::string> Operands;
  for (size_t I = 0; I != Args.size(); ++I) {
    StringRef Arg = Args[I];
    if (Arg == "--") {
      append_range(Operands, Args.drop_front(I + 1));
      break;
    }
    if (Arg == "-" || !(Arg.consume_front("--") || Arg.consume_front("-"))) {
      Operands.push_back(Arg.str());
      continue;
    }

    auto [Name, Value] = Arg.split('=');
    Expected<const Option *> Found = find(Name);
    if (!Found)
      return Found.takeError();
    if ((*Found)->ValueName && Name == Arg) {
      if (++I == Args.size())
        return makeError(withDashes(Name) + " needs a value");
      Value = Args[I];
    }
    if (Error E = (*Found)->Apply(Value))
      return makeError(withDashes(Name) + ": " + toString(std::move(E)));
  }
  return Operands;
}

void OptionParser::printHelp(raw_ostream &OS) const {
  constexpr size_t HelpColumn = 24, Width = 80;
  for (const Option &O : Options) {
    std::string Line = "  " + withDashes(O.Name);
    if (O.ValueName)
      Line += (O.Name.size() == 1 ? " " : "=") + std::string(O.ValueName);
    Line += ' ';
    bool MustBreak = Line.size() >= HelpColumn;
    for (StringRef Rest = O.Help, Word; !Rest.empty(); MustBreak = false) {
      std::tie(Word, Rest) = Rest.split(' ');
      if (MustBreak || Line.size() + 1 + Word.size() > Width) {
        OS << StringRef(Line).rtrim() << '\n';
        Line.clear();
      }
      Line.resize(std::max(Line.size() + 1, HelpColumn), ' ');
      Line += Word;
    }
    OS << Line << '\n';
  }
}
