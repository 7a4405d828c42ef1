//===- PhaseNames.cpp - How users and results name phases -----------------===//

#include "Compare/Stats/PhaseNames.h"
#include "Report/MakeError.h"
#include "Report/NamePattern.h"
#include "Report/Rows.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

std::string compare::phaseLabel(const PhaseKey &Key,
                                const std::set<PhaseKey> &All) {
  for (auto I = All.lower_bound({Key.first, ""});
       I != All.end() && I->first == Key.first; ++I)
    if (*I != Key)
      return withGroup(Key.first, Key.second);
  return Key.first;
}

Expected<PhaseKey> compare::findByLabel(StringRef Label,
                                        const std::set<PhaseKey> &All,
                                        StringRef Noun) {
  std::vector<std::string> Labels, Namesakes;
  for (const PhaseKey &Key : All) {
    for (const std::string &Own :
         {phaseLabel(Key, All), withGroup(Key.first, Key.second)})
      if (Label == Labels.emplace_back(Own))
        return Key;
    if (Label == Key.first)
      Namesakes.push_back(withGroup(Key.first, Key.second));
  }
  if (!Namesakes.empty())
    return makeError("more than one " + Noun + " is named '" + Label +
                     "'; write '" + join(Namesakes, "' or '") + "'");
  return makeError(
      "no " + Noun + " is named '" + Label + "'" +
      didYouMean(nearestName(Label, Labels, /*MustBeClose=*/false)));
}
