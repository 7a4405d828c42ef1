//===- JSONFields.h - Typed members of a JSON object ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_JSON_JSONFIELDS_H
#define PHASETIME_LIB_IMPORT_JSON_JSONFIELDS_H

#include "Import/JSON/JSONParser.h"

namespace phasetime::importer {

/// Reads the members of one object. A member that is missing or null leaves
/// its target alone. The first fault is kept in a string, with its path, such
/// as "phases[2].count"; reading may go on, and only that needs checking.
class JSONFields {
public:
  using Visitor = llvm::function_ref<void(JSONFields &)>;

  JSONFields(JSONObject Object, std::string &Fault)
      : Object(Object), Fault(Fault) {}

  void read(llvm::StringRef Key, Figure &Target);
  void read(llvm::StringRef Key, uint64_t &Target);
  void read(llvm::StringRef Key, bool &Target);
  void read(llvm::StringRef Key, std::string &Target);
  void read(llvm::StringRef Key, std::set<std::string> &Target);

  /// As read(), but a missing member is a fault.
  template <typename T> void require(llvm::StringRef Key, T &Target) {
    if (!find(Key))
      fail(Key, "is missing");
    read(Key, Target);
  }

  /// Calls \p Visit on a member that is an object.
  void object(llvm::StringRef Key, Visitor Visit);
  /// Calls \p Visit on each element of a member that is an array of objects.
  void objects(llvm::StringRef Key, Visitor Visit);
  /// Calls \p Visit on each element of a member that is an array.
  void elements(llvm::StringRef Key, llvm::function_ref<void(JSONValue)> Visit);

  std::optional<JSONValue> find(llvm::StringRef Key) const;
  void fail(llvm::StringRef Key, const llvm::Twine &Cause);
  bool failed() const { return !Fault.empty(); }

private:
  void visit(llvm::StringRef Key, Figure Index, JSONValue Value, Visitor Visit);
  std::string pathOf(llvm::StringRef Key) const;

  JSONObject Object;
  std::string &Fault;
  /// Where this object stands.
  const JSONFields *Parent = nullptr;
  llvm::StringRef OwnKey;
  Figure OwnIndex;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_JSON_JSONFIELDS_H
