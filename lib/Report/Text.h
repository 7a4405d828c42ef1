//===- Text.h - Names and numbers as text -----------------------*- C++ -*-===//
//
// A name is any string of bytes that a host or an input file supplied. These
// functions keep it mere text wherever it lands. None depends on the locale.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_TEXT_H
#define PHASETIME_LIB_REPORT_TEXT_H

#include "Profile/UTF8.h"
#include "Profile/Words.h"

#include <system_error>
#include <type_traits>

namespace phasetime::detail {

/// A reference to something that takes text, such as a string or an
/// llvm::raw_ostream. Pass it by value. The two-file build has no LLVM, and
/// iostreams would run code before main.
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

/// Returns \p Name as one line of valid UTF-8 that cannot drive a terminal.
/// Control characters and invalid bytes are spelled "\n", "\t", "\r" or "\x1b".
std::string terminalSafe(std::string_view Name);

/// Writes \p Text as a JSON string, with its quotes. Each invalid byte becomes
/// U+FFFD, and whatever terminalSafe() would spell out is escaped.
void writeJSONString(TextStream OS, std::string_view Text);

/// Returns \p Text with a backslash before each of the characters \p Special.
std::string backslashed(std::string_view Text, std::string_view Special);

/// Returns the source name of an Itanium C++ symbol, or else \p Name itself.
/// A symbol whose source name would be huge stays mangled, as do all in a
/// build without LLVM.
std::string demangled(std::string_view Name);

/// A number as text, held without allocating.
class NumberText {
public:
  explicit NumberText(uint64_t Value);
  /// Rounds as "%.*f" does. \p Value must be finite, and below 1e50.
  NumberText(double Value, int Decimals);
  /// Returns \p Value divided by ten to the power of \p Decimals, exactly.
  static NumberText scaled(uint64_t Value, unsigned Decimals);

  std::string_view str() const { return {Digits, Size}; }
  operator std::string_view() const { return str(); }

private:
  char Digits[64];
  size_t Size = 0;
};

/// A unit, and how many of the one before it make it.
struct ScaledUnit {
  const char *Symbol;
  unsigned Factor;
};

/// The units of formatDuration(), which a page's script is given too.
inline constexpr ScaledUnit DurationUnits[] = {
    {"ns", 1}, {"us", 1000}, {"ms", 1000}, {"s", 1000}, {"min", 60}, {"h", 60}};

/// The units of formatBytes().
inline constexpr ScaledUnit SizeUnits[] = {
    {"B", 1}, {"kB", 1000}, {"MB", 1000}, {"GB", 1000}, {"TB", 1000}};

/// Returns a duration to three digits, in the unit that suits it: "1.25 ms".
/// It has no digit that is finer than a third of \p ResolutionNs, and below
/// that step is "<1 ms".
std::string formatDuration(uint64_t Ns, uint64_t ResolutionNs = 0);

/// Returns a size to three digits, in the decimal unit that suits it: "12.5
/// MB".
std::string formatBytes(uint64_t Bytes);

/// Returns \p Part as a percentage of \p Whole: "12.5%".
std::string formatPercent(uint64_t Part, uint64_t Whole);

/// Returns "+2.5%" for 0.025.
std::string formatGrowth(double Fraction);

/// Returns the strings in \p Parts, with \p Separator between them.
template <typename Range>
std::string joined(const Range &Parts, std::string_view Separator) {
  std::string Text;
  std::string_view Before;
  for (const auto &Part : Parts) {
    Text.append(Before).append(Part);
    Before = Separator;
  }
  return Text;
}

/// Returns what \p Describe makes of the first \p Max of \p Items: "a, b and 3
/// more". A \p Separator, if given, also stands before the "and".
template <typename Range, typename Fn>
std::string listed(const Range &Items, size_t Max, Fn Describe,
                   const char *Separator = nullptr) {
  std::string Text;
  for (size_t I = 0; I != Items.size() && I != Max; ++I)
    Text.append(!I          ? ""
                : Separator ? Separator
                            : ", ")
        .append(Describe(Items[I]));
  if (Items.size() > Max)
    Text.append(Separator ? Separator : " ") +=
        "and " + std::to_string(Items.size() - Max) + " more";
  return Text;
}

/// Returns the length of the words of \p Text that fit in \p Room, or else of
/// the first word.
inline size_t lineLength(std::string_view Text, size_t Room) {
  size_t End = Text.size() > Room ? Text.rfind(' ', Room) : Text.size();
  return End != Text.npos ? End : std::min(Text.find(' '), Text.size());
}

/// Returns \p Part as a percentage of \p Whole, or 0 if that is 0.
inline double percentOf(uint64_t Part, uint64_t Whole) {
  return Whole ? 100 * double(Part) / double(Whole) : 0;
}
/// Does the same for a row, which another tool's rounding can leave above its
/// total, and returns at most 100.
inline double shareOf(uint64_t Part, uint64_t Whole) {
  return percentOf(std::min(Part, Whole), Whole);
}

/// Returns whether a terminal is to get colours, by NO_COLOR and TERM.
bool allowsColor();
/// Returns whether the user's terminal takes no escape sequences.
bool isDumbTerminal();

/// Returns the message for a file that could not be written.
std::string cannotWrite(std::string_view Path, std::error_code Cause);

/// Writes the three lines that head LLVM's reports, around "... Title ...".
void writeBanner(TextStream OS, std::string_view Title);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TEXT_H
