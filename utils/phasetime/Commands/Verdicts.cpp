//===- Verdicts.cpp - Where gate, check and scale write -------------------===//

#include "Commands/Verdicts.h"
#include "Console.h"
#include "Import/Input/Decode.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

void VerdictOutput::addOptions(OptionParser &Parser) {
  Parser.add("format", "FORMAT",
             "table (default), markdown, json, junit, github-benchmark or "
             "bencher; may be repeated, each time with its own -o",
             [this](StringRef Value) -> Error {
               Expected<size_t> Choice =
                   phasetime::detail::parseChoice(Value, VerdictFormatNames);
               if (!Choice)
                 return Choice.takeError();
               Formats.push_back(VerdictFormat(*Choice));
               return Error::success();
             });
  Parser.addList("o", "FILE", "Write to FILE, not to standard output", Paths);
}

Error VerdictOutput::writeOne(const VerdictReport &V, size_t Index) const {
  return writeOutput(
      Index < Paths.size() ? Paths[Index] : "-", [&](raw_ostream &OS) {
        writeVerdict(V, Formats.empty() ? VerdictFormat::Table : Formats[Index],
                     OS);
      });
}

VerdictReport VerdictOutput::noVerdict(StringRef Reason) const {
  VerdictReport V = Blank;
  V.Sentence = {{"no verdict:", {{Reason.split('\n').first.str(), ""}}}};
  return V;
}

Error VerdictOutput::withdraw() const {
  for (size_t I = 0; I != Paths.size(); ++I)
    if (sys::fs::get_file_type(Paths[I], /*Follow=*/false) ==
        sys::fs::file_type::regular_file)
      if (Error E = writeOne(noVerdict("the runs did not finish"), I))
        return E;
  return Error::success();
}

Expected<ExitCode>
VerdictOutput::write(function_ref<Error(VerdictReport &)> Judge) const {
  size_t NumFormats = std::max<size_t>(Formats.size(), 1);
  if (Paths.size() > NumFormats || NumFormats > Paths.size() + 1)
    return makeError("give each --format its own -o; only the last may go to "
                     "standard output without one");
  VerdictReport V = Blank;
  Error Errors = Judge(V);
  if (V.Status == Verdict::Error) {
    std::string Reason;
    Errors = handleErrors(std::move(Errors),
                          [&](std::unique_ptr<ErrorInfoBase> Info) {
                            if (Reason.empty())
                              Reason = Info->message();
                            return Error(std::move(Info));
                          });
    for (size_t I = 0; I != Paths.size(); ++I)
      if (Paths[I] != "-")
        Errors = joinErrors(std::move(Errors), writeOne(noVerdict(Reason), I));
    return Errors;
  }

  for (const std::string &Warning : V.Warnings)
    printWarning(Warning);
  for (size_t I = 0; I != NumFormats; ++I)
    Errors = joinErrors(std::move(Errors), writeOne(V, I));
  // A log should have the verdict, above all if a file could not take it.
  if (Paths.size() == NumFormats)
    printNote(verdictLine(V));
  if (Errors)
    return Errors;
  return V.Status == Verdict::Pass   ? ExitCode::Success
         : V.Status == Verdict::Fail ? ExitCode::CheckFailed
                                     : ExitCode::Inconclusive;
}

Expected<std::string> tool::readUsersFile(const std::string &Path) {
  return importer::decodeFile(Path, Path);
}
