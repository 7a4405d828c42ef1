//===- Includes.h - #include directives as subjects -------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_INCLUDES_H
#define PHASETIME_LIB_PROFILE_INCLUDES_H

#include "phasetime/Profile/Profile.h"

#include <unordered_map>
#include <unordered_set>

namespace phasetime::detail {

/// A subject of this kind has the time of a header, where one file included it.
/// Its name is that file, IncludeArrow and the header: "a.cpp -> /src/a.h".
inline constexpr const char *IncludeKind = "include";
inline constexpr const char *IncludeArrow = " -> ";
/// A subject of this kind is named by IncludeChain::str(). Only filters make
/// it.
inline constexpr const char *IncludeChainKind = "include chain";

/// Returns whether subjects of this kind are ways to a header.
inline bool isIncludeKind(std::string_view Kind) {
  return Kind == IncludeKind || Kind == IncludeChainKind;
}

/// Splits \p Chain, which is files with arrows between them.
inline std::vector<std::string_view> filesOfChain(std::string_view Chain) {
  const std::string_view Arrow = IncludeArrow;
  std::vector<std::string_view> Files;
  for (size_t At; (At = Chain.find(Arrow)) != Chain.npos;
       Chain.remove_prefix(At + Arrow.size()))
    Files.push_back(Chain.substr(0, At));
  Files.push_back(Chain);
  return Files;
}

/// One #include. It points into a profile.
struct Include {
  std::string_view From, To;
  const SubjectTotals *Subject;
};

/// Returns the two files of \p S, if it is an include.
std::optional<Include> asInclude(const SubjectTotals &S);

/// The includes that lead from a source file to a header.
struct IncludeChain {
  /// Returns "a.cpp -> b.h -> c.h", after "... -> " if it lacks its beginning.
  std::string str() const;

  /// The outermost comes first. It is never empty.
  std::vector<Include> Steps;
  /// False if the profile does not list what includes the first file, which is
  /// then a header.
  bool BeginsInSource = true;
};

/// The includes of a profile, which must outlive this.
class IncludeGraph {
public:
  explicit IncludeGraph(const Profile &P);

  /// Returns a chain for each source file that reaches \p Header. Each is the
  /// shortest, and of those the one through the slowest includes. The chain
  /// whose first step is slowest comes first.
  std::vector<IncludeChain> chainsTo(std::string_view Header) const;

private:
  /// By the file included, slowest first.
  std::unordered_map<std::string_view, std::vector<Include>> Includers;
  std::unordered_set<std::string_view> Headers;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_INCLUDES_H
