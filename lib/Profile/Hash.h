//===- Hash.h - Hashing and comparing short names ---------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_HASH_H
#define PHASETIME_LIB_PROFILE_HASH_H

#include <cstdint>
#include <cstring>
#include <string_view>

namespace phasetime::detail {

template <typename Word> Word wordAt(std::string_view Text, size_t Offset) {
  Word Value;
  std::memcpy(&Value, Text.data() + Offset, sizeof(Value));
  return Value;
}

/// Returns the last eight bytes of \p Text. Of a shorter text, it returns a
/// number that no other text of that size has.
inline uint64_t lastWordOf(std::string_view Text) {
  size_t Size = Text.size();
  if (Size >= 8)
    return wordAt<uint64_t>(Text, Size - 8);
  if (Size >= 4)
    return uint64_t(wordAt<uint32_t>(Text, 0)) << 32 |
           wordAt<uint32_t>(Text, Size - 4);
  uint64_t Word = 0;
  for (char C : Text)
    Word = Word << 8 | uint8_t(C);
  return Word;
}

/// Mixes \p Text into \p Hash a word at a time. It is inline, which std::hash
/// is not, and a scope made by name waits for it.
inline uint64_t hashText(std::string_view Text, uint64_t Hash = 0) {
  auto Add = [&](uint64_t Word) {
    Hash = (Hash ^ Word) * 0x9e3779b97f4a7c15;
    Hash ^= Hash >> 32;
  };
  for (size_t Offset = 0; Offset + 8 < Text.size(); Offset += 8)
    Add(wordAt<uint64_t>(Text, Offset));
  Add(lastWordOf(Text) + Text.size());
  return Hash;
}

/// Does what == does, with no call for a text of up to eight bytes.
inline bool isSameText(std::string_view A, std::string_view B) {
  return A.size() == B.size() &&
         (A.size() <= 8 ? lastWordOf(A) == lastWordOf(B) : A == B);
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_HASH_H
