//===- Includes.cpp - #include directives as subjects ---------------------===//

#include "Profile/Includes.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

using namespace phasetime;
using namespace phasetime::detail;

std::optional<Include> detail::asInclude(const SubjectTotals &S) {
  std::string_view Name = S.Name, Arrow = IncludeArrow;
  size_t At = S.Kind == IncludeKind ? Name.find(Arrow) : Name.npos;
  if (At == Name.npos)
    return std::nullopt;
  return Include{Name.substr(0, At), Name.substr(At + Arrow.size()), &S};
}

std::string IncludeChain::str() const {
  std::string Text = BeginsInSource ? "" : std::string("...") + IncludeArrow;
  Text += Steps.front().From;
  for (const Include &Step : Steps)
    Text.append(IncludeArrow).append(Step.To);
  return Text;
}

IncludeGraph::IncludeGraph(const Profile &P) {
  for (const SubjectTotals &S : P.Subjects) {
    if (std::optional<Include> Step = asInclude(S))
      Includers[Step->To].push_back(*Step);
    else if (S.Kind == HeaderKind)
      Headers.insert(S.Name);
  }
}

std::vector<IncludeChain>
IncludeGraph::chainsTo(std::string_view Header) const {
  // Search outward from the header, breadth first.
  std::vector<std::string_view> Files = {Header};
  std::map<std::string_view, const Include *> NextStep = {{Header, nullptr}};
  std::vector<IncludeChain> Chains;
  for (size_t I = 0; I != Files.size(); ++I) {
    if (auto It = Includers.find(Files[I]); It != Includers.end()) {
      for (const Include &Step : It->second)
        if (NextStep.emplace(Step.From, &Step).second)
          Files.push_back(Step.From);
    } else if (I) {
      IncludeChain &Chain = Chains.emplace_back();
      Chain.BeginsInSource = !Headers.count(Files[I]);
      for (const Include *Step = NextStep[Files[I]]; Step;
           Step = NextStep[Step->To])
        Chain.Steps.push_back(*Step);
    }
  }
  // The subjects are in order, slowest first.
  sortBy(Chains, [](const IncludeChain &A, const IncludeChain &B) {
    return A.Steps[0].Subject < B.Steps[0].Subject;
  });
  return Chains;
}
