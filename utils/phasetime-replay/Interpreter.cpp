//===- Interpreter.cpp - Running a replay script --------------------------===//

#include "Interpreter.h"
#include "Profile/Fields.h"
#include "Record/Session/Session.h"
#include "Report/MakeError.h"
#include "Report/OptionTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace phasetime;
using namespace phasetime::replay;
using detail::Token;
using llvm::Error;
using llvm::StringRef;
using phasetime::detail::makeError;

/// A token that names no scope.
static constexpr Token StrayToken = detail::InactiveToken + 1;

/// Replaces each \xHH with its byte, so that a name can hold anything.
static std::string unescape(StringRef Text) {
  std::string Bytes;
  while (!Text.empty()) {
    uint8_t Byte = Text.front();
    bool IsEscape = Text.size() >= 4 && Text.take_front(2) == "\\x" &&
                    !Text.substr(2, 2).getAsInteger(16, Byte);
    Bytes += char(Byte);
    Text = Text.drop_front(IsEscape ? 4 : 1);
  }
  return Bytes;
}

Interpreter::Interpreter(Settings Given) : Chosen(std::move(Given)) {
  Chosen.Record.HostClock = Time;
  setThreadName("main");
  Current.emplace(Chosen);
}

Interpreter::~Interpreter() { Current.reset(); }

std::vector<Token> &Interpreter::openScopes() {
  return Thread->Fibers.empty() ? Thread->Open : Thread->Fibers.back()->Open;
}

Token Interpreter::innermost() {
  return openScopes().empty() ? StrayToken : openScopes().back();
}

const Phase &Interpreter::phase(StringRef Name) const {
  return Phase::get(Name, Group);
}

void Interpreter::enter(StringRef Name) {
  openScopes().push_back(NextPlace || NextUnit
                             ? detail::enter(phase(Name), NextPlace, NextUnit)
                             : detail::enter(phase(Name)));
  NextPlace = nullptr;
  NextUnit = nullptr;
}

/// Leaves the scope that has \p Skipped others open inside it.
void Interpreter::leave(size_t Skipped) {
  std::vector<Token> &Open = openScopes();
  if (Skipped >= Open.size()) {
    detail::leave(StrayToken);
    return;
  }
  auto Leaving = Open.end() - Skipped - 1;
  detail::leave(*Leaving);
  Open.erase(Leaving);
}

void Interpreter::switchThread(StringRef Name) {
  auto [It, IsNew] = Threads.try_emplace(Name.str());
  Thread = &It->second;
  if (!IsNew)
    return;
  Thread->Runner = std::make_unique<ScriptThread>();
  Thread->Runner->run([&] { setThreadName(Name); });
}

Error Interpreter::exitThread(StringRef Name) {
  auto It = Threads.find(Name.str());
  if (It == Threads.end() || !It->second.Runner)
    return makeError("no thread '" + Name + "' can exit");
  if (Thread == &It->second)
    Thread = &Threads["main"];
  Threads.erase(It);
  return Error::success();
}

Error Interpreter::setUnitSizes(StringRef Sizes) {
  auto It = Units.find(LastUnit);
  if (It == Units.end())
    return makeError("no unit is chosen");
  auto [First, Second] = llvm::getToken(Sizes);
  uint64_t In, Out;
  if (First.getAsInteger(10, In) || Second.trim().getAsInteger(10, Out))
    return makeError("'" + Sizes + "' is not two whole numbers");
  It->second.setInputSize(In);
  It->second.setOutputSize(Out);
  return Error::success();
}

Error Interpreter::finishUnit(StringRef How) {
  auto It = Units.find(LastUnit);
  if (It == Units.end())
    return makeError("no unit is chosen");
  auto [Name, Reason] = llvm::getToken(How);
  Outcome Result{};
  if (detail::BadValue Bad = detail::readEnum(
          Name.empty() ? "succeeded" : Name,
          {std::begin(detail::OutcomeNames), std::end(detail::OutcomeNames)},
          Result))
    return makeError(Bad.Message);
  It->second.finish(Result, Reason.trim());
  Units.erase(It);
  NextUnit = nullptr;
  return Error::success();
}

struct Interpreter::Verb {
  /// A verb's argument: the rest of the line and, if it wants one, its value.
  struct Argument {
    const std::string &Text;
    uint64_t Number;
    /// Where a verb that can fail puts its error.
    Error &Result;
  };

  /// The verb and its argument: NAME or TEXT, N for a whole number, or either
  /// in brackets if it is optional.
  const char *Usage;
  const char *Help;
  void (*Run)(Interpreter &, Argument);
  /// Whether it runs on the main thread, whichever the script has chosen.
  bool OnMainThread = false;

  StringRef name() const { return StringRef(Usage).split(' ').first; }
  StringRef parameter() const { return StringRef(Usage).split(' ').second; }
};

llvm::ArrayRef<Interpreter::Verb> Interpreter::verbs() {
  using Self = Interpreter;
  using Arg = Verb::Argument;
  static constexpr Verb Verbs[] = {
      {"enter NAME", "begin a scope", [](Self &I, Arg A) { I.enter(A.Text); }},
      {"leave [N]", "end the innermost scope, or the one N further out",
       [](Self &I, Arg A) { I.leave(A.Number); }},
      {"advance N", "move the clock on by N nanoseconds",
       [](Self &I, Arg A) { I.Time->advance(A.Number); }},
      {"rewind N", "move the clock back, as a faulty one might",
       [](Self &I, Arg A) {
         I.Time->set(detail::saturatingSub(I.Time->now(), A.Number));
       }},
      {"suspend", "suspend the innermost scope",
       [](Self &I, Arg) { detail::setSuspended(I.innermost(), true); }},
      {"resume", "resume it",
       [](Self &I, Arg) { detail::setSuspended(I.innermost(), false); }},
      {"switch NAME", "move on to a sibling phase",
       [](Self &I, Arg A) {
         Token Next = detail::switchTo(I.innermost(), I.phase(A.Text));
         if (!I.openScopes().empty())
           I.openScopes().pop_back();
         I.openScopes().push_back(Next);
       }},
      {"forget", "never leave the innermost scope, as after a longjmp",
       [](Self &I, Arg) {
         if (!I.openScopes().empty())
           I.openScopes().pop_back();
       }},
      {"detail TEXT", "label the innermost scope in the timeline",
       [](Self &I, Arg A) { detail::setDetail(I.innermost(), A.Text); }},
      {"group [NAME]", "put the phases and counters that follow in a group",
       [](Self &I, Arg A) { I.Group = A.Text; }},
      {"count NAME", "add 1 to a counter",
       [](Self &I, Arg A) { detail::addToCounter(I.phase(A.Text), "", 1); }},
      {"level N", "set the gauge called level",
       [](Self &I, Arg A) {
         detail::setGauge(I.phase("level"), "", A.Number);
       }},
      {"allocate N", "report N bytes to the memory metric",
       [](Self &, Arg A) { noteAllocation(A.Number); }},

      {"thread NAME", "run what follows on this thread; the first is main",
       [](Self &I, Arg A) { I.switchThread(A.Text); }, true},
      {"exit NAME", "make a thread exit",
       [](Self &I, Arg A) { A.Result = I.exitThread(A.Text); }, true},
      {"capture NAME", "make a Handoff here",
       [](Self &I, Arg A) { I.Handoffs[A.Text] = Handoff::capture(); }},
      {"under NAME", "make the next scope under that Handoff",
       [](Self &I, Arg A) { I.NextPlace = &I.Handoffs[A.Text]; }},
      {"begin NAME", "begin a Span",
       [](Self &I, Arg A) { I.Spans[A.Text] = Span(I.phase(A.Text)); }},
      {"end NAME", "end it", [](Self &I, Arg A) { I.Spans.erase(A.Text); }},
      {"fiber NAME", "resume a fiber, making it if it is new",
       [](Self &I, Arg A) {
         NamedFiber &F = I.Fibers[A.Text];
         if (F.Scopes.resume())
           I.Thread->Fibers.push_back(&F);
       }},
      {"park", "park the running fiber",
       [](Self &I, Arg A) {
         if (I.Thread->Fibers.empty()) {
           A.Result = makeError("no fiber is running");
           return;
         }
         I.Thread->Fibers.back()->Scopes.park();
         I.Thread->Fibers.pop_back();
       }},

      {"kind NAME", "set the kind of the units that follow",
       [](Self &I, Arg A) { I.UnitKind = A.Text; }},
      {"unit NAME", "choose a unit, and make the next scope for it",
       [](Self &I, Arg A) {
         I.LastUnit = A.Text;
         I.NextUnit =
             &I.Units.try_emplace(A.Text, A.Text, I.UnitKind).first->second;
       }},
      {"sizes TEXT", "set its sizes in and out: two numbers",
       [](Self &I, Arg A) { A.Result = I.setUnitSizes(A.Text); }},
      {"finish [TEXT]",
       "finish it as succeeded, failed or abandoned, and say why",
       [](Self &I, Arg A) { A.Result = I.finishUnit(A.Text); }},

      {"report", "report now", [](Self &I, Arg) { I.Current->report(); }},
      {"reset", "drop what has been recorded",
       [](Self &, Arg) { resetRecording(); }},
      {"suspend-all", "suspend the recording",
       [](Self &, Arg) { suspendRecording(); }},
      {"resume-all", "resume it", [](Self &, Arg) { resumeRecording(); }},
      {"enable NAME", "switch a group on",
       [](Self &, Arg A) { setGroupEnabled(A.Text, true); }},
      {"disable NAME", "switch it off",
       [](Self &, Arg A) { setGroupEnabled(A.Text, false); }},
      {"tick", "take a sample, in sampled mode",
       [](Self &, Arg) {
         auto Running = detail::Session::running();
         if (Running && Running->isSampled())
           Running->tick();
       }},
      {"stop", "finish the recording",
       [](Self &I, Arg) { I.Current->finish(); }},
      {"start", "begin another, even without -time-phases",
       [](Self &I, Arg) {
         I.Chosen.Enabled = true;
         I.Current.emplace(I.Chosen);
       }},
  };
  return Verbs;
}

std::string Interpreter::describeVerbs() {
  std::string Table;
  for (const Verb &V : verbs()) {
    std::string Usage = V.Usage;
    Usage.resize(16, ' ');
    Table += "  " + Usage + V.Help + "\n";
  }
  return Table;
}

Error Interpreter::run(StringRef Line) {
  Line = Line.trim();
  if (Line.empty() || Line.front() == '#')
    return Error::success();
  StringRef Name, Rest;
  std::tie(Name, Rest) = llvm::getToken(Line);
  Rest = Rest.ltrim();
  const Verb *V =
      llvm::find_if(verbs(), [&](const Verb &V) { return V.name() == Name; });
  if (V == verbs().end())
    return makeError("unknown verb '" + Name + "'; --help lists them");

  StringRef Parameter = V->parameter();
  bool IsOptional = Parameter.consume_front("[") && Parameter.consume_back("]");
  uint64_t Number = 0;
  if (Rest.empty() ? !Parameter.empty() && !IsOptional : Parameter.empty())
    return makeError(llvm::Twine("expected '") + V->Usage + "'");
  if (Parameter == "N" && !Rest.empty() && Rest.getAsInteger(10, Number))
    return makeError("'" + Rest + "' is not a whole number of 64 bits");

  Error Result = Error::success();
  llvm::ErrorAsOutParameter AsOut(&Result);
  auto Run = [&] { V->Run(*this, {unescape(Rest), Number, Result}); };
  if (Thread->Runner && !V->OnMainThread)
    Thread->Runner->run(Run);
  else
    Run();
  return Result;
}
