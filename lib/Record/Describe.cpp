//===- Describe.cpp - Saying where a thread is, from a signal handler -----===//

#include "Record/Thread/ThreadRecorder.h"
#include "phasetime/Record/Control.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// Appends to a fixed buffer, dropping what does not fit.
class LineWriter {
public:
  LineWriter(char *Buffer, size_t Size) : Buffer(Buffer), Limit(Size - 1) {}

  size_t room() const { return Limit - Length; }

  LineWriter &operator<<(std::string_view Text) {
    // A name must not break the line or steer a terminal.
    for (char C : Text.substr(0, room()))
      Buffer[Length++] = uint8_t(C) < ' ' || C == '\x7f' ? '?' : C;
    return *this;
  }

  size_t finish() {
    Buffer[Length] = 0;
    return Length;
  }

private:
  char *Buffer;
  size_t Limit;
  size_t Length = 0;
};

} // namespace

/// Writes the path to \p Innermost, without its outer end if room is short.
/// If it is folded, the path leads through \p Leaf.
static void writePath(LineWriter &Out, const Node &Innermost,
                      const Node *Leaf) {
  constexpr std::string_view Separator = " > ", Cut = "... > ";
  const Node *Path[64] = {&Innermost};
  auto NameOf = [](const Node *N) { return Names::entry(N->Name).Name; };
  size_t Length = 1, Bytes = NameOf(&Innermost).size();
  for (const Node *N = Leaf ? Leaf : Innermost.Parent; N && N->Name;
       N = N->Parent) {
    Bytes += NameOf(N).size() + Separator.size();
    size_t Reserved = N->Parent->Name ? Cut.size() : 0;
    if (Length == std::size(Path) || Bytes + Reserved > Out.room()) {
      Out << Cut;
      break;
    }
    Path[Length++] = N;
  }
  while (Length--)
    Out << NameOf(Path[Length]) << (Length ? Separator : "");
}

size_t phasetime::describeOpenScopes(char *Buffer, size_t Size) noexcept {
  if (!Buffer || !Size)
    return 0;
  LineWriter Out(Buffer, Size);
  const ThreadRecorder *R = probesOn() ? ownRecorder() : nullptr;
  if (!R)
    return Out.finish();

  bool InScope = R->running().Name;
  if (const UnitState *Unit = R->unit())
    Out << "while compiling " << Unit->name().substr(0, Size / 2)
        << (InScope ? ", " : "");
  if (InScope)
    writePath(Out << "in ", R->running(), R->leaf());
  return Out.finish();
}
