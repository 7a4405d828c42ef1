//===- SharedObjectModule.cpp - The library for it ------------------------===//
//
// It has a recorder of its own, as a VM built as a shared object would.
//
//===----------------------------------------------------------------------===//

#include "Record/Session/Session.h"
#include "phasetime/Record/Scope.h"

extern "C" void runScopes(unsigned Count) {
  static const auto *Running = new auto(phasetime::detail::Session::start({}));
  (void)Running;
  while (Count--) {
    PHASETIME_SCOPE("leaf");
  }
}
