//===- Verdicts.cpp - What gate, check and scale share --------------------===//

#include "Commands/Verdicts.h"
#include "Console.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

void VerdictCommand::addOptions(OptionParser &Parser) {
  Parser.add(
      "format", "FORMAT",
      "table (default), markdown, json, junit, github-benchmark or "
      "bencher; may be repeated, each time with its own -o",
      [this](StringRef Value) {
        return phasetime::detail::readEnum(
            Value,
            {std::begin(VerdictFormatNames), std::end(VerdictFormatNames)},
            Formats.emplace_back());
      });
  Parser.addOutput(Paths);
}

Error VerdictCommand::write(const VerdictReport &V, size_t Index) const {
  auto Format = Index < Formats.size() ? Formats[Index] : VerdictFormat::Table;
  return writeOutput(Index < Paths.size() ? Paths[Index] : "-",
                     [&](raw_ostream &OS) { writeVerdict(V, Format, OS); });
}

Error VerdictCommand::writeNoVerdict(StringRef Reason, size_t Index) const {
  VerdictReport V = Blank;
  V.Sentence = {{"no verdict:", {{Reason.split('\n').first.str(), ""}}}};
  return write(V, Index);
}

Error VerdictCommand::refuse(Error Why) {
  std::string Reason;
  Why = handleErrors(std::move(Why), [&](std::unique_ptr<ErrorInfoBase> Info) {
    Reason += Info->message() + '\n';
    return Error(std::move(Info));
  });
  for (size_t I = 0; I != Paths.size(); ++I)
    if (Paths[I] != "-")
      Why = joinErrors(std::move(Why), writeNoVerdict(Reason, I));
  return Why;
}

Expected<ExitCode> VerdictCommand::run(ArrayRef<std::string> Operands) {
  size_t NumFormats = std::max<size_t>(Formats.size(), 1);
  if (Paths.size() > NumFormats || NumFormats > Paths.size() + 1)
    return refuse(
        makeError("give each --format its own -o; only the last may go to "
                  "standard output without one"));
  // The tool may be killed.
  for (size_t I = 0; I != Paths.size(); ++I)
    if (sys::fs::get_file_type(Paths[I], /*Follow=*/false) ==
        sys::fs::file_type::regular_file)
      if (Error E = writeNoVerdict("the runs did not finish", I))
        return E;

  VerdictReport V = Blank;
  Error Errors = judge(Operands, V);
  if (V.Status == Verdict::Error)
    return refuse(std::move(Errors));

  for (const std::string &Warning : V.Warnings)
    printWarning(Warning);
  for (size_t I = 0; I != NumFormats; ++I)
    Errors = joinErrors(std::move(Errors), write(V, I));
  // A log should have the verdict, above all if a file could not take it.
  if (Paths.size() == NumFormats)
    printNote(verdictLine(V));
  if (Errors)
    return Errors;
  return V.Status == Verdict::Pass   ? ExitCode::Success
         : V.Status == Verdict::Fail ? ExitCode::CheckFailed
                                     : ExitCode::Inconclusive;
}
