//===- Identity.cpp - Names and ids on Linux ------------------------------===//

#include "Host/Process.h"

#include <cerrno>
#include <cstdlib>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace phasetime;

std::string detail::programName() {
#ifdef __ANDROID__
  return getprogname();
#else
  return program_invocation_short_name;
#endif
}

ThreadId phasetime::currentThreadId() { return syscall(SYS_gettid); }

std::string detail::currentThreadName() {
  char Name[16] = {};
  prctl(PR_GET_NAME, Name);
  return Name;
}

void detail::setCurrentThreadName(const std::string &Name) {
  prctl(PR_SET_NAME, Name.c_str());
}
