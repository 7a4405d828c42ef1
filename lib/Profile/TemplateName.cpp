//===- TemplateName.cpp - The template of an instantiation ----------------===//

#include "Profile/TemplateName.h"

#include <algorithm>
#include <optional>

using namespace phasetime;
using namespace phasetime::detail;

/// Returns whether the bracket that \p Text ends in is part of an operator.
static bool endsInOperator(std::string_view Text) {
  for (std::string_view End : {"->", "operator>", "operator>>", "operator<=>",
                               "operator<", "operator<<"}) {
    size_t Start = Text.size() - End.size();
    // The name of a class may end in that word.
    if (Text.size() >= End.size() && Text.substr(Start) == End &&
        (End == "->" || !Start || !isWordByte(Text[Start - 1])))
      return true;
  }
  return false;
}

/// Returns false for the parentheses that stand for a missing name.
static bool beginsWithParameters(std::string_view Text) {
  for (std::string_view Missing : {"(anonymous ", "(lambda ", "(unnamed "})
    if (Text.substr(0, Missing.size()) == Missing)
      return false;
  return Text.substr(0, 1) == "(";
}

// It reads from the end, since only that tells "operator<" with its arguments
// from "operator<<".
std::vector<size_t> detail::findListEnds(std::string_view Name) {
  std::vector<size_t> Ends(Name.size()), Open;
  size_t NumParentheses = 0;
  for (size_t I = Name.size(); I--;) {
    const char C = Name[I];
    if (C == ')' || (C == '>' && !endsInOperator(Name.substr(0, I + 1)))) {
      NumParentheses += C == ')';
      Open.push_back(I);
    } else if (C == '(' && NumParentheses) {
      --NumParentheses;
      // Any '>' in between was a comparison.
      for (; Name[Open.back()] != ')'; Open.pop_back())
        continue;
      Ends[I] = Open.back();
      Open.pop_back();
    } else if (C == '<' && beginsWithParameters(Name.substr(I + 1)) &&
               endsInOperator(Name.substr(0, I + 1))) {
      I -= Name[I - 1] == '<';
    } else if (C == '<' && !Open.empty() && Name[Open.back()] == '>') {
      Ends[I] = Open.back();
      Open.pop_back();
    }
  }
  return Ends;
}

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

static std::string dropArgumentLists(std::string_view Name) {
  if (std::optional<std::string> Plain = dropPlainLists(Name))
    return std::move(*Plain);
  const std::vector<size_t> Ends = findListEnds(Name);
  std::string Kept;
  for (size_t I = 0; I != Name.size(); ++I)
    if (Name[I] == '<' && Ends[I])
      I = Ends[I];
    else if (Name[I] == '>' && !endsInOperator(Name.substr(0, I + 1)))
      return std::string(Name);
    else
      Kept += Name[I];
  return Kept;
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
    Name.replace(Start, Size, AnyConversion);
}

/// Makes "f::Local::g" of "f(int)::Local::g".
static void dropParameters(std::string &Name) {
  if (Name.find(")::") == Name.npos)
    return;
  const std::vector<size_t> Ends = findListEnds(Name);
  std::string Kept;
  for (size_t I = 0; I != Name.size(); ++I)
    // A whole name in parentheses stays, as in "(anonymous namespace)::f".
    if (Ends[I] && Name.compare(Ends[I], 3, ")::") == 0 && I &&
        Name[I - 1] != ':')
      I = Ends[I];
    else
      Kept += Name[I];
  Name = std::move(Kept);
}

std::string detail::templateNameOf(std::string_view Instance) {
  std::string Name = dropArgumentLists(Instance);
  dropConversionType(Name);
  dropParameters(Name);
  return Name;
}
