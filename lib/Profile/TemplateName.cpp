//===- TemplateName.cpp - The template of an instantiation ----------------===//

#include "Profile/TemplateName.h"

#include <algorithm>
#include <optional>

/// Leaps from bracket to bracket, since reading each character makes a whole
/// trace 6% slower to read. Gives up where an operator or an expression has a
/// bracket.
static std::optional<std::string> dropPlainLists(std::string_view Name) {
  constexpr size_t None = std::string_view::npos;
  std::string Kept;
  size_t Start = 0, Open = Name.find('<'), Close = Name.find('>');
  for (size_t Depth = 0; Open != Close;) {
    if (Open < Close) {
      if (!Depth++)
        Kept += Name.substr(Start, Open - Start);
      Open = Name.find('<', Open + 1);
      continue;
    }
    Start = Close + 1;
    if (!Depth ||
        (Depth == 1 && Start != Name.size() && Name.substr(Start, 2) != "::"))
      return std::nullopt;
    --Depth;
    Close = Name.find('>', Start);
    if (Close == None && (Depth || Open != None))
      return std::nullopt;
  }
  Kept += Name.substr(Start);
  if (Kept.find("operator") != None || (!Start && Kept != Name))
    return std::nullopt;
  return Kept;
}

/// Other names are read from the end, since only that tells "operator<" with
/// its arguments from "operator<<".
static std::string dropArgumentLists(std::string_view Name) {
  if (std::optional<std::string> Plain = dropPlainLists(Name))
    return std::move(*Plain);
  std::string Kept;
  size_t NumLists = 0, NumParentheses = 0;
  for (std::string_view Rest = Name; !Rest.empty(); Rest.remove_suffix(1)) {
    char C = Rest.back();
    if (NumParentheses || (NumLists && C == ')')) {
      NumParentheses += C == ')';
      NumParentheses -= C == '(';
    } else if (C == '>' && !phasetime::detail::endsInOperator(Rest)) {
      ++NumLists;
    } else if (NumLists) {
      NumLists -= C == '<';
    } else {
      Kept += C;
    }
  }
  return NumLists ? std::string(Name) : std::string(Kept.rbegin(), Kept.rend());
}

static void dropConversionType(std::string &Name) {
  constexpr std::string_view Operator = "::operator ";
  size_t Start = Name.find(Operator);
  if (Start == Name.npos)
    return;
  Start += Operator.size();
  const size_t Size = std::min(Name.find("()::", Start), Name.size()) - Start;
  const std::string Word =
      Name.substr(Start, Name.find_first_of("[( ", Start) - Start);
  if (Word != "new" && Word != "delete" && Word != "co_await" && Word != "\"\"")
    Name.replace(Start, Size, phasetime::detail::AnyConversion);
}

/// Makes "f::Local::g" of "f(int)::Local::g".
static void dropParameters(std::string &Name) {
  for (size_t End = 0; (End = Name.find(")::", End)) != Name.npos; ++End) {
    size_t Start = End;
    for (int Depth = 1; Depth && Start--;)
      Depth += (Name[Start] == ')') - (Name[Start] == '(');
    // A whole name in parentheses stays, as in "(anonymous namespace)::f".
    if (Start && Start != Name.npos && Name[Start - 1] != ':') {
      Name.erase(Start, End + 1 - Start);
      End = Start;
    }
  }
}

std::string phasetime::detail::templateNameOf(std::string_view Instance) {
  std::string Name = dropArgumentLists(Instance);
  dropConversionType(Name);
  dropParameters(Name);
  return Name;
}
