/*===- Version.h - The version of PhaseTime -----------------------*- C -*-===*\
|*
|*   #if PHASETIME_VERSION_NUMBER >= PHASETIME_MAKE_VERSION(0, 2, 0)
|*     if (phasetime_version() < PHASETIME_VERSION_NUMBER)
|*       puts("the library is older than its headers");
|*   #endif
|*
\*===----------------------------------------------------------------------===*/

#ifndef PHASETIME_VERSION_H
#define PHASETIME_VERSION_H

/* The build reads the project's version from these three lines. */
#define PHASETIME_VERSION_MAJOR 0
#define PHASETIME_VERSION_MINOR 3
#define PHASETIME_VERSION_PATCH 0

#define PHASETIME_MAKE_VERSION(Major, Minor, Patch)                            \
  ((Major) * 10000 + (Minor) * 100 + (Patch))
#define PHASETIME_VERSION_NUMBER                                               \
  PHASETIME_MAKE_VERSION(PHASETIME_VERSION_MAJOR, PHASETIME_VERSION_MINOR,     \
                         PHASETIME_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

/** Returns the PHASETIME_VERSION_NUMBER of the library that is running. */
int phasetime_version(void);

#ifdef __cplusplus
}
#endif

#endif /* PHASETIME_VERSION_H */
