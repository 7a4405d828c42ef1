//===- PhaseNames.cpp - How users and results name phases -----------------===//

#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

static std::string qualifiedName(const PhaseKey &Key) {
  const auto &[Name, Group] = Key;
  return Group.empty() ? Name : Name + " [" + Group + ']';
}

std::string compare::phaseLabel(const PhaseKey &Key,
                                const std::set<PhaseKey> &All) {
  for (auto I = All.lower_bound({Key.first, ""});
       I != All.end() && I->first == Key.first; ++I)
    if (*I != Key)
      return qualifiedName(Key);
  return Key.first;
}

Expected<PhaseKey> compare::findByLabel(StringRef Label,
                                        const std::set<PhaseKey> &All,
                                        StringRef Noun) {
  std::vector<std::string> Namesakes;
  std::string Nearest;
  unsigned Least = ~0u;
  for (const PhaseKey &Key : All) {
    std::string Usual = phaseLabel(Key, All), Qualified = qualifiedName(Key);
    if (Label == Usual || Label == Qualified)
      return Key;
    if (Label == Key.first)
      Namesakes.push_back(Qualified);
    for (const std::string &Candidate : {Usual, Qualified})
      if (unsigned Distance = Label.edit_distance(Candidate);
          Distance < Least) {
        Least = Distance;
        Nearest = Candidate;
      }
  }

  std::string Message = ("no " + Noun + " is named '" + Label + "'").str();
  if (!Namesakes.empty())
    Message = ("more than one " + Noun + " is named '" + Label + "'; write '" +
               join(Namesakes, "' or '") + "'")
                  .str();
  else if (!All.empty())
    Message += "; did you mean '" + Nearest + "'?";
  return make_error<StringError>(Message, inconvertibleErrorCode());
}
