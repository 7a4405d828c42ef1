/* A consumer in C. */

#include "phasetime/Adapters/CAPI.h"

int main(void) {
  return phasetime_start(NULL, NULL, 0) ||
         phasetime_leave(phasetime_enter(phasetime_get_phase("parse", NULL))) ||
         phasetime_finish();
}
