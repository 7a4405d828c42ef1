//===- TextStream.cpp - Where the writers put their text ------------------===//

#include "Report/TextStream.h"
#include "Report/Text.h"

#include <utility>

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

TextStream::TextStream(std::string *Text)
    : Target(Text), Write([](void *Target, std::string_view More) {
        auto &All = *static_cast<std::string *>(Target);
        if (More.size() == 1)
          All.push_back(More[0]);
        else
          All.append(More);
      }) {}

std::string TextBuffer::take() { return std::exchange(Text, {}); }
