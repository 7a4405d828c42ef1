//===- Completions.cpp - Completions for bash, zsh and fish ---------------===//

#include "Help/Help.h"

#include "Report/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

namespace {

/// An option, as a shell needs to know it.
struct Completion {
  /// With its dashes.
  std::string Word;
  StringRef Help;
  bool TakesValue = false, TakesPath = false;
  /// The values that it takes, with spaces between them, if there are only few.
  std::string Choices = {};

  bool isLong() const { return Word[1] == '-'; }
};

} // namespace

static Completion completionOf(const OptionTable &Table, const Option &O) {
  Completion C = {Table.withDashes(O.Name), O.Help, O.ValueName != nullptr};
  if (!C.TakesValue)
    return C;
  static constexpr StringLiteral Paths[] = {"FILE", "PATH", "DIR", "FOLDER"};
  C.TakesPath = is_contained(Paths, StringRef(O.ValueName));
  // An option lists its choices when it refuses a value.
  C.Choices =
      join(split(StringRef(O.Apply("?").Message).split(OneOf).second, ','), "");
  return C;
}

static std::vector<Completion> completionsOf(const Subcommand &S) {
  std::vector<Completion> All;
  visitOptions(S, [&](const OptionTable &Table) {
    for (const Option &O : Table.Options)
      All.push_back(completionOf(Table, O));
  });
  return All;
}

void tool::writeBashCompletions(raw_ostream &OS) {
  OS << R"sh(# Completions of phasetime for bash, from 'phasetime help --format=bash'.
_phasetime() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
  local words='' i
  for ((i = 2; i < COMP_CWORD; ++i)); do
    [[ ${COMP_WORDS[i]} == -- ]] || continue
    COMPREPLY=()
    # The bash-completion package has it.
    if declare -F _command_offset >/dev/null; then _command_offset $((i + 1)); fi
    return
  done
  # Bash splits --name=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $COMP_CWORD,${COMP_WORDS[1]},$option,$word in
  1,*) words='--help --version)sh";
  for (const Subcommand *S : Subcommands)
    OS << ' ' << S->Name;
  OS << "' ;;\n";
  for (const Subcommand *S : Subcommands) {
    std::string Words;
    for (const Completion &C : completionsOf(*S)) {
      Words += ' ' + C.Word + (C.TakesValue && C.isLong() ? "=" : "");
      if (!C.Choices.empty())
        OS << "  *," << S->Name << ',' << C.Word << ",*) words='" << C.Choices
           << "' ;;\n";
    }
    OS << "  *," << S->Name << ",*,-*) words='" << Words.substr(1) << "' ;;\n";
  }
  OS << R"sh(  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _phasetime phasetime
)sh";
}

static std::string zshQuoted(StringRef Text) {
  return '"' + backslashed(Text, "\\\"$`") + '"';
}

void tool::writeZshCompletions(raw_ostream &OS) {
  OS << R"sh(#compdef phasetime
# Completions of phasetime for zsh, from 'phasetime help --format=zsh'.
local -a subcommands=(
)sh";
  for (const Subcommand *S : Subcommands)
    OS << "  " << zshQuoted(std::string(S->Name) + ':' + S->Summary) << '\n';
  OS << R"sh()
if ((CURRENT == 2)); then
  _describe subcommand subcommands
  return
fi
# What follows "--" is a command line of its own.
local dashes=$words[(i)--]
if ((dashes < CURRENT)); then
  shift $dashes words
  ((CURRENT -= dashes))
  _normal
  return
fi
shift words
((--CURRENT))
case $words[1] in
)sh";
  for (const Subcommand *S : Subcommands) {
    OS << S->Name << ")\n  _arguments";
    for (const Completion &C : completionsOf(*S)) {
      std::string Spec = '*' + C.Word +
                         (C.TakesValue && C.isLong() ? "=[" : "[") +
                         backslashed(C.Help, "\\[]:") + ']';
      if (!C.Choices.empty())
        Spec += ":value:(" + C.Choices + ')';
      else if (C.TakesValue)
        Spec += C.TakesPath ? ":path:_files" : ":value: ";
      OS << " \\\n    " << zshQuoted(Spec);
    }
    OS << " \\\n    '*:file:_files'\n  ;;\n";
  }
  OS << "esac\n";
}

static std::string fishQuoted(StringRef Text) {
  return '\'' + backslashed(Text, "\\'") + '\'';
}

void tool::writeFishCompletions(raw_ostream &OS) {
  OS << R"sh(# Completions of phasetime for fish, from 'phasetime help --format=fish'.
function __phasetime_in
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]; and not contains -- -- $words
end
)sh";
  for (const Subcommand *S : Subcommands) {
    OS << "\ncomplete -c phasetime -n __fish_use_subcommand -f -a " << S->Name
       << " -d " << fishQuoted(S->Summary) << '\n';
    for (const Completion &C : completionsOf(*S)) {
      OS << "complete -c phasetime -n '__phasetime_in " << S->Name << "' "
         << (C.isLong() ? "-l " : "-s ") << StringRef(C.Word).ltrim('-');
      if (C.TakesValue)
        OS << (C.TakesPath ? " -r" : " -x");
      if (!C.Choices.empty())
        OS << " -a " << fishQuoted(C.Choices);
      OS << " -d " << fishQuoted(C.Help) << '\n';
    }
  }
}
