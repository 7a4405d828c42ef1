//===- Verdicts.cpp - What gate, check and scale share --------------------===//

#include "Commands/Verdicts.h"
#include "Console.h"
#include "Host/OutputFile.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

Error tool::giveVerdict(Invocation &Call, StringRef Name, StringRef Title,
                        function_ref<Error(VerdictReport &)> Judge) {
  // A gate takes too long to run once a format, so the first format goes to the
  // first file, and so on.
  std::vector<VerdictFormat> Formats;
  std::vector<std::string> Paths;
  Call.add("format", "FORMAT",
           "table (default), markdown, json, junit, github-benchmark or "
           "bencher; may be repeated, each time with its own -o",
           [&](StringRef Value) {
             return phasetime::detail::readEnum(
                 Value,
                 {std::begin(VerdictFormatNames), std::end(VerdictFormatNames)},
                 Formats.emplace_back());
           });
  Call.addOutput(Paths);

  auto Write = [&](const VerdictReport &V, size_t I) {
    auto Format = I < Formats.size() ? Formats[I] : VerdictFormat::Table;
    return writeOutput(I < Paths.size() ? Paths[I] : "-",
                       [&](raw_ostream &OS) { writeVerdict(V, Format, OS); });
  };
  auto WriteNoVerdict = [&](StringRef Reason, size_t I) {
    return Write({Name,
                  Title,
                  Verdict::Error,
                  {{"no verdict:", {{Reason.split('\n').first.str(), ""}}}}},
                 I);
  };
  // The reason is the complaint, or else the first of the errors.
  auto Refuse = [&](Error Why) {
    std::string Reason = Call.Complaint;
    Why =
        handleErrors(std::move(Why), [&](std::unique_ptr<ErrorInfoBase> Info) {
          Reason += Info->message() + '\n';
          return Error(std::move(Info));
        });
    for (size_t I = 0; I != Paths.size() && !Reason.empty(); ++I)
      if (!isStandardOutput(Paths[I]))
        Why = joinErrors(std::move(Why), WriteNoVerdict(Reason, I));
    return Why;
  };
  if (!Call.parse())
    return Refuse(Error::success());

  size_t NumFormats = std::max<size_t>(Formats.size(), 1);
  if (Paths.size() > NumFormats || NumFormats > Paths.size() + 1)
    return Refuse(makeError("give each --format its own -o; only the last may "
                            "go to standard output without one"));
  // The tool may be killed.
  for (size_t I = 0; I != Paths.size(); ++I)
    if (!isStandardOutput(Paths[I]) &&
        phasetime::detail::kindOfFile(Paths[I]) ==
            phasetime::detail::FileKind::Regular)
      if (Error E = WriteNoVerdict("the runs did not finish", I))
        return E;

  VerdictReport V = {Name, Title};
  Error Errors = Judge(V);
  if (V.Status == Verdict::Error)
    return Refuse(std::move(Errors));
  for (const std::string &Warning : V.Warnings)
    printWarning(Warning);
  for (size_t I = 0; I != NumFormats; ++I)
    Errors = joinErrors(std::move(Errors), Write(V, I));
  // A log should have the verdict, above all if a file could not take it.
  if (Paths.size() == NumFormats)
    printNote(verdictLine(V));
  Call.Code = V.Status == Verdict::Pass   ? ExitCode::Success
              : V.Status == Verdict::Fail ? ExitCode::CheckFailed
                                          : ExitCode::Inconclusive;
  return Errors;
}
