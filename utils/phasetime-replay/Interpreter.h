//===- Interpreter.h - Running a replay script ------------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_REPLAY_INTERPRETER_H
#define PHASETIME_UTILS_PHASETIME_REPLAY_INTERPRETER_H

#include "ScriptThread.h"
#include "phasetime/PhaseTime.h"
#include "llvm/Support/Error.h"

namespace phasetime::replay {

/// Drives the real recorder under a manual clock, a line at a time.
class Interpreter {
public:
  /// Starts recording, if \p Chosen says to.
  explicit Interpreter(Settings Chosen);
  /// Reports, with whatever the script left open.
  ~Interpreter();

  /// Runs one line. A blank line or a comment does nothing.
  llvm::Error run(llvm::StringRef Line);

  /// Returns a table of the verbs, for --help.
  static std::string describeVerbs();

private:
  struct Verb;
  static llvm::ArrayRef<Verb> verbs();

  /// What the script knows of a thread or a fiber. It holds tokens and not
  /// Scopes, so that it can break the rules.
  struct Stack {
    std::vector<detail::Token> Open;
  };
  struct NamedFiber : Stack {
    Fiber Scopes;
  };
  struct NamedThread : Stack {
    /// Null for the main thread.
    std::unique_ptr<ScriptThread> Runner;
    /// The fibers that it is running, innermost last.
    std::vector<NamedFiber *> Fibers;
  };

  std::vector<detail::Token> &openScopes();
  detail::Token innermost();
  const Phase &phase(llvm::StringRef Name) const;
  void enter(llvm::StringRef Name);
  void leave(size_t Skipped);
  void switchThread(llvm::StringRef Name);
  llvm::Error exitThread(llvm::StringRef Name);
  llvm::Error finishUnit(llvm::StringRef How);
  llvm::Error setUnitSizes(llvm::StringRef Sizes);

  std::shared_ptr<ManualClock> Time = std::make_shared<ManualClock>();
  Settings Chosen;
  std::optional<Recording> Current;

  std::string Group;
  std::string UnitKind = "function";
  std::map<std::string, Unit> Units;
  /// The unit that `sizes` and `finish` act on.
  std::string LastUnit;
  std::map<std::string, Handoff> Handoffs;
  std::map<std::string, Span> Spans;
  std::map<std::string, NamedFiber> Fibers;
  std::map<std::string, NamedThread> Threads;
  NamedThread *Thread = &Threads["main"];

  /// What the next `enter` is for.
  Unit *NextUnit = nullptr;
  const Handoff *NextPlace = nullptr;
};

} // namespace phasetime::replay

#endif // PHASETIME_UTILS_PHASETIME_REPLAY_INTERPRETER_H
