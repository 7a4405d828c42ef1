//===- Page.h - The data of the HTML page -----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_PAGE_PAGE_H
#define PHASETIME_LIB_REPORT_PAGE_PAGE_H

#include "Report/JSONWriter.h"
#include "Report/Tables/Table.h"
#include "llvm/ADT/StringMap.h"

namespace phasetime::detail {

/// Numbers the topics of a page. A topic is whatever has a panel: all that has
/// one kind and name, so that a function is one topic as a unit and as a
/// subject. Functions that are local to different files are different topics.
class Topics {
public:
  explicit Topics(const Profile &P);

  /// Returns the number of a topic. \p Name is as a table shows it, and
  /// \p File is by default the profile's.
  uint64_t operator()(RowKind Kind, std::string_view Name,
                      std::string_view File = {});
  /// Returns the number of a unit, a subject or a file.
  uint64_t work(std::string_view Name, std::string_view File = {}) {
    return (*this)(RowKind::Work, Name, File);
  }

  /// Writes an array that has, for each, [kind, name] or [kind, name, file].
  void write(JSONWriter &J) const;

private:
  struct Topic {
    RowKind Kind;
    std::string_view Name;
    /// The topic of the file that it is local to.
    Figure File;
  };

  uint64_t number(RowKind Kind, std::string_view Name, Figure LocalTo = {});

  const Profile &P;
  /// The name and the file of each subject that is local.
  std::set<std::pair<std::string, std::string_view>> Locals;
  llvm::StringMap<uint64_t> Numbers;
  std::vector<Topic> InOrder;
};

/// Returns \p Text as the text of an element or an attribute, in HTML or XML.
std::string htmlEscaped(std::string_view Text);

/// Writes the members of the object that script/cells.js describes.
void writePageTable(JSONWriter &J, Topics &Numbers, const Table &T);

/// Writes the JSON that script/main.js reads. Its form is no promise.
void writePageData(const Profile &P, TextStream OS,
                   const ReportOptions &Options);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_PAGE_PAGE_H
