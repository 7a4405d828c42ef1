//===- Text.cpp - Names and numbers as text -------------------------------===//

#include "Report/Text.h"
#include "Profile/TableWords.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace phasetime;
using namespace phasetime::detail;

TextStream &TextStream::indent(size_t Width) {
  constexpr std::string_view Spaces = "                                ";
  for (; Width > Spaces.size(); Width -= Spaces.size())
    *this << Spaces;
  return *this << Spaces.substr(0, Width);
}

TextStream &TextStream::writeNumber(uint64_t Value) {
  return *this << NumberText(Value);
}

TextStream::TextStream(std::string &Text)
    : Target(&Text), Write([](void *Target, std::string_view More) {
        auto &All = *static_cast<std::string *>(Target);
        if (More.size() == 1)
          All.push_back(More[0]);
        else
          All.append(More);
      }) {}

/// Writes \p Text, with \p Escape in place of each character that is unsafe or
/// that \p IsSpecial selects.
template <typename Predicate, typename Fn>
static void writeEscaped(TextStream OS, std::string_view Text,
                         Predicate IsSpecial, Fn Escape) {
  auto IsPlainASCII = [&](unsigned char C) {
    return C >= ' ' && C <= '~' && !IsSpecial(C);
  };
  while (true) {
    size_t Plain = 0;
    while (Plain != Text.size() && IsPlainASCII(Text[Plain]))
      ++Plain;
    OS << Text.substr(0, Plain);
    Text.remove_prefix(Plain);
    if (Text.empty())
      return;

    const char *Start = Text.data();
    char32_t C = takeCharacter(Text);
    std::string_view Bytes(Start, Text.data() - Start);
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

static void writeHex(TextStream OS, uint32_t Value, unsigned Digits) {
  while (Digits--)
    OS << "0123456789abcdef"[(Value >> 4 * Digits) & 15];
}

std::string detail::terminalSafe(std::string_view Name) {
  std::string Result;
  TextStream OS(Result);
  writeEscaped(
      OS, Name, [](char32_t) { return false; },
      [&](char32_t, std::string_view Bytes) {
        for (unsigned char Byte : Bytes)
          writeHex(OS << "\\x", Byte, 2);
      });
  return Result;
}

#ifdef PHASETIME_WITHOUT_LLVM
std::string detail::demangled(std::string_view Name) {
  return std::string(Name);
}
#endif

std::string detail::backslashed(std::string_view Text,
                                std::string_view Special) {
  std::string Result;
  for (char C : Text)
    Result.append(Special.find(C) != Special.npos, '\\') += C;
  return Result;
}

void detail::writeJSONString(TextStream OS, std::string_view Text) {
  OS << '"';
  writeEscaped(
      OS, Text, [](char32_t C) { return C == '"' || C == '\\'; },
      [&](char32_t C, std::string_view Bytes) {
        if (isUnsafe(C))
          writeHex(OS << "\\u", C == InvalidByte ? 0xfffd : C, 4);
        else
          OS << '\\' << Bytes;
      });
  OS << '"';
}

NumberText::NumberText(uint64_t Value) {
  Size = std::to_chars(Digits, std::end(Digits), Value).ptr - Digits;
}

NumberText::NumberText(double Value, int Decimals) {
  // macOS before 13.3 has no to_chars() for a double.
  char *End =
      Digits + std::snprintf(Digits, sizeof(Digits), "%.*f", Decimals, Value);
  if (Decimals) {
    // The host's locale may have put something else for the point.
    char *Point = Digits + std::strspn(Digits, "-0123456789");
    *Point = '.';
    std::memmove(Point + 1, End - Decimals, Decimals);
    End = Point + 1 + Decimals;
  }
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

/// \p Amount is known to \p Resolution.
template <size_t N>
static std::string threeDigits(uint64_t Amount, uint64_t Resolution,
                               const ScaledUnit (&Units)[N]) {
  double Value = double(Amount), Step = double(Resolution);
  size_t I = 0;
  while (Value >= 999.5 && I + 1 != N) {
    ++I;
    Value /= Units[I].Factor;
    Step /= Units[I].Factor;
  }
  int Decimals = int(decimalsFor(Step, Value < 9.995   ? 2
                                       : Value < 99.95 ? 1
                                                       : 0));
  return std::string(I ? NumberText(Value, Decimals) : NumberText(Amount)) +
         ' ' + Units[I].Symbol;
}

std::string detail::formatDuration(uint64_t Ns, uint64_t ResolutionNs) {
  if (Ns < ResolutionNs)
    return '<' + formatDuration(ResolutionNs, ResolutionNs);
  return threeDigits(Ns, ResolutionNs, DurationUnits);
}

std::string detail::formatBytes(uint64_t Bytes) {
  return threeDigits(Bytes, 0, SizeUnits);
}

std::string detail::formatPercent(uint64_t Part, uint64_t Whole) {
  return std::string(NumberText(shareOf(Part, Whole), 1)) + '%';
}

std::string detail::formatGrowth(double Fraction) {
  // The bounds from a few noisy runs can be astronomical.
  if (Fraction >= 1e4)
    return "+inf";
  std::string Digits(NumberText(std::abs(100 * Fraction), 1));
  return (Fraction < 0 && Digits != "0.0" ? '-' : '+') + Digits + '%';
}

bool detail::isDumbTerminal() {
  const char *Terminal = std::getenv("TERM");
  return Terminal && Terminal == std::string_view("dumb");
}

bool detail::allowsColor() {
  const char *Refusal = std::getenv("NO_COLOR");
  return !(Refusal && *Refusal) && !isDumbTerminal();
}

std::string detail::cannotWrite(std::string_view Path, std::error_code Cause) {
  return "cannot write '" + terminalSafe(Path) + "': " + Cause.message();
}

void detail::writeBanner(TextStream OS, std::string_view Title) {
  static constexpr std::string_view Rule =
      "===-----------------------------------"
      "--------------------------------------"
      "===\n";
  size_t Width = std::min(Title.size() + 8, Rule.size());
  OS << Rule;
  OS.indent((Rule.size() - Width) / 2) << "... " << Title << " ...\n" << Rule;
}
