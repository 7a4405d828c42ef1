/*===- CAPI.h - PhaseTime for C and foreign-function interfaces ---*- C -*-===*\
|*
|*   static void load(void) {
|*     PHASETIME_BEGIN(S, "load");
|*     ...
|*     PHASETIME_END(S);
|*   }
|*   int main(int Argc, char **Argv) {
|*     phasetime_start_from_args(&Argc, Argv);
|*     load();
|*   }
|*
|* This header is C99. No function takes a structure by value, a callback or a
|* variable number of arguments, so JNI, ctypes and JIT-compiled code can call
|* them all.
|*
|* - Any thread may call any function, whether or not anything is recorded.
|* - Strings end in a null and are copied. An optional one may be NULL.
|* - A result passed by pointer may be NULL if it is not wanted.
|* - A function that returns a handle returns NULL if a required string is NULL,
|*   or if memory runs out.
|* - As with free(), a destroy function ignores NULL and ends the handle's life.
|*
\*===----------------------------------------------------------------------===*/

#ifndef PHASETIME_ADAPTERS_CAPI_H
#define PHASETIME_ADAPTERS_CAPI_H

#include "phasetime/Version.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming): these are C's conventions. */

/** The result of a call. No error leaves the library in a bad state. */
typedef enum phasetime_status {
  PHASETIME_OK = 0,
  /** A null handle, or a value out of range. The call did nothing. */
  PHASETIME_BAD_ARGUMENT = 1,
  /** The call does not fit those before it. */
  PHASETIME_BAD_ORDER = 2,
  /** A flag is unknown or has a bad value. Nothing was started. */
  PHASETIME_BAD_FLAGS = 3,
  /** The system cannot provide it, or memory ran out. */
  PHASETIME_UNAVAILABLE = 4
} phasetime_status;

/** Returns a description of \p Status that lives as long as the library. */
const char *phasetime_status_text(phasetime_status Status);

/** Stands for a figure that was not measured. */
#define PHASETIME_ABSENT UINT64_MAX

/*===- Recording and reports ----------------------------------------------===*/

/** Applies PHASETIME_OPTIONS and then the optional \p Flags and, if they hold
 * -time-phases, records until phasetime_finish() or exit(). For bad flags it
 * puts the cause in \p Message, cut to \p MessageSize bytes with its null. It
 * is BAD_ORDER to start twice without finishing. */
phasetime_status phasetime_start(const char *Flags, char *Message,
                                 size_t MessageSize);

/** As phasetime_start(), with the -time-phases flags among main()'s arguments,
 * which it takes out. It leaves all that follows "--", and any unknown flag
 * that follows an operand. It prints an error for each bad flag. */
phasetime_status phasetime_start_from_args(int *Argc, char **Argv);

/** As above, for a host that passes some arguments on, as a VM does to its
 * script. It leaves those from Argv[End] on; or, given PHASETIME_FIRST_OPERAND,
 * those from the first that is not an option or the value of one of its flags.
 */
phasetime_status phasetime_start_from_own_args(int *Argc, char **Argv, int End);
#define PHASETIME_FIRST_OPERAND (-1)

/** Returns a description of each flag, for the host's own help text. It lives
 * as long as the library. */
const char *phasetime_flag_help(void);

/** Reports what has been recorded so far, where the flags say, and goes on. */
phasetime_status phasetime_report(void);

/** Stops recording and reports. */
phasetime_status phasetime_finish(void);

/** Sets \p Text to a report of what has been recorded so far, or to NULL on an
 * error. Pass it to phasetime_free(). It ends in a null that \p Length does not
 * count. The optional \p Flags, such as "-time-phases-format=json", alone give
 * its form; \p Message is as for phasetime_start(). */
phasetime_status phasetime_format_report(const char *Flags, char **Text,
                                         size_t *Length, char *Message,
                                         size_t MessageSize);
void phasetime_free(char *Text);

/** Returns nonzero if timing is on. */
int phasetime_is_recording(void);

/** Drops all that has been recorded, such as warm-up. */
void phasetime_reset(void);

/** Leaves all threads out of the profile from a call with \p Suspended nonzero
 * until a call with 0. The pairs nest. */
void phasetime_suspend_recording(int Suspended);

/** Switches a group's phases on or off, for scopes begun from now on. */
phasetime_status phasetime_enable_group(const char *Group, int Enabled);

/** Names the calling thread in reports. */
phasetime_status phasetime_set_thread_name(const char *Name);

/** For an allocator to call: charges \p Bytes to the innermost scope, under
 * -time-phases-metrics=memory. It never allocates or locks. */
void phasetime_note_allocation(size_t Bytes);

/** Describes what the calling thread is doing, in at most \p Size bytes with
 * the null. Returns the length: 0 outside any scope. Safe in a signal handler.
 */
size_t phasetime_describe_scopes(char *Buffer, size_t Size);

/*===- Phases and scopes --------------------------------------------------===*/

/** A named kind of work. It lives as long as the library. */
typedef struct phasetime_phase phasetime_phase;

/** Returns the phase with this name and optional group. Keep it, to save the
 * look-up. */
const phasetime_phase *phasetime_get_phase(const char *Name, const char *Group);

/** Sets \p Depth to the number of the phase's scopes open on this thread. */
phasetime_status phasetime_phase_depth(const phasetime_phase *Phase,
                                       uint64_t *Depth);

/** Gives a phase's figures so far, over all threads. It costs as much as a
 * report. */
phasetime_status phasetime_phase_totals(const phasetime_phase *Phase,
                                        uint64_t *Count, uint64_t *SelfNs,
                                        uint64_t *InclusiveNs,
                                        uint64_t *SuspendedNs);

/** One activation of a phase. It points to nothing, so a stale one is harmless.
 * 0 is the null scope. Others belong to the thread or fiber that began them. */
typedef uint64_t phasetime_scope;

/** Begins a scope. Returns 0 only for a null \p Phase. */
phasetime_scope phasetime_enter(const phasetime_phase *Phase);

/** Ends a scope. While recording, it is BAD_ORDER, and is counted in the
 * report, if the scope is not open or if others inside it are; those end too.
 */
phasetime_status phasetime_leave(phasetime_scope Scope);

/** Ends \p Scope and returns a scope of \p Next in its place, with one clock
 * read. Returns 0, and does nothing, if either argument is null. */
phasetime_scope phasetime_switch(phasetime_scope Scope,
                                 const phasetime_phase *Next);

/** Stop and restart a scope's own clocks, around a wait for a lock or I/O. */
phasetime_status phasetime_suspend(phasetime_scope Scope);
phasetime_status phasetime_resume(phasetime_scope Scope);

/** Labels a scope in the timeline. Ask first whether one is being recorded, if
 * \p Text takes time to make. */
phasetime_status phasetime_set_detail(phasetime_scope Scope, const char *Text);
int phasetime_wants_detail(void);

/** A place among the open scopes and subjects, for a catch site. 0 is null. */
typedef uint64_t phasetime_mark;

/** Returns the present place. Call it before setjmp(), or a protected call. */
phasetime_mark phasetime_set_mark(void);

/** Ends the scopes and the subjects begun since \p Mark, which is no misuse. It
 * is BAD_ORDER, and ends none, if a scope that was open at the mark has ended.
 */
phasetime_status phasetime_unwind(phasetime_mark Mark);

/*===- Units of work, and work that moves ---------------------------------===*/

/** One piece of work, such as the compilation of a function. */
typedef struct phasetime_unit phasetime_unit;

/** A place in the call tree, that any thread may use at any later time. */
typedef struct phasetime_handoff phasetime_handoff;

/** The scopes of one fiber or coroutine. */
typedef struct phasetime_fiber phasetime_fiber;

/** How a unit ended. Its time counts whichever it is. */
enum { PHASETIME_SUCCEEDED = 0, PHASETIME_FAILED = 1, PHASETIME_ABANDONED = 2 };

/** \p Kind is one of a few, such as a JIT's tiers; by default "function". */
phasetime_unit *phasetime_unit_create(const char *Name, const char *Kind);

/** Sets the sizes before and after the work. PHASETIME_ABSENT leaves one as it
 * is. BAD_ORDER once the unit is finished. */
phasetime_status phasetime_unit_set_sizes(phasetime_unit *Unit, uint64_t Input,
                                          uint64_t Output);

/** Sets how long the unit waited for a thread, which is no part of its cost.
 * BAD_ORDER once the unit is finished. */
phasetime_status phasetime_unit_set_queue_wait(phasetime_unit *Unit,
                                               uint64_t Ns);

/** Names the source file that the unit came from. BAD_ORDER once the unit is
 * finished. */
phasetime_status phasetime_unit_set_file(phasetime_unit *Unit,
                                         const char *Path);

/** Counts the unit in the profile. BAD_ORDER the second time. */
phasetime_status phasetime_unit_finish(phasetime_unit *Unit, int Outcome);

/** Also says why it ended so. Reports sum counts and wasted time by the
 * optional \p Reason, so give one of a few, such as "too large". */
phasetime_status phasetime_unit_finish_with_reason(phasetime_unit *Unit,
                                                   int Outcome,
                                                   const char *Reason);

/** Sets \p Ns to the time that the unit's scopes have taken. With timing off it
 * is the time for which any of them was open; one that longjmp skipped stays
 * open until the unit is finished. Up to 1,024 scopes of all units are timed so
 * at once. */
phasetime_status phasetime_unit_cost(const phasetime_unit *Unit, uint64_t *Ns);

/** Finishes the unit as abandoned, unless it was finished. */
void phasetime_unit_destroy(phasetime_unit *Unit);

/** Returns the place of the calling thread's innermost scope. */
phasetime_handoff *phasetime_handoff_create(void);
void phasetime_handoff_destroy(phasetime_handoff *Handoff);

/** As phasetime_enter(), for a scope whose time also goes to \p Unit, and that
 * appears under the place \p From. Either may be NULL. */
phasetime_scope phasetime_enter_for(const phasetime_phase *Phase,
                                    phasetime_unit *Unit,
                                    const phasetime_handoff *From);

/** An activation that any thread may end, such as an asynchronous link. */
typedef struct phasetime_span phasetime_span;

/** Begins a span under the calling thread's scopes, which lose no time to it.
 * Its time also goes to the optional \p Unit. Returns NULL if there is nothing
 * to time. */
phasetime_span *phasetime_span_begin(const phasetime_phase *Phase,
                                     phasetime_unit *Unit);

/** Ends the span, and the handle's life. Ignores NULL. */
void phasetime_span_end(phasetime_span *Span);

/** Returns a parked fiber with no scopes. */
phasetime_fiber *phasetime_fiber_create(void);

/** Call just before switching to the fiber: its scopes nest in the calling
 * thread's. BAD_ORDER if it is running. */
phasetime_status phasetime_fiber_resume(phasetime_fiber *Fiber);

/** Call once it has switched away: its scopes gain no time until it resumes.
 * BAD_ORDER unless it is running on this thread. */
phasetime_status phasetime_fiber_park(phasetime_fiber *Fiber);

/** Drops the scopes that are still parked, and counts them as skipped. */
void phasetime_fiber_destroy(phasetime_fiber *Fiber);

/*===- Counters, gauges and subjects --------------------------------------===*/

/** A named count. Those with one name and group add up. */
typedef struct phasetime_counter phasetime_counter;

/** \p Group and \p Description are optional. */
phasetime_counter *phasetime_counter_create(const char *Name, const char *Group,
                                            const char *Description);

/** Adds to the count, while recording. */
phasetime_status phasetime_counter_add(const phasetime_counter *Counter,
                                       uint64_t Amount);

/** The count stays in the profile. */
void phasetime_counter_destroy(phasetime_counter *Counter);

/** A named level that rises and falls, such as the bytes in a code cache. Those
 * with one name and group are one gauge. */
typedef struct phasetime_gauge phasetime_gauge;

/** \p Group and \p Description are optional. */
phasetime_gauge *phasetime_gauge_create(const char *Name, const char *Group,
                                        const char *Description);

/** Sets the level, while recording. */
phasetime_status phasetime_gauge_set(const phasetime_gauge *Gauge,
                                     uint64_t Value);

/** The last and the highest level stay in the profile. */
void phasetime_gauge_destroy(phasetime_gauge *Gauge);

/** Work on one subject, such as a script or a query. It points to nothing, and
 * belongs to the thread that began it. */
typedef uint64_t phasetime_subject;

/** Begins to charge the calling thread's time to a subject. \p Kind is one of a
 * few words. Returns 0 with timing off, or if either string is NULL. */
phasetime_subject phasetime_subject_begin(const char *Kind, const char *Name);

/** Ends it, and any left open inside it. Ignores 0, and one that has ended. */
void phasetime_subject_end(phasetime_subject Subject);

/** Adds \p Count activations that the host has timed itself to a subject. With
 * no \p Name, they go to the row for all subjects that are not listed. */
phasetime_status phasetime_subject_add(const char *Kind, const char *Name,
                                       uint64_t Count, uint64_t SelfNs,
                                       uint64_t InclusiveNs);

/*===- Timers and meters, which need no recording -------------------------===*/

/** A stopwatch, for one thread at a time. It appears in no report. */
typedef struct phasetime_timer phasetime_timer;

/** Returns a stopped timer, with an optional title. */
phasetime_timer *phasetime_timer_create(const char *Title);

/** Returns the title, which lives as long as the timer; NULL for no timer. */
const char *phasetime_timer_title(const phasetime_timer *Timer);

/** Start and end an interval. A repeated call is BAD_ORDER and does nothing. */
phasetime_status phasetime_timer_start(phasetime_timer *Timer);
phasetime_status phasetime_timer_stop(phasetime_timer *Timer);

/** Gives the total of the intervals, with the one in progress if \p WithOpen is
 * nonzero. */
phasetime_status phasetime_timer_read(const phasetime_timer *Timer,
                                      int WithOpen, uint64_t *Ticks,
                                      double *Seconds);

/** Stops the timer and sets its total to zero. */
phasetime_status phasetime_timer_reset(phasetime_timer *Timer);
void phasetime_timer_destroy(phasetime_timer *Timer);

/** Returns the operating system's id for the calling thread. */
uint64_t phasetime_thread_id(void);

/** Gives the CPU time of a thread of this process since it began. UNAVAILABLE
 * if there is no such thread, or the system cannot tell. */
phasetime_status phasetime_thread_cpu(uint64_t Thread, uint64_t *TotalNs,
                                      uint64_t *UserNs, uint64_t *SystemNs);

/** Divides what one thread uses between the application and the runtime. One
 * thread at a time may use it. */
typedef struct phasetime_meter phasetime_meter;

/** Returns a stopped meter for the calling thread. */
phasetime_meter *phasetime_meter_create(void);

/** Call around application code. A repeated call is BAD_ORDER and does nothing.
 */
phasetime_status phasetime_meter_start(phasetime_meter *Meter);
phasetime_status phasetime_meter_stop(phasetime_meter *Meter);

/** Give what the thread used within the intervals, and all that it used since
 * the meter was made; with the interval in progress if \p WithOpen is nonzero.
 */
phasetime_status phasetime_meter_application(const phasetime_meter *Meter,
                                             int WithOpen, uint64_t *CpuNs,
                                             uint64_t *Cycles);
phasetime_status phasetime_meter_total(const phasetime_meter *Meter,
                                       int WithOpen, uint64_t *CpuNs,
                                       uint64_t *Cycles);
void phasetime_meter_destroy(phasetime_meter *Meter);

/*===- Macros -------------------------------------------------------------===*/

#ifndef PHASETIME_DISABLE

/** PHASETIME_BEGIN(S, Name) or PHASETIME_BEGIN(S, Name, Group) declares the
 * phasetime_scope S and begins it. The phase is looked up once for each place
 * in the source, so the strings must be the same every time. */
#define PHASETIME_BEGIN(Scope, ...)                                            \
  static const phasetime_phase *phasetime_site_##Scope;                        \
  phasetime_scope Scope =                                                      \
      phasetime_detail_on()                                                    \
          ? phasetime_detail_begin(&phasetime_site_##Scope,                    \
                                   PHASETIME_DETAIL_TWO((__VA_ARGS__, "", 0))) \
          : PHASETIME_DETAIL_UNTIMED

/** PHASETIME_BEGIN_FOR(S, Unit, Name) or PHASETIME_BEGIN_FOR(S, Unit, Name,
 * Group) does the same for a scope whose time also goes to the phasetime_unit
 * Unit, which may be NULL. */
#define PHASETIME_BEGIN_FOR(Scope, Unit, ...)                                  \
  static const phasetime_phase *phasetime_site_##Scope;                        \
  phasetime_scope Scope = phasetime_enter_for(                                 \
      phasetime_detail_phase(&phasetime_site_##Scope,                          \
                             PHASETIME_DETAIL_TWO((__VA_ARGS__, "", 0))),      \
      Unit, NULL)

/** Ends a scope. It may stand on each way out of a function. */
#define PHASETIME_END(Scope) ((void)phasetime_leave(Scope))

/** Stands for its argument, or under PHASETIME_DISABLE for nothing. */
#define PHASETIME_ONLY(...) __VA_ARGS__

#else

/* A program that keeps its other calls inside PHASETIME_ONLY now needs no
 * library. */
#define PHASETIME_BEGIN(Scope, ...)                                            \
  phasetime_scope Scope = PHASETIME_DETAIL_UNTIMED
#define PHASETIME_BEGIN_FOR(Scope, ...) PHASETIME_BEGIN(Scope, 0)
#define PHASETIME_END(Scope) ((void)(Scope))
#define PHASETIME_ONLY(...)
#define phasetime_start_from_args(Argc, Argv) phasetime_detail_skip(Argc, Argv)
#define phasetime_start_from_own_args(Argc, Argv, End)                         \
  ((void)(End), phasetime_detail_skip(Argc, Argv))
#define phasetime_flag_help() ""

static inline phasetime_status phasetime_detail_skip(int *Argc, char **Argv) {
  return Argc && Argv ? PHASETIME_OK : PHASETIME_BAD_ARGUMENT;
}

#endif

/*===- What the macros use, which is not for hosts ------------------------===*/

/** Points to a 32-bit word that is zero while nothing is being recorded. */
extern const void *const phasetime_detail_epoch;

/** A scope that began while nothing was being recorded. */
#define PHASETIME_DETAIL_UNTIMED ((phasetime_scope)1)

#define PHASETIME_DETAIL_TWO(Arguments) PHASETIME_DETAIL_FIRST_TWO Arguments
#define PHASETIME_DETAIL_FIRST_TWO(A, B, ...) A, B

#ifdef __GNUC__
#define PHASETIME_DETAIL_LOAD(Type, From, Order)                               \
  __atomic_load_n((Type const *)(From), __ATOMIC_##Order)
#define PHASETIME_DETAIL_STORE(Type, To, Value)                                \
  __atomic_store_n(To, Value, __ATOMIC_RELEASE)
#else
#define PHASETIME_DETAIL_LOAD(Type, From, Order)                               \
  (*(Type const volatile *)(From))
#define PHASETIME_DETAIL_STORE(Type, To, Value) (*(Type volatile *)(To) = Value)
#endif

static inline int phasetime_detail_on(void) {
  return PHASETIME_DETAIL_LOAD(uint32_t, phasetime_detail_epoch, RELAXED) != 0;
}

/* These two jump straight into the recorder. The first returns a scope less
 * one, and the second whether the call was in order. */
uint64_t phasetime_detail_open(const phasetime_phase *Phase);
#ifdef __cplusplus
bool phasetime_detail_close(phasetime_scope Scope);
#else
_Bool phasetime_detail_close(phasetime_scope Scope);
#endif

static inline const phasetime_phase *
phasetime_detail_phase(const phasetime_phase **Site, const char *Name,
                       const char *Group) {
  const phasetime_phase *Phase =
      PHASETIME_DETAIL_LOAD(const phasetime_phase *, Site, ACQUIRE);
  if (!Phase) {
    Phase = phasetime_get_phase(Name, Group);
    PHASETIME_DETAIL_STORE(const phasetime_phase *, Site, Phase);
  }
  return Phase;
}

static inline phasetime_scope
phasetime_detail_begin(const phasetime_phase **Site, const char *Name,
                       const char *Group) {
  return Name ? phasetime_detail_open(
                    phasetime_detail_phase(Site, Name, Group)) +
                    1
              : 0;
}

static inline phasetime_scope
phasetime_detail_enter(const phasetime_phase *Phase) {
  if (!Phase)
    return 0;
  return phasetime_detail_on() ? phasetime_detail_open(Phase) + 1
                               : PHASETIME_DETAIL_UNTIMED;
}

static inline phasetime_status phasetime_detail_leave(phasetime_scope Scope) {
  if ((Scope == PHASETIME_DETAIL_UNTIMED && !phasetime_detail_on()) ||
      phasetime_detail_close(Scope))
    return PHASETIME_OK;
  return Scope ? PHASETIME_BAD_ORDER : PHASETIME_BAD_ARGUMENT;
}

/* With timing off, these two make no call. As with getc(), the functions remain
 * for a pointer or a foreign-function interface to reach. */
#define phasetime_enter(Phase) phasetime_detail_enter(Phase)
#define phasetime_leave(Scope) phasetime_detail_leave(Scope)

/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif /* PHASETIME_ADAPTERS_CAPI_H */
