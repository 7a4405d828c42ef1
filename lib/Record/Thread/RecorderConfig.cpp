//===- RecorderConfig.cpp - What a session's recorders share --------------===//

#include "Record/Thread/RecorderConfig.h"

using namespace phasetime;
using namespace phasetime::detail;

GroupSwitches::GroupSwitches(const RecordOptions &Options)
    : Others(Options.OtherGroups), MayBeOff(!Others) {
  for (const auto &[Group, Enabled] : Options.Groups)
    set(Group, Enabled);
}

void GroupSwitches::set(std::string_view Group, bool Enabled) {
  if (!Enabled)
    MayBeOff = true;
  if (Switch *Found = Switches.findOrAdd(
          hashText(Group), [&](const Switch &S) { return S.Group == Group; },
          [&](Switch &New) {
            New.Group = Group;
            New.IsOn = Enabled;
          }))
    Found->IsOn = Enabled;
}

bool GroupSwitches::isOn(std::string_view Group) const {
  const Switch *Found = Switches.find(
      hashText(Group), [&](const Switch &S) { return S.Group == Group; });
  return Found ? Found->IsOn.load() : Others;
}

void GroupSwitches::copyTo(RecordOptions &Options) const {
  Switches.forEach(
      [&](uint64_t, const Switch &S) { Options.Groups[S.Group] = S.IsOn; });
}
