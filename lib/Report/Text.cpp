//===- Text.cpp - Names and numbers as text -------------------------------===//

#include "Report/Text.h"
#include "llvm/Support/ConvertUTF.h"

#include <charconv>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

/// Stands for a byte that begins no valid character.
static constexpr UTF32 Invalid = ~UTF32(0);

/// Removes the first character of \p Text, or else one invalid byte.
static UTF32 takeCharacter(StringRef &Text) {
  const UTF8 *Next = Text.bytes_begin();
  UTF32 C = *Next;
  if (C >= 0x80 && convertUTF8Sequence(&Next, Text.bytes_end(), &C,
                                       strictConversion) != conversionOK)
    C = Invalid;
  Text =
      Text.drop_front(C < 0x80 || C == Invalid ? 1 : Next - Text.bytes_begin());
  return C;
}

/// Returns whether \p C is invalid, a control, a line separator or a mark that
/// reverses the text around it.
static bool isUnsafe(UTF32 C) {
  return C < 0x20 || (C >= 0x7f && C < 0xa0) || (C >= 0x2028 && C <= 0x202e) ||
         (C >= 0x2066 && C <= 0x2069) || C == Invalid;
}

/// Writes \p Text, with \p Escape in place of each character that is unsafe or
/// that \p IsSpecial selects.
template <typename Predicate, typename Fn>
static void writeEscaped(raw_ostream &OS, StringRef Text, Predicate IsSpecial,
                         Fn Escape) {
  auto IsPlainASCII = [&](unsigned char C) {
    return C >= ' ' && C <= '~' && !IsSpecial(C);
  };
  while (true) {
    size_t Plain = 0;
    while (Plain != Text.size() && IsPlainASCII(Text[Plain]))
      ++Plain;
    OS << Text.take_front(Plain);
    Text = Text.drop_front(Plain);
    if (Text.empty())
      return;

    const char *Start = Text.data();
    UTF32 C = takeCharacter(Text);
    StringRef Bytes(Start, Text.data() - Start);
    if (C == '\n')
      OS << "\\n";
    else if (C == '\r')
      OS << "\\r";
    else if (C == '\t')
      OS << "\\t";
    else if (isUnsafe(C) || IsSpecial(C))
      Escape(C, Bytes);
    else
      OS << Bytes;
  }
}

static void writeHex(raw_ostream &OS, uint32_t Value, unsigned Digits) {
  while (Digits--)
    OS << "0123456789abcdef"[(Value >> 4 * Digits) & 15];
}

void phasetime::detail::writeTerminalSafe(raw_ostream &OS, StringRef Name) {
  writeEscaped(
      OS, Name, [](UTF32) { return false; },
      [&](UTF32, StringRef Bytes) {
        for (unsigned char Byte : Bytes)
          writeHex(OS << "\\x", Byte, 2);
      });
}

std::string phasetime::detail::terminalSafe(StringRef Name) {
  std::string Result;
  raw_string_ostream OS(Result);
  writeTerminalSafe(OS, Name);
  return Result;
}

std::string phasetime::detail::markdownSafe(StringRef Name) {
  std::string Result;
  for (char C : terminalSafe(Name)) {
    // Entities, unlike backslashes, hide a tag from every dialect.
    if (C == '<')
      Result += "&lt;";
    else if (C == '>')
      Result += "&gt;";
    else if (C == '&')
      Result += "&amp;";
    else if (StringRef("\\`*_[]|~$").contains(C))
      Result += {'\\', C};
    else
      Result += C;
  }
  return Result;
}

void phasetime::detail::writeJSONString(raw_ostream &OS, StringRef Text) {
  OS << '"';
  writeEscaped(
      OS, Text, [](UTF32 C) { return C == '"' || C == '\\'; },
      [&](UTF32 C, StringRef Bytes) {
        if (isUnsafe(C))
          writeHex(OS << "\\u", C == Invalid ? 0xfffd : C, 4);
        else
          OS << '\\' << Bytes;
      });
  OS << '"';
}

NumberText::NumberText(uint64_t Value) {
  Size = std::to_chars(Digits, std::end(Digits), Value).ptr - Digits;
}

NumberText::NumberText(double Value, int Decimals) {
  char *End = std::to_chars(Digits, std::end(Digits), Value,
                            std::chars_format::fixed, Decimals)
                  .ptr;
  Size = End - Digits;
}

NumberText NumberText::scaled(uint64_t Value, unsigned Decimals) {
  NumberText Result(uint64_t(0));
  char *Next = Result.Digits;
  for (unsigned Place = 0; Value || Place <= Decimals; ++Place, Value /= 10) {
    bool IsTrailing = Next == Result.Digits;
    if (Place == Decimals && !IsTrailing)
      *Next++ = '.';
    if (Value % 10 || !IsTrailing || Place >= Decimals)
      *Next++ = char('0' + Value % 10);
  }
  std::reverse(Result.Digits, Next);
  Result.Size = Next - Result.Digits;
  return Result;
}

std::string phasetime::detail::formatDuration(uint64_t Ns) {
  if (Ns < 1000)
    return std::to_string(Ns) + " ns";
  // Each unit, and how many of the one before it make it.
  static constexpr std::pair<const char *, double> Units[] = {
      {" us", 1000}, {" ms", 1000}, {" s", 1000}, {" min", 60}, {" h", 60}};
  double Value = double(Ns);
  const char *Symbol = "";
  for (auto [Next, Factor] : Units) {
    if (Value < 999.5)
      break;
    Value /= Factor;
    Symbol = Next;
  }
  int Decimals = Value < 9.995 ? 2 : Value < 99.95 ? 1 : 0;
  return NumberText(Value, Decimals).str().str() + Symbol;
}

std::string phasetime::detail::plural(uint64_t Count, StringRef Noun) {
  return std::to_string(Count) + ' ' + Noun.str() + (Count == 1 ? "" : "s");
}

void phasetime::detail::writeBanner(raw_ostream &OS, StringRef Title) {
  static constexpr StringLiteral Rule = "===-----------------------------------"
                                        "--------------------------------------"
                                        "===\n";
  size_t Width = std::min(Title.size() + 8, Rule.size());
  OS << Rule;
  OS.indent((Rule.size() - Width) / 2) << "... " << Title << " ...\n" << Rule;
}
