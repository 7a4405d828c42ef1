//===- Formats.cpp - The table of formats ---------------------------------===//

#include "Report/Formats.h"
#include "Report/CallTrees.h"
#include "Report/OptionTable.h"

using namespace phasetime;
using namespace phasetime::detail;

static constexpr FormatInfo AllFormats[] = {
#define PHASETIME_FORMAT(Kind, Name, Extension, IsRaw, IsBinary)               \
  {Format::Kind, Name, Extension, write##Kind, IsRaw, IsBinary},
#define PHASETIME_ABSENT_FORMAT(Kind, Name)                                    \
  {Format::Kind, Name, nullptr, nullptr, false, false},
#include "Report/Formats.def"
};

const FormatInfo &detail::infoOfFormat(Format Kind) {
  for (const FormatInfo &Info : AllFormats)
    if (Info.Kind == Kind && Info.Write)
      return Info;
  return infoOfFormat(Format::JSON);
}

BadValue detail::readFormat(std::string_view Value, Format &Kind) {
  std::vector<const char *> Names;
  for (const FormatInfo &Info : AllFormats)
    Names.push_back(Info.Name);
  size_t Position = 0;
  if (BadValue Bad = readChoice(Value, Names, Position))
    return Bad;
  if (!AllFormats[Position].Write)
    return {"the two-file build cannot write " + std::string(Value) +
            "; write json, and convert it with 'phasetime show'"};
  Kind = AllFormats[Position].Kind;
  return {};
}

void detail::streamReport(const Profile &P, TextStream OS,
                          const ReportOptions &Options) {
  const FormatInfo &Info = infoOfFormat(Options.Kind);
  if (!subtractsOverhead(Options) || !P.OverheadNs)
    return Info.Write(P, OS, Options);
  Profile Corrected = P;
  subtractOverhead(Corrected);
  Info.Write(Corrected, OS, Options);
}

std::string phasetime::formatReport(const Profile &P,
                                    const ReportOptions &Options) {
  std::string Text;
  streamReport(P, Text, Options);
  return Text;
}
