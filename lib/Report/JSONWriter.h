//===- JSONWriter.h - JSON, streamed ----------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_JSONWRITER_H
#define PHASETIME_LIB_REPORT_JSONWRITER_H

#include "Report/Text.h"
#include "phasetime/Profile/Profile.h"

#include <utility>

namespace phasetime::detail {

/// Writes JSON with one record to a line, so that grep and diff work on it.
/// Unlike llvm::json::OStream it takes any bytes as a string and all of
/// uint64_t in every LLVM version, and it makes no json::Value.
class JSONWriter {
public:
  /// Whether each element of an object or array starts a line.
  enum Style { Inline, Lines };

  explicit JSONWriter(llvm::raw_ostream &OS) : OS(OS) {}

  /// Begins a member of an object. One value must follow.
  JSONWriter &key(llvm::StringRef Key) {
    separate();
    OS << '"' << Key << "\": ";
    AfterKey = true;
    return *this;
  }

  void string(llvm::StringRef Text) { writeJSONString(separate(), Text); }
  void number(const NumberText &Value) { separate() << Value; }
  void number(uint64_t Value) { number(NumberText(Value)); }
  void boolean(bool Value) { separate() << (Value ? "true" : "false"); }

  template <typename Fn> void object(Fn Members, Style S = Inline) {
    nest('{', Members, '}', S);
  }
  template <typename Fn> void array(Fn Elements, Style S = Inline) {
    nest('[', Elements, ']', S);
  }
  /// Writes an array with an object for each of \p Items.
  template <typename Range, typename Fn>
  void objects(const Range &Items, Fn Members, Style S = Lines) {
    array(
        [&] {
          for (const auto &Item : Items)
            object([&] { Members(Item); });
        },
        S);
  }

  /// Write a member, unless its value is absent or empty.
  void optional(llvm::StringRef Key, const Figure &Value) {
    if (Value)
      key(Key).number(*Value);
  }
  void optional(llvm::StringRef Key, const std::string &Text) {
    if (!Text.empty())
      key(Key).string(Text);
  }

private:
  /// Writes what must stand before the next key or value.
  llvm::raw_ostream &separate() {
    if (std::exchange(AfterKey, false))
      return OS;
    if (!std::exchange(IsEmpty, false))
      OS << (Current == Lines ? "," : ", ");
    return Current == Lines ? (OS << '\n').indent(Indent) : OS;
  }

  template <typename Fn> void nest(char Open, Fn Body, char Close, Style S) {
    separate() << Open;
    Style Outer = std::exchange(Current, S);
    unsigned OuterIndent = Indent;
    Indent += S == Lines;
    IsEmpty = true;
    Body();
    if (S == Lines && !IsEmpty)
      (OS << '\n').indent(OuterIndent);
    OS << Close;
    Current = Outer;
    Indent = OuterIndent;
    IsEmpty = false;
  }

  llvm::raw_ostream &OS;
  Style Current = Inline;
  unsigned Indent = 0;
  bool IsEmpty = true;
  bool AfterKey = false;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_JSONWRITER_H
