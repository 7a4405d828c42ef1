//===- SubjectSum.h - Subjects, in bounded memory ---------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_SUBJECTSUM_H
#define PHASETIME_LIB_PROFILE_SUBJECTSUM_H

#include "Profile/BoundedSum.h"

namespace phasetime::detail {

using SubjectFigures = BareFigures<SubjectTotals, Figure, SubjectFields>;

/// The figures of a subject whose activations nest among those of its kind.
struct NestedTotals {
  /// Returns those of one activation. \p InnerNs of its time was in others.
  /// Time within another activation of the same subject counts once.
  static NestedTotals ofOne(uint64_t Ns, uint64_t InnerNs = 0,
                            bool IsReentry = false) {
    return {/*NumOpen=*/0, /*Count=*/1, saturatingSub(Ns, InnerNs),
            IsReentry ? 0 : Ns};
  }

  /// Ends one of those that are open.
  void close(uint64_t Ns, uint64_t InnerNs) {
    NestedTotals One = ofOne(Ns, InnerNs, /*IsReentry=*/--NumOpen != 0);
    Count += One.Count;
    SelfNs += One.SelfNs;
    InclusiveNs += One.InclusiveNs;
  }
  SubjectFigures figures() const { return {Count, SelfNs, InclusiveNs}; }

  uint64_t NumOpen = 0, Count = 0, SelfNs = 0, InclusiveNs = 0;
};

/// Sums subjects by kind and name, and marks what a cut may have lowered. If an
/// allocation throws, the sum is still valid.
class SubjectSum {
public:
  /// For each kind, how many names are followed and how many are listed.
  struct Limits {
    uint32_t Followed, NameBytes, Listed;
    /// Further kinds are summed as one.
    size_t Kinds;
  };
  /// For use inside a host, and in the tool.
  static constexpr Limits Recording = {1 << 13, 4 << 20, Profile::MaxSubjects,
                                       64};
  static constexpr Limits Merging = {1 << 16, 64 << 20, Profile::MaxMerged,
                                     SIZE_MAX};

  explicit SubjectSum(const Limits &Max = Recording) : Max(Max) {}

  /// Adds to one subject. \p LocalTo is the file that it is local to, if any.
  void add(std::string_view Kind, std::string_view Name,
           const SubjectFigures &More, std::string_view LocalTo = {});

  /// Adds the sum of subjects that are never given by name. No figure of any
  /// one of them is above \p MaxEach, unless that is 0.
  void addUnnamed(std::string_view Kind, const SubjectFigures &More,
                  uint64_t MaxEach = 0);

  /// Adds the subjects of \p P. Its functions came from \p SourceFile, unless
  /// they name a file of their own.
  void add(const Profile &P, std::string_view SourceFile = {});
  void add(const SubjectSum &Other);

  /// Sets Profile::Subjects and Profile::SubjectCuts.
  void writeTo(Profile &P) const { writeTo(P, Max.Listed); }

private:
  struct Sums : SubjectFigures {
    uint64_t weight() const;

    std::string File;
    bool IsLocal = false;
    bool IsNew = true;
  };

  /// The running totals of the bounds of the cuts in the lists that were added.
  struct ListBounds {
    void add(std::string_view File, uint64_t Bound);
    /// Returns what can have been hidden of the subject that has \p Subject.
    uint64_t of(const Sums &Subject) const;

    uint64_t Total = 0;
    std::map<std::string, uint64_t, std::less<>> ByFile;
  };

  struct OneKind {
    using Row = BoundedSum<Sums>::Row;

    explicit OneKind(const Limits &Max) : Named(Max.Followed, Max.NameBytes) {}
    Row &add(std::string_view Name, std::string_view File, bool IsLocal,
             const SubjectFigures &More);
    std::string_view nameOf(const Row &R) const;
    void writeTo(Profile &P, const std::string &Kind, size_t Limit) const;

    BoundedSum<Sums> Named;
    Sums Unnamed;
    uint64_t MaxUnnamed = 0;
    ListBounds Bounds;
  };

  OneKind &kindCalled(std::string_view Kind);
  void writeTo(Profile &P, size_t Limit) const;

  Limits Max;
  std::map<std::string, OneKind, std::less<>> Kinds;
};

/// Returns the most that a cut can have hidden of any figure of a subject of
/// \p Kind that \p P does not list. It is 0 if \p P lists all that it was
/// given.
uint64_t maxUnlisted(const Profile &P, std::string_view Kind);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_SUBJECTSUM_H
