//===- UnitLog.cpp - A line of JSON for each unit -------------------------===//

#include "Report/Formats/UnitLog.h"
#include "Report/Formats/JSON.h"

using namespace phasetime;
using namespace phasetime::detail;

void detail::appendUnitLine(
    std::string &Out, const UnitRecord &Unit,
    const std::function<PhaseName(PhaseIndex)> &NameOf) {
  JSONWriter J(Out);
  auto WritePart = [&](const PhaseDuration &Part) {
    PhaseName Phase = NameOf(Part.Phase);
    J.key("name").string(Phase.Name);
    J.optional("group", Phase.Group);
    J.key("ns").number(Part.Ns);
  };
  J.object([&] {
    writeUnitMembers(J, Unit);
    J.key("phases").objects(Unit.Phases, WritePart, JSONWriter::Inline);
  });
  Out += '\n';
}

void detail::appendDroppedLine(std::string &Out, uint64_t Count) {
  JSONWriter J(Out);
  J.object([&] { J.key("dropped_units").number(Count); });
  Out += '\n';
}
