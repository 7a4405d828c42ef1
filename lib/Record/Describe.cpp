//===- Describe.cpp - Saying where a thread is, from a signal handler -----===//

#include "Record/ThreadRecorder.h"
#include "Record/ThreadSlot.h"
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
static void writePath(LineWriter &Out, const ThreadTree &Tree,
                      const Node &Innermost) {
  constexpr std::string_view Separator = " > ", Cut = "... > ";
  const Node *Path[64] = {&Innermost};
  auto NameOf = [](const Node *N) { return Names::entry(N->name()).Name; };
  size_t Length = 1, Bytes = NameOf(&Innermost).size();
  for (const Node *N = &Innermost; N->parent() != ThreadTree::Root;) {
    N = &Tree[N->parent()];
    Bytes += NameOf(N).size() + Separator.size();
    size_t Reserved = N->parent() == ThreadTree::Root ? 0 : Cut.size();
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
  const ThreadRecorder *R = probesOn() ? ThisThread.Recorder : nullptr;
  if (!R)
    return Out.finish();

  bool InScope = R->innermost().Index != ThreadTree::Root;
  if (const UnitState *Unit = R->unit())
    Out << "while compiling " << Unit->name().substr(0, Size / 2)
        << (InScope ? ", " : "");
  if (InScope)
    writePath(Out << "in ", R->tree(), R->innermost());
  return Out.finish();
}
