//===- Destination.cpp - Where reports go ---------------------------------===//

#include "Driver/Destination.h"
#include "Driver/Integration.h"
#include "Host/OutputFile.h"
#include "Report/OptionSpec.h"
#include "phasetime/Report/Report.h"

#include <cstdlib>

using namespace phasetime;
using namespace phasetime::detail;

Destination::Destination(const Settings &Chosen, const std::string &Base)
    : IsStandardOutput(Chosen.Output == "-") {
  if (!Chosen.Output.empty() && !IsStandardOutput && !Chosen.OnProfile)
    File.emplace(Chosen.Output, Base, fileExtension(Chosen.Report.Kind));
}

static bool showsColor(int FD) {
  const char *Refusal = std::getenv("NO_COLOR"),
             *Terminal = std::getenv("TERM");
  return !(Refusal && *Refusal) &&
         !(Terminal && Terminal == std::string_view("dumb")) && isTerminal(FD);
}

std::string Destination::write(const Profile &P, const ReportOptions &Options,
                               const std::function<bool()> &IsWanted) const {
  if (File) {
    std::string Report = formatReport(P, Options);
    std::error_code EC =
        IsWanted() ? replaceFile(File->prepare(), Report) : std::error_code();
    return EC ? File->describeFailure(EC) : "";
  }

  std::string Failure;
  auto WriteTo = [&](int FD) {
    ReportOptions Suited = Options;
    Suited.Color |= showsColor(FD);
    std::string Report = formatReport(P, Suited);
    std::error_code EC =
        IsWanted() ? writeToDescriptor(FD, Report) : std::error_code();
    if (EC && FD != StandardError)
      Failure.append("cannot write to ")
          .append(IsStandardOutput ? "standard output: "
                                   : "-info-output-file: ")
          .append(EC.message());
  };
  if (IsStandardOutput) {
    flushStandardOutput();
    WriteTo(StandardOutput);
  } else {
    withDefaultOutput(WriteTo);
  }
  return Failure;
}
