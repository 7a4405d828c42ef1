//===- TextStream.h - Where the writers put their text ----------*- C++ -*-===//
//
// The table, tree, summary and JSON formats are also built without LLVM, so
// they cannot use llvm::raw_ostream; and iostreams would run code before main.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_TEXTSTREAM_H
#define PHASETIME_LIB_REPORT_TEXTSTREAM_H

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace phasetime::detail {

/// A reference to something that takes text, such as a string or an
/// llvm::raw_ostream. Pass it by value.
class TextStream {
public:
  template <typename Stream, typename = std::enable_if_t<!std::is_same_v<
                                 const TextStream, const Stream>>>
  TextStream(Stream &OS)
      : Target(&OS), Write([](void *Target, std::string_view Text) {
          static_cast<Stream *>(Target)->write(Text.data(), Text.size());
        }) {}
  /// Appends to \p Text.
  TextStream(std::string &Text);

  TextStream &operator<<(std::string_view Text) {
    Write(Target, Text);
    return *this;
  }
  TextStream &operator<<(char C) { return *this << std::string_view(&C, 1); }
  template <typename T>
  std::enable_if_t<std::is_unsigned_v<T>, TextStream &> operator<<(T Value) {
    return writeNumber(Value);
  }
  /// Writes \p Width spaces.
  TextStream &indent(size_t Width);

private:
  TextStream &writeNumber(uint64_t Value);

  void *Target;
  void (*Write)(void *Target, std::string_view Text);
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TEXTSTREAM_H
