//===- FrameStack.cpp - One thread's open scopes --------------------------===//

#include "Record/FrameStack.h"
#include "Record/Limits.h"

#include <algorithm>

using namespace phasetime::detail;

FrameStack::FrameStack() {
  constexpr size_t FirstSize = 32;
  Bottom = Arrays.emplace_back(std::make_unique<Frame[]>(FirstSize)).get();
  Limit = Bottom + FirstSize - 1;
  Bottom->Tag.set(BottomTag);
  Top.set(Bottom);
}

bool FrameStack::grow() {
  size_t Size = Limit - Bottom + 1;
  if (Size >= limits::OpenScopes || !tryAllocating([&] {
        Arrays.push_back(std::make_unique<Frame[]>(Size * 2));
      }))
    return false;

  Frame *New = Arrays.back().get();
  for (size_t I = 0; I != Size; ++I) {
    New[I].Running.set(Bottom[I].Running.get());
    New[I].Tag.set(Bottom[I].Tag.get());
    New[I].Start.set(Bottom[I].Start.get());
  }
  Bottom = New;
  Limit = New + Size * 2 - 1;
  Top.publish(New + Size - 1);
  return true;
}

Frame *FrameStack::find(Token T) const {
  for (Frame *F = &top(); F != Bottom; --F)
    if (F->token() == T)
      return F;
  return nullptr;
}

auto FrameStack::firstNoteFrom(const Frame &F)
    -> std::vector<PlacedNote>::iterator {
  return std::partition_point(
      Notes.begin(), Notes.end(),
      [&](const PlacedNote &N) { return Bottom + N.Depth < &F; });
}

FrameNote *FrameStack::noteOf(const Frame &F) {
  return F.is(Frame::Noted) ? &firstNoteFrom(F)->Note : nullptr;
}

bool FrameStack::reserveNote() {
  return Notes.size() != Notes.capacity() ||
         tryAllocating([&] { Notes.reserve(Notes.size() * 2 + 2); });
}

FrameNote &FrameStack::addNote(Frame &F, FrameNote Note) {
  auto Place = firstNoteFrom(F);
  UnitState *Unit = Note.Unit.get();
  if (!Unit && Place != Notes.begin())
    Unit = Place[-1].InnermostUnit;
  F.Tag.set(F.Tag.get() | Frame::Noted);
  return Notes.insert(Place, {size_t(&F - Bottom), Unit, std::move(Note)})
      ->Note;
}

FrameNote FrameStack::popNote() {
  FrameNote Note = std::move(Notes.back().Note);
  Notes.pop_back();
  return Note;
}
