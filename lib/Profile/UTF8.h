//===- UTF8.h - The characters of a name ------------------------*- C++ -*-===//
//
// A name may hold any bytes. These are safe in a signal handler.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_UTF8_H
#define PHASETIME_LIB_PROFILE_UTF8_H

#include <cstdint>
#include <string_view>

namespace phasetime::detail {

/// Stands for a byte that begins no valid character.
inline constexpr char32_t InvalidByte = ~char32_t(0);

/// Removes the first character of \p Text, or else one invalid byte.
inline char32_t takeCharacter(std::string_view &Text) {
  char32_t C = uint8_t(Text.front());
  Text.remove_prefix(1);
  if (C < 0x80)
    return C;
  size_t Following = (C >= 0xc0) + (C >= 0xe0) + (C >= 0xf0);
  if (!Following || C > 0xf4 || Following > Text.size())
    return InvalidByte;
  C &= 0x3f >> Following;
  for (uint8_t Byte : Text.substr(0, Following)) {
    if ((Byte & 0xc0) != 0x80)
      return InvalidByte;
    C = C << 6 | (Byte & 0x3f);
  }
  constexpr char32_t Least[] = {0x80, 0x800, 0x10000};
  if (C < Least[Following - 1] || C > 0x10ffff || (C >= 0xd800 && C <= 0xdfff))
    return InvalidByte;
  Text.remove_prefix(Following);
  return C;
}

/// Returns the whole characters among the first \p Size bytes of \p Text.
inline std::string_view firstBytes(std::string_view Text, size_t Size) {
  if (Text.size() <= Size)
    return Text;
  for (int I = 0; I != 3 && Size && (Text[Size] & 0xc0) == 0x80; ++I)
    --Size;
  return Text.substr(0, Size);
}

/// Returns whether \p C is invalid, a control, a line separator or a mark that
/// reverses the text around it.
inline bool isUnsafe(char32_t C) {
  return C < 0x20 || (C >= 0x7f && C < 0xa0) || (C >= 0x2028 && C <= 0x202e) ||
         (C >= 0x2066 && C <= 0x2069) || C == InvalidByte;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_UTF8_H
