//===- PageNames.h - The names in a page's data -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_PAGE_PAGENAMES_H
#define PHASETIME_LIB_REPORT_PAGE_PAGENAMES_H

#include "Report/JSONWriter.h"
#include "llvm/ADT/StringMap.h"

namespace phasetime::detail {

/// Numbers the names that a page shows. The page stores each once, and takes
/// all that has one name for one thing: a function is a unit and a subject.
class PageNames {
public:
  uint64_t operator()(std::string_view Name) {
    auto [Entry, IsNew] = Numbers.try_emplace(Name, InOrder.size());
    if (IsNew)
      InOrder.push_back(Entry->getKey());
    return Entry->second;
  }

  void write(JSONWriter &J) const {
    J.array([&] {
      for (llvm::StringRef Name : InOrder)
        J.string(terminalSafe(Name));
    });
  }

private:
  llvm::StringMap<uint64_t> Numbers;
  std::vector<llvm::StringRef> InOrder;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_PAGE_PAGENAMES_H
