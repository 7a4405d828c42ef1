//===- Outcome.h - How a unit of work ended ---------------------*- C++ -*-===//
//
//   Method.finish(Compiled ? Outcome::Succeeded : Outcome::Failed);
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_PROFILE_OUTCOME_H
#define PHASETIME_PROFILE_OUTCOME_H

namespace phasetime {

/// How a unit of work ended. Its time counts whichever it is.
enum class Outcome { Succeeded, Failed, Abandoned };

} // namespace phasetime

#endif // PHASETIME_PROFILE_OUTCOME_H
