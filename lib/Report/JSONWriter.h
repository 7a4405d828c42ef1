//===- JSONWriter.h - JSON, streamed ----------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_JSONWRITER_H
#define PHASETIME_LIB_REPORT_JSONWRITER_H

#include "Report/Text.h"
#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Writes JSON with one record to a line, so that grep and diff work on it.
/// Unlike llvm::json::OStream it takes any bytes as a string and all of
/// uint64_t in every LLVM version, and it makes no json::Value. The text has
/// all reached the stream once the outermost value has ended.
class JSONWriter {
public:
  /// Whether each element of an object or array starts a line.
  enum Style { Inline, Lines };

  explicit JSONWriter(TextStream OS) : OS(OS) {}

  /// Begins a member of an object. One value must follow.
  JSONWriter &key(std::string_view Key);
  /// Does the same for a key that may need escapes.
  JSONWriter &escapedKey(std::string_view Key);

  void string(std::string_view Text);
  void number(const NumberText &Value);
  void number(uint64_t Value);
  void boolean(bool Value);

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

  /// Writes a member that is an array of numbers or strings, unless it is
  /// empty.
  template <typename Range>
  void list(std::string_view Key, const Range &Items) {
    if (!Items.empty())
      key(Key).array([&] {
        for (const auto &Item : Items)
          value(Item);
      });
  }

  /// Write a member, unless its value is absent, empty or false.
  void optional(std::string_view Key, const Figure &Value);
  void optional(std::string_view Key, std::string_view Text);
  void mark(std::string_view Key, bool IsSet);

private:
  void value(uint64_t Value) { number(Value); }
  void value(std::string_view Text) { string(Text); }

  /// Writes what must stand before the next key or value.
  void separate();
  void newLine(bool AfterComma);
  void put(std::string_view Text);
  void putQuoted(std::string_view Text, std::string_view End);
  void flush();
  void endValue() {
    if (!Depth)
      flush();
  }

  template <typename Fn> void nest(char Open, Fn Body, char Close, Style S) {
    Style Outer = open(Open, S);
    Body();
    close(Close, Outer);
  }
  /// Returns the style to go back to.
  Style open(char Bracket, Style Inner);
  void close(char Bracket, Style Outer);

  TextStream OS;
  Style Current = Inline;
  unsigned Indent = 0;
  bool IsEmpty = true;
  bool AfterKey = false;
  unsigned Depth = 0;
  /// A write to the stream costs more than most keys and values do.
  size_t Used = 0;
  char Buffer[1024];
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_JSONWRITER_H
