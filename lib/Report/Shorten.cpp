//===- Shorten.cpp - Long names in little room ----------------------------===//

#include "Report/Shorten.h"
#include "Profile/Includes.h"
#include "Profile/Sort.h"
#include "Report/Text.h"

#include "Profile/Paths.h"
#include "Profile/TemplateName.h"
#include <algorithm>
#include <string_view>
#include <tuple>

using namespace phasetime;
using detail::Ellipsis;

namespace {

/// A part of a C++ name that can be left out.
struct Omission {
  /// In the order in which they go.
  enum Kind {
    Package,
    ReturnType,
    InnerQualifier,
    Arguments,
    OuterQualifier
  } What;
  /// The number of brackets around it.
  size_t Depth;
  size_t Begin, End;
};

/// A name that is being shortened.
class Shortener {
public:
  /// \p Telling holds the positions at which \p Name differs from others.
  Shortener(std::string Name, std::vector<size_t> Telling, size_t Width)
      : Text(std::move(Name)), Telling(std::move(Telling)), Width(Width),
        Size(Text.size()) {}

  std::string run() &&;

private:
  /// Marks a byte that was left out, so that positions stay valid.
  static constexpr char Gone = '\0';

  void omit(const Omission &Part);
  /// Removes the bytes that are Gone.
  void compact();
  std::string cutToFit() const;
  /// Returns the whole characters between two positions.
  std::string slice(size_t Begin, size_t End) const;

  std::string Text;
  std::vector<size_t> Telling;
  const size_t Width;
  /// The number of bytes that are not Gone.
  size_t Size;
};

} // namespace

static std::vector<Omission> findOmissions(std::string_view Text) {
  std::vector<Omission> Parts;
  // The package of a method such as "java.util.HashMap.get(Object)".
  size_t Class =
      Text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.");
  if (Class != Text.npos && Class && Text[Class - 1] == '.' &&
      Text.find('(', Class) != Text.npos)
    Parts.push_back({Omission::Package, 0, 0, Class});
  const std::vector<size_t> Ends = detail::findListEnds(Text);
  std::vector<size_t> Open;
  size_t NameBegin = 0;
  for (size_t I = 0, Word = 0; I != Text.size(); ++I) {
    char C = Text[I];
    if (detail::isWordByte(C))
      continue;
    // Only a function template's name has a return type.
    if (Open.empty() && C == ' ' &&
        Text.compare(Word, I - Word, "operator") != 0)
      NameBegin = I + 1;
    else if (Open.empty() && C == '(' && I && Text[I - 1] == '>')
      Parts.push_back({Omission::ReturnType, 0, 0, NameBegin});

    if (Ends[I]) {
      Open.push_back(I);
    } else if (!Open.empty() && I == Ends[Open.back()]) {
      Parts.push_back({Omission::Arguments, Open.size(), Open.back() + 1, I});
      Open.pop_back();
    } else if (Text.compare(I, 2, "::") == 0) {
      // One that ends in a list stays, but may still be the last.
      Parts.push_back(
          {Open.empty() ? Omission::OuterQualifier : Omission::InnerQualifier,
           Open.size(), Word, Word == I ? I : I + 2});
    }
    Word = I + 1;
  }

  // The last qualifier is most often the class of a method, which must stay.
  auto Last = std::find_if(Parts.rbegin(), Parts.rend(), [](const Omission &P) {
    return P.What == Omission::OuterQualifier;
  });
  if (Last != Parts.rend())
    Parts.erase(std::next(Last).base());

  // Deepest first. Lists go from the right, since parameters and defaulted
  // template arguments say least, and qualifiers from the left.
  auto Order = [](const Omission &P) {
    return std::tuple(P.What, ~P.Depth,
                      P.What == Omission::Arguments ? ~P.Begin : P.Begin);
  };
  detail::sortBy(Parts, [&](const Omission &A, const Omission &B) {
    return Order(A) < Order(B);
  });
  return Parts;
}

std::string_view detail::dropReturnType(std::string_view Name) {
  for (const Omission &Part : findOmissions(Name))
    if (Part.What == Omission::ReturnType)
      return Name.substr(Part.End);
  return Name;
}

void Shortener::omit(const Omission &Part) {
  if (std::any_of(Telling.begin(), Telling.end(), [&](size_t At) {
        return At >= Part.Begin && At <= Part.End;
      }))
    return;
  bool IsMarked =
      Part.What == Omission::Arguments || Part.What == Omission::Package;
  std::string_view Mark = IsMarked ? Ellipsis : "";
  char *Begin = &Text[Part.Begin], *End = Begin + (Part.End - Part.Begin);
  size_t Present = End - Begin - std::count(Begin, End, Gone);
  if (Present <= Mark.size())
    return;
  std::fill(std::copy(Mark.begin(), Mark.end(), Begin), End, Gone);
  Size -= Present - Mark.size();
}

void Shortener::compact() {
  for (size_t &At : Telling)
    At -= std::count(Text.data(), Text.data() + At, Gone);
  Text.erase(std::remove(Text.begin(), Text.end(), Gone), Text.end());
}

std::string Shortener::slice(size_t Begin, size_t End) const {
  std::string_view Head = detail::firstBytes(Text, End);
  while (Begin < Head.size() && detail::firstBytes(Head, Begin).size() != Begin)
    ++Begin;
  return std::string(Head.substr(std::min(Begin, Head.size())));
}

std::string Shortener::cutToFit() const {
  const std::string Dots(Ellipsis);
  size_t Room = Width - Dots.size();
  size_t Folder = Text.find('/', Size - Room);
  bool IsPath = Folder != Text.npos;
  size_t HeadEnd = IsPath ? 0 : Room / 2;
  size_t TailBegin = IsPath ? Folder : Size - (Room - HeadEnd);
  auto Lost = std::find_if(Telling.begin(), Telling.end(), [&](size_t At) {
    return At >= HeadEnd && At < TailBegin;
  });
  if (Lost == Telling.end())
    return slice(0, HeadEnd) + Dots + slice(TailBegin, Size);

  // Keep three equal parts: the start, the difference and the end.
  size_t Third = (Room - Dots.size()) / 3;
  size_t Middle = std::clamp(*Lost, Third + Third / 2, Size - 2 * Third);
  if (*Lost < Middle + Third - Third / 2)
    Middle -= Third / 2;
  return slice(0, Third) + (Middle == Third ? "" : Dots) +
         slice(Middle, Middle + Third) +
         (Middle == Size - 2 * Third ? "" : Dots) + slice(Size - Third, Size);
}

std::string detail::bareChain(std::string_view Chain) {
  std::vector<std::string_view> Files = filesOfChain(Chain);
  for (std::string_view &File : Files)
    File = baseName(File);
  return joined(Files, IncludeArrow);
}

/// Returns a chain as near to \p Width as it gets with both its ends.
static std::string shortenChain(std::string_view Text, size_t Width) {
  const std::string_view Arrow = detail::IncludeArrow;
  std::vector<std::string_view> Files = detail::filesOfChain(Text);
  auto IsTooWide = [&] { return detail::joined(Files, Arrow).size() > Width; };

  for (size_t I = Files.size() - 1; I && IsTooWide(); --I)
    Files[I] = detail::baseName(Files[I]);
  // The source file's folders may be all that tells two chains apart.
  while (IsTooWide() && Files[0] != detail::baseName(Files[0]))
    Files[0].remove_prefix(Files[0].find_first_of("/\\") + 1);
  // The user's own files come first, so those at the far end go.
  while (IsTooWide() && Files.size() > 3) {
    Files.erase(Files.end() - 2);
    Files.end()[-2] = Ellipsis;
  }
  return detail::joined(Files, Arrow);
}

std::string Shortener::run() && {
  // Leaving out nested lists takes quadratic time.
  constexpr size_t MaxParsedSize = 16384;
  if (Size <= Width || Size > MaxParsedSize)
    return Size > Width ? cutToFit() : std::move(Text);
  if (Text.find(detail::IncludeArrow) != Text.npos) {
    Text = shortenChain(Text, Width);
    Size = Text.size();
    Telling.clear();
  } else {
    for (const Omission &Part : findOmissions(Text))
      if (Size > Width)
        omit(Part);
    compact();
  }
  return Size > Width ? cutToFit() : std::move(Text);
}

std::string detail::shorten(const std::string &Name, size_t Width) {
  return Shortener(Name, {}, Width).run();
}

std::vector<std::string>
detail::shortenApart(const std::vector<std::string> &Names, size_t Width) {
  std::vector<std::string> Alone, Result;
  Alone.reserve(Names.size());
  for (const std::string &Name : Names)
    Alone.push_back(shorten(Name, Width));

  for (size_t I = 0; I != Names.size(); ++I) {
    const std::string &Name = Names[I];
    std::vector<size_t> Telling;
    for (size_t J = 0; Name.size() > Width && J != Names.size(); ++J)
      if (Alone[J] == Alone[I] && Names[J] != Name)
        Telling.push_back(std::mismatch(Name.begin(), Name.end(),
                                        Names[J].begin(), Names[J].end())
                              .first -
                          Name.begin());
    Result.push_back(Shortener(Name, std::move(Telling), Width).run());
  }
  return Result;
}
