//===- SubjectSum.cpp - Subjects, in bounded memory -----------------------===//

#include "Profile/SubjectSum.h"

#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

/// Going by the greatest figure makes one error hold for all of them.
static uint64_t greatestFigure(const SubjectFigures &F) {
  uint64_t Greatest = 0;
  for (const Figure &Value : F.Values)
    Greatest = std::max(Greatest, Value.value_or(0));
  return Greatest;
}

uint64_t SubjectSum::Sums::weight() const { return greatestFigure(*this); }

void SubjectSum::ListBounds::add(std::string_view File, uint64_t Bound) {
  uint64_t &OfFile = ByFile[std::string(File)];
  OfFile = saturatingAdd(OfFile, Bound);
  Total = saturatingAdd(Total, Bound);
}

uint64_t SubjectSum::ListBounds::of(const Sums &Subject) const {
  if (!Subject.IsLocal || Subject.File.empty())
    return Total;
  uint64_t Sum = 0;
  for (std::string_view File :
       {std::string_view(), std::string_view(Subject.File)})
    if (auto It = ByFile.find(File); It != ByFile.end())
      Sum = saturatingAdd(Sum, It->second);
  return Sum;
}

SubjectSum::OneKind::Row &SubjectSum::OneKind::add(std::string_view Name,
                                                   std::string_view File,
                                                   bool IsLocal,
                                                   const SubjectFigures &More) {
  Row &R = IsLocal ? Named[std::string(Name).append(1, '\0').append(File)]
                   : Named[Name];
  R.IsLocal = IsLocal;
  if (std::exchange(R.IsNew, false))
    R.File = File;
  else if (R.File != File)
    R.File.clear();
  R.absorb(More);
  return R;
}

std::string_view SubjectSum::OneKind::nameOf(const Row &R) const {
  std::string_view Key = Named.nameOf(R);
  return R.IsLocal ? Key.substr(0, Key.size() - R.File.size() - 1) : Key;
}

SubjectSum::OneKind &SubjectSum::kindCalled(std::string_view Kind) {
  if (auto It = Kinds.find(Kind); It != Kinds.end())
    return It->second;
  std::string Name(nameOrOverflow(Kinds, Kind, Max.Kinds, OthersName));
  return Kinds.try_emplace(std::move(Name), Max).first->second;
}

void SubjectSum::add(std::string_view Kind, std::string_view Name,
                     const SubjectFigures &More, std::string_view LocalTo) {
  if (Name == OthersName)
    return addUnnamed(Kind, More);
  kindCalled(Kind).add(Name, LocalTo, !LocalTo.empty(), More);
}

void SubjectSum::addUnnamed(std::string_view Kind, const SubjectFigures &More,
                            uint64_t MaxEach) {
  if (!greatestFigure(More))
    return;
  OneKind &Home = kindCalled(Kind);
  Home.Unnamed.absorb(More);
  Home.MaxUnnamed =
      saturatingAdd(Home.MaxUnnamed, MaxEach ? MaxEach : greatestFigure(More));
}

void SubjectSum::add(const Profile &P, std::string_view SourceFile) {
  // The rows of an LTO compile are local to many files.
  bool IsOneFile =
      std::all_of(P.Subjects.begin(), P.Subjects.end(), [&](const auto &S) {
        return !S.IsLocal || fileOf(S, SourceFile) == SourceFile;
      });
  std::map<const OneKind *, ListBounds> Added;
  for (const SubjectCut &Cut : P.SubjectCuts) {
    OneKind &Home = kindCalled(Cut.Kind);
    std::string_view File = IsOneFile ? fileOf(Cut, SourceFile) : Cut.File;
    Home.Bounds.add(File, Cut.MaxMissing);
    Added[&Home].add(File, Cut.MaxMissing);
  }

  for (auto S = P.Subjects.begin(); S != P.Subjects.end();) {
    const std::string &Kind = S->Kind;
    OneKind &Home = kindCalled(Kind);
    const ListBounds &Own = Added[&Home];
    for (; S != P.Subjects.end() && isSameText(S->Kind, Kind); ++S) {
      auto More = SubjectFigures::of(*S);
      if (S->Name != OthersName) {
        auto &R = Home.add(S->Name, fileOf(*S, SourceFile), S->IsLocal, More);
        uint64_t After = Home.Bounds.of(R);
        R.Error.addListed(S->MaxMissing, saturatingSub(After, Own.of(R)),
                          After);
      } else if (Own.Total) {
        Home.Unnamed.absorb(More);
      } else {
        add(Kind, S->Name, More);
      }
    }
  }
}

void SubjectSum::add(const SubjectSum &Other) {
  if (Kinds.empty()) {
    Kinds = Other.Kinds;
    return;
  }
  Profile All;
  Other.writeTo(All, SIZE_MAX);
  add(All);
}

void SubjectSum::OneKind::writeTo(Profile &P, const std::string &Kind,
                                  size_t Limit) const {
  const std::vector<Row> &Rows = Named.rows();
  std::vector<uint64_t> Ranks(Rows.size());
  for (size_t I = 0; I != Rows.size(); ++I) {
    const Row &R = Rows[I];
    Ranks[I] =
        ~rankingTime(R[&SubjectTotals::InclusiveNs], R[&SubjectTotals::SelfNs])
             .value_or(R[&SubjectTotals::Count].value_or(0));
  }
  std::vector<uint32_t> Order = sortedOrder(Ranks, [&](uint32_t A, uint32_t B) {
    return Named.nameOf(Rows[A]) < Named.nameOf(Rows[B]);
  });

  auto Append = [&](std::string_view Name,
                    const Sums &From) -> SubjectTotals & {
    SubjectTotals &S = P.Subjects.emplace_back();
    S.Kind = Kind;
    S.Name = Name;
    S.File = From.File;
    S.IsLocal = From.IsLocal;
    From.copyTo(S);
    return S;
  };
  Sums Rest = Unnamed;
  Rest.absorb(Named.rest());
  uint64_t MaxCut = Named.maxCut();
  for (size_t I = 0; I != Order.size(); ++I) {
    const Row &R = Rows[Order[I]];
    if (I < Limit) {
      Append(nameOf(R), R).MaxMissing = R.Error.maxMissing(Bounds.of(R));
      continue;
    }
    Rest.absorb(R);
    MaxCut = std::max({MaxCut, R.excess(), uint64_t(1)});
  }
  if (Rest[&SubjectTotals::Count] || Rest[&SubjectTotals::SelfNs])
    Append(OthersName, Rest).InclusiveNs.reset();

  ListBounds All = Bounds;
  All.add("", std::max(MaxCut, MaxUnnamed));
  for (const auto &[File, Bound] : All.ByFile)
    if (Bound)
      P.SubjectCuts.push_back({Kind, File, Bound});
}

void SubjectSum::writeTo(Profile &P, size_t Limit) const {
  P.Subjects.clear();
  P.SubjectCuts.clear();
  size_t NumRows = 0;
  for (const auto &Entry : Kinds)
    NumRows += std::min(Entry.second.Named.rows().size(), Limit) + 1;
  P.Subjects.reserve(NumRows);
  for (const auto &[Kind, Subjects] : Kinds)
    Subjects.writeTo(P, Kind, Limit);
}

uint64_t detail::maxUnlisted(const Profile &P, std::string_view Kind) {
  uint64_t Sum = 0;
  for (const SubjectCut &Cut : P.SubjectCuts)
    if (Cut.Kind == Kind)
      Sum = saturatingAdd(Sum, Cut.MaxMissing);
  return Sum;
}
