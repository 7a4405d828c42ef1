//===- IgnoredFlags.cpp - The flags, in a host that is not timed ----------===//
//
// A build that passes -time-phases must not fail for want of a back end. So the
// plugin then loads this library, which serves LLVM 14 to 22.
//
//===----------------------------------------------------------------------===//

#include "Profile/Words.h"
#include "llvm/Support/CommandLine.h"

#include <cstring>

namespace cl = llvm::cl;
using llvm::StringRef;

namespace {

/// Accepts and ignores every flag that begins with -time-phases. Between those
/// versions, cl::Option differs only in its last member: a set, which they all
/// read as empty if it is all zeros.
class IgnoredFlags final : public cl::Option {
public:
  IgnoredFlags() : Option(cl::ZeroOrMore, cl::ReallyHidden) {
    std::memset(static_cast<void *>(&Subs), 0, sizeof(Subs));
    ArgStr = phasetime::detail::MainFlag;
    setFormattingFlag(cl::Prefix);
    // This gives way to the real flags, or to another copy of the plugin.
    setMiscFlag(cl::DefaultOption);
    addArgument();
  }

private:
  bool handleOccurrence(unsigned, StringRef, StringRef) override {
    return false;
  }
  size_t getOptionWidth() const override { return 0; }
  void printOptionInfo(size_t) const override {}
  void printOptionValue(size_t, bool) const override {}
  void setDefault() override {}

  [[maybe_unused]] void *RoomForALargerSet[4] = {};
};

} // namespace

[[gnu::constructor]] static void addIgnoredFlags() { new IgnoredFlags; }
