//===- Topics.cpp - The things that a page names --------------------------===//

#include "Report/Page/Page.h"
#include "Report/Rows.h"

using namespace phasetime;
using namespace phasetime::detail;

Topics::Topics(const Profile &P) {
  for (const SubjectTotals &S : P.Subjects)
    if (S.IsLocal)
      LocalNames.insert(demangled(orUnnamed(S.Name)));
}

uint64_t Topics::operator()(RowKind Kind, std::string_view Name,
                            std::string_view File) {
  Figure LocalTo;
  if (Kind == RowKind::Work && !File.empty() && LocalNames.contains(Name))
    LocalTo = work(File);
  std::string Key = (LocalTo ? std::to_string(*LocalTo) : "") + char(Kind);
  auto [Entry, IsNew] = Numbers.try_emplace(Key.append(Name), InOrder.size());
  if (IsNew)
    InOrder.push_back({Kind, Entry->getKey().take_back(Name.size()), LocalTo});
  return Entry->second;
}

static const char *pageNameOf(RowKind Kind) {
  switch (Kind) {
  case RowKind::Phase:
    return "phase";
  case RowKind::Group:
    return "group";
  case RowKind::UnitKind:
    return "kind";
  case RowKind::Work:
    return "work";
  case RowKind::Other:
    break;
  }
  return "other";
}

void Topics::write(JSONWriter &J) const {
  J.array([&] {
    for (const Topic &T : InOrder)
      J.array([&] {
        J.string(pageNameOf(T.Kind));
        J.string(terminalSafe(T.Name));
        if (T.File)
          J.number(*T.File);
      });
  });
}
