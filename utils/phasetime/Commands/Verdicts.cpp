//===- Verdicts.cpp - Where gate, check and scale write -------------------===//

#include "Commands/Verdicts.h"
#include "Console.h"
#include "Import/Input/Decode.h"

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
                   phasetime::detail::parseChoice(Value, FindingsFormatNames);
               if (!Choice)
                 return Choice.takeError();
               Formats.push_back(FindingsFormat(*Choice));
               return Error::success();
             });
  Parser.addList("o", "FILE", "Write to FILE, not to standard output", Paths);
}

Error VerdictOutput::validate() const {
  if (Paths.size() > std::max<size_t>(Formats.size(), 1) ||
      Formats.size() > Paths.size() + 1)
    return makeError("give each --format its own -o; only the last may go to "
                     "standard output without one");
  return Error::success();
}

Expected<ExitCode> VerdictOutput::write(const Findings &F) const {
  for (const std::string &Warning : F.Warnings)
    printWarning(Warning);
  Error Errors = Error::success();
  for (size_t I = 0; I == 0 || I < Formats.size(); ++I)
    Errors = joinErrors(
        std::move(Errors),
        writeOutput(I < Paths.size() ? Paths[I] : "-", [&](raw_ostream &OS) {
          writeFindings(F, Formats.empty() ? FindingsFormat::Table : Formats[I],
                        OS);
        }));
  // A log should have the verdict, above all if a file could not take it.
  if (Paths.size() >= std::max<size_t>(Formats.size(), 1))
    printNote(verdictLine(F));
  if (Errors)
    return Errors;
  return F.Status == Verdict::Pass   ? ExitCode::Success
         : F.Status == Verdict::Fail ? ExitCode::CheckFailed
                                     : ExitCode::Inconclusive;
}

Expected<std::string> tool::readUsersFile(const std::string &Path) {
  return importer::decodeFile(Path, Path);
}
