//===- Words.h - Words that profiles and their messages share ---*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_WORDS_H
#define PHASETIME_LIB_PROFILE_WORDS_H

#include <array>
#include <cstdint>
#include <string>

namespace phasetime::detail {

/// The kinds of subject that reports know. A template stands for all its
/// instances together, and an instantiation for one of them.
inline constexpr const char *HeaderKind = "header";
inline constexpr const char *TemplateKind = "template";
inline constexpr const char *InstantiationKind = "instantiation";
inline constexpr const char *FunctionKind = "function";
/// The kinds of unit of an ahead-of-time compiler are FunctionKind and, in
/// clang's trace, this one, for the front end's work on a function.
inline constexpr const char *FrontEndKind = "frontend";
/// A count of deoptimisations, with no times. Its name is "METHOD: REASON".
inline constexpr const char *DeoptKind = "deopt";
inline constexpr const char *DeoptSeparator = ": ";

/// The groups of the phases that the adapters for clang, LLVM and ORC time.
/// LLVM's own tables of passes, analyses and the front end get the same groups.
inline constexpr const char *FrontEndGroup = "frontend";
inline constexpr const char *BackEndGroup = "backend";
inline constexpr const char *PassGroup = "pass";
inline constexpr const char *AnalysisGroup = "analysis";
inline constexpr const char *CodeGenGroup = "codegen";
inline constexpr const char *JITGroup = "jit";
/// Those of other tables of LLVM: a whole compile, from clang 20 on; the timers
/// with no group of their own; and the steps of instruction selection.
inline constexpr const char *ClangGroup = "clang";
inline constexpr const char *MiscGroup = "misc";
inline constexpr const char *SelectionGroup = "sdag";

/// The phases that show that clang parsed, and that it ran its back end.
inline constexpr const char *ParsePhaseName = "parse";
inline constexpr const char *BackEndPhaseName = "back end";
/// The one row of MiscGroup that belongs to the front end.
inline constexpr const char *IRGenerationPhaseName = "LLVM IR Generation Time";
/// The phases of JITGroup that are stages of a compile.
inline constexpr const char *OptimizePhaseName = "optimize";
inline constexpr const char *CodeGenPhaseName = "codegen";
inline constexpr const char *FunctionCodeGenPhaseName = "codegen function";
/// The phase of JITGroup in which the compiled program runs.
inline constexpr const char *ExecutePhaseName = "execute";

/// The values in Provenance::TimeKinds.
inline constexpr const char *WallTimeKind = "wall";
inline constexpr const char *CpuTimeKind = "cpu";

/// The name in Provenance::Clocks of the step clock.
inline constexpr const char *StepClockName = "step";

/// The values in Provenance::Modes, indexed by Mode.
inline constexpr const char *ModeNames[] = {"exact", "sampled"};
inline constexpr const char *SampledModeName = ModeNames[1];

/// The name of the plugin, and of the ELF note by which its loader sees that a
/// host has a recorder. A note's name is padded to four bytes.
inline constexpr std::array<char, 12> ProductName = {"PhaseTime"};

/// The flag that turns timing on. The names of the others begin with it.
inline constexpr const char *MainFlag = "time-phases";

/// What `phasetime run` tells the plugin: the folder for its notes, and the
/// arguments that load it. Those are added by the last edits in clang's own
/// variable, which begin with FirstAddedEdit.
inline constexpr const char *NotesVariable = "PHASETIME_NOTES";
inline constexpr const char *AddedArgumentsVariable =
    "PHASETIME_ADDED_ARGUMENTS";
inline constexpr const char *ClangEditsVariable = "CCC_OVERRIDE_OPTIONS";
inline constexpr const char *FirstAddedEdit = "^--end-no-unused-arguments";

/// Labels of notes: for a process or a library that ran but was not timed, for
/// work that was timed but not told apart, and for an input that was cut off.
inline constexpr const char *UntimedLabel = "Untimed";
inline constexpr const char *UnseenLabel = "Unseen";
inline constexpr const char *TruncatedLabel = "Truncated";

/// Labels of notes on how the times were taken, which reports show with no
/// count.
inline constexpr const char *CostLabel = "Cost";
inline constexpr const char *RankedLabel = "Ranked";

/// The name of the phase, kind of unit or thread that takes what is past a cap.
inline constexpr const char *OverflowName = "(overflow)";
/// The name of the subject that sums those of its kind that are not listed,
/// and of the kind that takes the kinds of subject past a cap.
inline constexpr const char *OthersName = "(others)";
/// The name of the phase, in no group, of the leaves that take what a full
/// tree has no room for; see CallTree.
inline constexpr const char *DeeperName = "(deeper)";

/// Returns "1 file" or "2 files".
inline std::string plural(uint64_t Count, std::string_view Noun) {
  return std::to_string(Count).append(" ").append(Noun).append(Count != 1, 's');
}

/// What reports call a thing whose name is empty.
inline constexpr const char *UnnamedName = "(unnamed)";

/// Returns the name of a subject of DeoptKind.
inline std::string deoptName(std::string Method, std::string_view Reason) {
  return Method.append(Method.empty() ? UnnamedName : "")
      .append(DeoptSeparator)
      .append(Reason);
}

/// The name of the module that a link-time compile makes of many sources.
inline constexpr const char *LinkedModuleName = "ld-temp.o";

/// Returns whether LLVM's new pass manager gave this name to a pass. It uses a
/// class, such as GVNPass, and the old one a description.
inline bool isClassOfPass(std::string_view Name) {
  Name = Name.substr(0, Name.find('<'));
  return Name.find(' ') == Name.npos && Name.find("Pass") != Name.npos;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_WORDS_H
