//===- Settings.cpp - Settings from text, arguments and the environment ---===//

#include "Driver/Flags.h"
#include "Driver/Integration.h"
#include "Host/OutputFile.h"
#include "Report/Text.h"

#include <algorithm>
#include <cstdlib>

using namespace phasetime;
using namespace phasetime::detail;

/// Splits \p Text at blanks. Quotes keep blanks in a word, and so does a
/// backslash, except where paths are written with those.
static std::vector<std::string> splitIntoWords(std::string_view Text) {
  constexpr std::string_view Blanks = " \t\r\n";
  constexpr bool HasEscapes = PathSeparators.find('\\') == Blanks.npos;
  std::vector<std::string> Words(1);
  char Quote = 0;
  for (size_t I = 0; I != Text.size(); ++I) {
    char C = Text[I];
    if (HasEscapes && C == '\\' && I + 1 != Text.size())
      Words.back() += Text[++I];
    else if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? '\0' : C;
    else if (Quote || Blanks.find(C) == Blanks.npos)
      Words.back() += C;
    else if (!Words.back().empty())
      Words.emplace_back();
  }
  if (Words.back().empty())
    Words.pop_back();
  return Words;
}

/// Returns the name in "-name=value" or "--name"; empty if there is no dash.
static std::string_view flagNameIn(std::string_view Word) {
  size_t Dashes = Word.find_first_not_of('-');
  if (Dashes != 1 && Dashes != 2)
    return {};
  return Word.substr(Dashes, Word.find('=') - Dashes);
}

namespace {

/// Applies flags one by one, and gathers a line for each bad one.
class FlagReader {
public:
  FlagReader(Settings &Target, const char *Source)
      : Target(Target), Source(Source) {}

  /// Applies the flag in \p Word. Returns whether its value was \p Next, which
  /// is null at the end.
  bool apply(std::string_view Word, const char *Next) {
    const Flag *Named = find(Word);
    if (!Named)
      return false;
    size_t Equals = Word.find('=');
    bool TakesNext = Named->ValueName && Equals == Word.npos;
    std::string_view Value;
    if (Equals != Word.npos)
      Value = Word.substr(Equals + 1);
    else if (TakesNext && Next)
      Value = Next;

    if (TakesNext && !Next)
      complain("-" + Named->Name + " needs a value");
    else if (BadValue Bad = Named->Apply(Target, Value))
      complain("-" + Named->Name + ": " + Bad.Message);
    return TakesNext && Next;
  }

  std::string Problems;

private:
  const Flag *find(std::string_view Word) {
    for (const Flag &F : Flags)
      if (F.Name == flagNameIn(Word))
        return &F;
    std::string Known;
    for (const Flag &F : Flags)
      Known.append(Known.empty() ? "-" : ", -").append(F.Name);
    complain("unknown flag '" + terminalSafe(Word) + "'; the flags are " +
             Known);
    return nullptr;
  }

  void complain(const std::string &Line) {
    Problems.append(Source).append(Line).append("\n");
  }

  const std::vector<Flag> Flags = allFlags();
  Settings &Target;
  const char *Source;
};

} // namespace

/// Each problem begins with \p Source.
static std::string applyFlagText(Settings &Target, std::string_view Text,
                                 const char *Source) {
  FlagReader Reader(Target, Source);
  std::vector<std::string> Words = splitIntoWords(Text);
  for (size_t I = 0; I != Words.size(); ++I)
    I += Reader.apply(Words[I],
                      I + 1 != Words.size() ? Words[I + 1].c_str() : nullptr);
  return std::move(Reader.Problems);
}

std::string Settings::applyFlags(std::string_view Flags) {
  return applyFlagText(*this, Flags, "");
}

std::string Settings::applyProcessFlags() {
  std::string Problems;
  if (const char *Text = std::getenv("PHASETIME_OPTIONS"))
    Problems = applyFlagText(*this, Text, "PHASETIME_OPTIONS: ");
  applyCommandLine(*this);
  return Problems;
}

std::string Settings::takeFlags(int &Argc, char **Argv) {
  constexpr std::string_view Prefix = "time-phases";
  FlagReader Reader(*this, "");
  // Argv changes last, so that it is whole if memory runs out.
  std::vector<char *> Kept;
  bool HasEnded = false;
  for (int I = 0; I < Argc; ++I) {
    std::string_view Word = Argv[I];
    HasEnded |= Word == "--";
    if (!I || HasEnded || flagNameIn(Word).substr(0, Prefix.size()) != Prefix)
      Kept.push_back(Argv[I]);
    else
      I += Reader.apply(Word, I + 1 < Argc ? Argv[I + 1] : nullptr);
  }
  if (int(Kept.size()) < Argc) {
    Argc = int(Kept.size());
    *std::copy(Kept.begin(), Kept.end(), Argv) = nullptr;
  }
  return std::move(Reader.Problems);
}
