// An object that would end at once, and so time nothing, draws a warning.
// RUN: %{cxx} -std=c++17 -fsyntax-only -I%{src}/include %s 2>&1 | FileCheck %s

#include "phasetime/Record/Scope.h"
#include "phasetime/Record/Span.h"

using namespace phasetime;

void parse() {
  // CHECK-NOT: warning
  Scope Kept("parse");
  // CHECK: discarded.cpp:[[@LINE+1]]:{{.*}} warning: ignoring
  Scope("parse");
  // CHECK: discarded.cpp:[[@LINE+1]]:{{.*}} warning: ignoring
  Suspension();
  // CHECK: discarded.cpp:[[@LINE+1]]:{{.*}} warning: ignoring
  Span(Phase::get("parse"));
}
