//===- Topics.cpp - The things that a page names --------------------------===//

#include "Report/Page/Page.h"
#include "Report/Rows.h"

using namespace phasetime;
using namespace phasetime::detail;

Topics::Topics(const Profile &P) : P(P) {
  for (const SubjectTotals &S : P.Subjects)
    if (S.IsLocal)
      Locals.emplace(shownName(S.Name), localTo(S));
}

uint64_t Topics::operator()(RowKind Kind, std::string_view Name,
                            std::string_view File) {
  File = fileIn(P, File);
  if (Kind == RowKind::Work && !File.empty() &&
      Locals.count({std::string(Name), File}))
    return number(Kind, Name, number(Kind, File));
  return number(Kind, Name);
}

uint64_t Topics::number(RowKind Kind, std::string_view Name, Figure LocalTo) {
  std::string Key = (LocalTo ? std::to_string(*LocalTo) : "") + char(Kind);
  auto [Entry, IsNew] = Numbers.try_emplace(Key.append(Name), InOrder.size());
  if (IsNew)
    InOrder.push_back({Kind, Entry->getKey().take_back(Name.size()), LocalTo});
  return Entry->second;
}

void Topics::write(JSONWriter &J) const {
  // Indexed by RowKind.
  static constexpr const char *Kinds[] = {"other", "phase", "group", "kind",
                                          "work"};
  J.array([&] {
    for (const Topic &T : InOrder)
      J.array([&] {
        J.string(Kinds[size_t(T.Kind)]);
        J.string(terminalSafe(T.Name));
        if (T.File)
          J.number(*T.File);
      });
  });
}
