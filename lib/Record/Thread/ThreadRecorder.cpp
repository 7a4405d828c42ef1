//===- ThreadRecorder.cpp - A recorder's life and settings ----------------===//

#include "Record/Thread/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

static Frame ClosedFrame{SingleWriter<Token>(Frame::BottomTag)};
Cursor detail::ClosedCursor{SingleWriter<Frame *>(&ClosedFrame)};

/// Each thread numbers its scopes from a start of its own, so a token from one
/// thread matches nothing on another, and a fiber can take its tokens along.
static std::atomic<Token> NextFirstToken{Frame::TokenStep};
static constexpr Token TokensPerThread = Token(1) << 42;

Token detail::nextFirstToken() { return NextFirstToken; }

ThreadRecorder::ThreadRecorder(RecorderConfig &Config, std::string_view Name)
    : LastToken(NextFirstToken.fetch_add(TokensPerThread)),
      Last(Config.Time.read()),
      LongInterval(Config.Time.toTicks(OffCpuWatch::LongIntervalNs)),
      SampledTime(Config.Time.Sampled), Config(Config), Present(Last),
      WantsLatency(Config.wants(Metric::Latency)),
      WantsSeries(Config.wants(Metric::Series)),
      HasRoot(!Config.Options.Root.empty()),
      Tree(Config.Options.TreeNodes, /*NeedsExtras=*/!Config.Metrics.empty()),
      Track(++Config.NumTracks) {
  constexpr size_t FirstStackSize = 16;
  Bottom = Stacks.emplace_back(new Frame[FirstStackSize]).get();
  Limit = Bottom + FirstStackSize - 1;
  Bottom->Tag.set(Frame::BottomTag);
  Bottom->Running.set(&Tree.root());
  Top.set(Bottom);

  if (Config.Timeline)
    Events = std::make_unique<EventRing>();
  if (Config.System)
    Due = Watch.emplace(*Config.System, Config.Time, Config.wants(Metric::Cpu))
              .due();
  // The step clock's profiles must not depend on the machine, and the watch
  // gives the CPU time for far less than a meter would.
  for (unsigned Meter = 0; Meter != AllocatedBytes; ++Meter)
    if (Config.Time.Precise && Config.wants(MeterMetrics[Meter]) &&
        !(Meter == ResourceMeter::CpuNs && Watch))
      Used.open(Meter);
  HasCpuTime =
      Config.wants(Metric::Cpu) && (Watch || Used.has(ResourceMeter::CpuNs));

  UsualLane = Events || WantsLatency ? Frame::Observed : PlainLane;
  if (SampledTime)
    UsualLane |= Frame::Sampled;
  else if (!Config.Time.IsCounter || Used.any())
    UsualLane |= NoLane;
  if (WantsSeries)
    beginSlice();
  setName(Name);
}

ThreadRecorder::~ThreadRecorder() {
  ::operator delete(ReusableUnit);
  for (Frame *F = Bottom; F <= Limit; ++F)
    delete F->Note;
  for (SpanSlot *Slot = NewestSpan.get(); Slot;)
    delete std::exchange(Slot, Slot->Older);
}

void ThreadRecorder::setName(std::string_view New) {
  New = firstBytes(New, limits::ThreadNameLength);
  for (size_t I = 0; I != limits::ThreadNameLength; ++I)
    Name[I].set(I < New.size() ? New[I] : 0);
}

std::string ThreadRecorder::name() const {
  std::string Text;
  for (const auto &Slot : Name) {
    char C = Slot.get();
    if (!C)
      break;
    Text += C;
  }
  return Text;
}

void ThreadRecorder::setEpoch(uint32_t Current) {
  SeenEpoch = Current;
  GroupsMayBeOff = Config.Groups.mayBeOff();
  chooseLane(Unit.get());
}

PHASETIME_NOINLINE bool ThreadRecorder::askWhetherOn(const Phase &P) {
  if (verdictOn(P) == ~SeenEpoch)
    return false;
  bool IsOn = Config.Groups.isOn(Names::entry(Names::idOf(P)).Group);
  Names::setVerdict(P, IsOn ? SeenEpoch : ~SeenEpoch);
  return IsOn;
}

PHASETIME_NOINLINE bool ThreadRecorder::growStack() {
  size_t Size = Limit - Bottom + 1;
  if (Size >= limits::OpenScopes || !allocating([&] {
        Stacks.push_back(std::make_unique<Frame[]>(Size * 2));
      })) {
    countOverflow();
    return false;
  }
  Frame *New = Stacks.back().get();
  std::copy_n(Bottom, Size, New);
  Bottom = New;
  Limit = New + Size * 2 - 1;
  Top.publish(New + Size - 1);
  return true;
}
