//===- Build.cpp - What a summary says of a build -------------------------===//

#include "Report/Summary/Build.h"
#include "Profile/Fields.h"
#include "Profile/Filter.h"
#include "Profile/Includes.h"
#include "Profile/Paths.h"
#include "Report/Shorten.h"
#include "Report/Summary/Summarizer.h"

using namespace phasetime;
using namespace phasetime::detail;

uint64_t build::numCompiles(const Profile &P) {
  for (const CounterValue &C : P.Counters)
    if (C.Group == Group && C.Name == Compiles.Name)
      return C.Value;
  return 0;
}

std::vector<const CounterValue *> build::unseenCompiles(const Profile &P) {
  std::vector<const CounterValue *> Found;
  // A host may have a group of that name too.
  if (numCompiles(P))
    for (const CounterValue &C : P.Counters)
      if (C.Group == Group && C.Name != Compiles.Name && C.Value)
        Found.push_back(&C);
  return Found;
}

uint64_t Summarizer::timeInSteps() const {
  uint64_t Ns = 0;
  for (const auto &Step : build::StepKinds)
    Ns = saturatingAdd(Ns, subjectTotals(P, Step.first).SelfNs.value_or(0));
  return Ns;
}

std::string Summarizer::buildFact() const {
  std::vector<std::string> Parts;
  for (auto [Kind, Noun] : build::StepKinds) {
    Figures Sum = subjectTotals(P, Kind);
    if (Sum.Count && Sum.SelfNs)
      Parts.push_back(plural(*Sum.Count, Noun) + " in " +
                      formatDuration(*Sum.SelfNs));
  }
  uint64_t BusyNs = subjectTotals(P, build::DelayKind).SelfNs.value_or(0);
  if (!BusyNs || Parts.empty())
    return "";
  return "Build: " +
         std::string(NumberText(double(timeInSteps()) / double(BusyNs), 1)) +
         " steps at a time; " + joined(Parts, ", ") + '.';
}

std::string Summarizer::unseenFact() const {
  std::vector<std::string> Parts;
  uint64_t NumUnseen = 0;
  for (const CounterValue *C : build::unseenCompiles(P)) {
    NumUnseen = saturatingAdd(NumUnseen, C->Value);
    Parts.push_back(std::to_string(C->Value) + ' ' + C->Description);
  }
  if (Parts.empty() || isReproducible(P.Origin))
    return "";
  return "Unseen: " + std::to_string(NumUnseen) + " of " +
         plural(build::numCompiles(P), "compile") + ": " + joined(Parts, ", ") +
         '.';
}

void Summarizer::steps() {
  const uint64_t BusyNs = subjectTotals(P, build::DelayKind).SelfNs.value_or(0);
  if (!subjects(build::DelayKind,
                "Steps that held the build up, by elapsed time", BusyNs))
    return;
  ListedKinds.pop_back();

  // The list is left out if it only repeats that of the files.
  const auto Compiles = subjectsOf(P, build::CompileStepKind);
  const auto Inputs = indexInputs(P);
  uint64_t OtherNs = 0;
  for (const Row &Step : Result.Lists.back().Rows)
    if (std::none_of(Compiles.begin(), Compiles.end(),
                     [&](auto &S) { return S.Name == Step.Name; }) ||
        Inputs.find(sourceOfObject(Step.Name)).empty())
      OtherNs = saturatingAdd(OtherNs, Step.Cells[0].Integer);
  constexpr double LeastNewsPercent = 5;
  if (P.NumInputs > 1 && !P.Phases.empty() &&
      percentOf(OtherNs, BusyNs) < LeastNewsPercent)
    Result.Lists.pop_back();
}

void Summarizer::topChain() {
  const std::vector<Row> &Headers = Result.Lists.back().Rows;
  if (Headers.empty() || isPinned(P.Origin))
    return;
  std::vector<IncludeChain> Chains = IncludeGraph(P).chainsTo(Headers[0].Name);
  if (Chains.empty())
    return;
  std::string Text =
      "Chain: the slowest header comes in by " + bareChain(Chains[0].str());
  if (Chains.size() > 1)
    Text += "; and from " + plural(Chains.size() - 1, "more file");
  addFact(Text + '.');
}

bool Summarizer::isBeyondTheUser(std::string_view Name) {
  for (const char *Place :
       {"/usr/include/", "/usr/local/include/", "/include/c++/", "/lib/clang/",
        "/lib/gcc/", ".sdk/", "Program Files", "cmake_pch."})
    if (Name.find(Place) != Name.npos)
      return true;
  Name = dropReturnType(Name);
  return Name.rfind("std::", 0) == 0 || Name.rfind("__gnu_cxx::", 0) == 0;
}

bool Summarizer::hasParts(const SubjectTotals &S) const {
  const SubjectFilter IsIt = [&](std::string_view Name, std::string_view) {
    return Name == S.Name;
  };
  return std::any_of(P.Subjects.begin(), P.Subjects.end(),
                     [&](const SubjectTotals &Other) {
                       return &Other != &S && isPartOf(Other, IsIt);
                     });
}

std::string_view Summarizer::slowestOwnIncluder(uint64_t NsToBeat) const {
  for (const SubjectTotals &S : P.Subjects)
    if (std::optional<Include> Step = asInclude(S);
        Step && rankedNs(S) > NsToBeat && !isBeyondTheUser(Step->From))
      return Step->From;
  return "";
}
