//===- SharingTest.cpp - Tests of freeing late and of waiting -------------===//

#include "Record/Sharing.h"

#include <gtest/gtest.h>
#include <thread>

using namespace phasetime::detail;

TEST(SharedSlot, ClearsOnlyWhatItHolds) {
  SharedSlot<int> Slot;
  auto Held = std::make_shared<int>(1);
  int Other = 2;
  EXPECT_FALSE(Slot.clear(nullptr));
  Slot.set(Held);
  EXPECT_FALSE(Slot.clear(&Other));
  EXPECT_EQ(Slot.get(), Held);
  EXPECT_TRUE(Slot.clear(Held.get()));
  EXPECT_EQ(Slot.get(), nullptr);
  EXPECT_EQ(Held.use_count(), 1);
}

TEST(SharedSlot, FreesAllThatItHeldBesideAReader) {
  SharedSlot<int> Slot;
  auto Held = std::make_shared<int>(7);
  std::atomic<bool> Done{false};
  Slot.set(Held);
  std::thread Reader([&] {
    while (!Done)
      ASSERT_EQ(*Slot.get(), 7);
  });
  for (int I = 0; I != 100000; ++I)
    Slot.set(Held);
  Done = true;
  Reader.join();
  Slot.clear(Held.get());
  EXPECT_EQ(Held.use_count(), 1);
}

TEST(LateFreed, WaitsForReadersUntilTheNextOne) {
  SharedSlot<int> Slot;
  auto Held = std::make_shared<int>(1);
  Slot.set(Held);
  {
    ReadGuard Reading;
    Slot.set(nullptr);
  }
  EXPECT_EQ(Held.use_count(), 2);
  Slot.clear(nullptr);
  EXPECT_EQ(Held.use_count(), 1);
}

TEST(Turn, GivesUpOnAHolderThatMakesNoProgress) {
  PatientLock Lock;
  {
    Turn First(Lock);
    EXPECT_TRUE(First);
    EXPECT_FALSE(Turn(Lock, std::chrono::milliseconds(1)));
  }
  EXPECT_TRUE(Turn(Lock));
}
