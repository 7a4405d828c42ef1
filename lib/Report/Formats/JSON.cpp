//===- JSON.cpp - The stored formats --------------------------------------===//
//
// Profile/FieldLists.h has the keys. Keys may be added; none may change its
// meaning.
//
//===----------------------------------------------------------------------===//

#include "Report/Formats/JSON.h"
#include "Profile/FieldLists.h"
#include "Report/Formats.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// Writes any stored type, by its list of fields.
class FieldWriter {
public:
  using Namer = std::function<PhaseName(PhaseIndex)>;

  /// A log has no list of phases, so each of its lines names its own in full.
  FieldWriter(JSONWriter &J, const Namer &NameOf, bool IsLog)
      : J(J), NameOf(NameOf), IsLog(IsLog) {}

  /// \p Added holds traits that every field gains.
  template <typename T>
  void fields(const T &Object, unsigned Added = field::Plain) {
    field::list(field::Of<T>(),
                [&](std::string_view Key, auto Member, unsigned Traits) {
                  member(Key, std::invoke(Member, Object), Traits | Added);
                });
  }

private:
  template <typename T>
  void member(std::string_view Key, const T &Value, unsigned Traits) {
    if (!(Traits & (field::Always | field::Required)) && isBlank(Value))
      return;
    J.key(Key);
    value(Value, Traits);
  }

  template <typename T> static bool isBlank(const T &Value) {
    if constexpr (std::is_scalar_v<T>)
      return Value == T();
    else
      return Value.empty();
  }
  template <typename T> static bool isBlank(const std::optional<T> &Value) {
    return !Value;
  }
  static bool isBlank(const Histogram &H) { return !H.Count; }
  static bool isBlank(const UnitActivity &A) { return A.Ns.empty(); }
  static bool isBlank(const MisuseCounts &Counts) { return !Counts.total(); }
  static bool isBlank(const Provenance &) { return false; }
  bool isBlank(const std::vector<PhaseDuration> &Parts) const {
    return Parts.empty() && !IsLog;
  }

  void value(uint64_t Number, unsigned) { J.number(Number); }
  void value(bool IsSet, unsigned) { J.boolean(IsSet); }
  void value(const std::string &Text, unsigned) { J.string(Text); }
  void value(Outcome O, unsigned) { J.string(OutcomeNames[size_t(O)]); }
  void value(Metric M, unsigned) { J.string(MetricNames[size_t(M)]); }
  void value(MisuseKind K, unsigned) { J.string(MisuseKindNames[size_t(K)]); }
  template <typename T> void value(const std::optional<T> &V, unsigned Traits) {
    if (V)
      value(*V, Traits);
  }
  template <typename T> void value(const std::set<T> &Set, unsigned) {
    elements(Set, field::OneLine);
  }
  template <typename T> void value(const std::vector<T> &V, unsigned Traits) {
    elements(V, std::is_scalar_v<T> ? field::OneLine : Traits);
  }
  template <typename... Ts> void value(const std::map<Ts...> &Map, unsigned) {
    elements(Map, field::Plain);
  }
  void value(const decltype(Histogram::Buckets) &Buckets, unsigned);
  template <typename T> void value(const T &Object, unsigned) {
    J.object([&] { members(Object); });
  }

  template <typename Range> void elements(const Range &All, unsigned Traits) {
    J.array(
        [&] {
          for (const auto &Element : All)
            value(Element, field::Plain);
        },
        Traits & field::OneLine ? JSONWriter::Inline : JSONWriter::Lines);
  }

  template <typename T> void members(const T &Object) { fields(Object); }
  template <typename T>
  void members(const std::pair<const std::string, T> &Entry) {
    J.key(field::keyOf(field::Of<T>())).string(Entry.first);
    fields(Entry.second);
  }
  void members(const std::pair<const uint64_t, uint64_t> &Run) {
    fields(field::StoredRun(Run));
  }
  void members(const TreeNode &Node);
  void members(const PhaseDuration &Part);
  void members(const Histogram &H) {
    fields(H, H.Count ? field::Always : field::Plain);
  }

  JSONWriter &J;
  const Namer &NameOf;
  bool IsLog;
};

} // namespace

void FieldWriter::members(const TreeNode &Node) {
  if (Node.Parent != TreeNode::NoParent)
    J.key(field::ParentKey).number(Node.Parent);
  J.key(field::PhaseKey).number(Node.Phase);
  fields(Node);
}

void FieldWriter::members(const PhaseDuration &Part) {
  PhaseName Phase = NameOf(Part.Phase);
  if (!IsLog)
    J.key(field::PhaseKey).number(Part.Phase);
  J.key(field::NameKey).string(Phase.Name);
  if (IsLog)
    J.optional(field::GroupKey, Phase.Group);
  fields(Part);
}

void FieldWriter::value(const decltype(Histogram::Buckets) &Buckets, unsigned) {
  J.array([&] {
    for (const auto &Bucket : Buckets)
      J.array([&] {
        J.number(Bucket.first);
        J.number(Bucket.second);
      });
  });
}

void detail::writeStoredProfile(JSONWriter &J, const Profile &P) {
  FieldWriter::Namer NameOf = [&](PhaseIndex I) {
    return PhaseName{P.Phases[I].Name, P.Phases[I].Group};
  };
  J.object(
      [&] {
        J.key(field::FormatKey).string(StoredFormat);
        J.key(field::VersionKey).number(StoredVersion);
        FieldWriter(J, NameOf, /*IsLog=*/false).fields(P);
      },
      JSONWriter::Lines);
}

void detail::writeJSON(const Profile &P, TextStream OS, const ReportOptions &) {
  JSONWriter J(OS);
  writeStoredProfile(J, P);
  OS << '\n';
}

void detail::appendUnitLine(std::string &Out, const UnitRecord &Unit,
                            const FieldWriter::Namer &NameOf) {
  JSONWriter J(Out);
  J.object([&] { FieldWriter(J, NameOf, /*IsLog=*/true).fields(Unit); });
  Out += '\n';
}

void detail::appendDroppedLine(std::string &Out, uint64_t Count) {
  JSONWriter J(Out);
  J.object([&] { J.key(field::DroppedUnitsKey).number(Count); });
  Out += '\n';
}
