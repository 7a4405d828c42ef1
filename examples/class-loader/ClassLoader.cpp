//===- ClassLoader.cpp - Timing a class loader ----------------------------===//
//
// A toy loader with the six events that HotSpot's PerfClassTraceTime knows.
// Loading, linking and initialising each recurse into the superclass.
//
//   class-loader -time-phases examples/class-loader/classes.txt Square
//
//===----------------------------------------------------------------------===//

#include "phasetime/PhaseTime.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/WithColor.h"

#include <fstream>
#include <map>
#include <sstream>

using namespace llvm;
using phasetime::Phase;
using phasetime::Scope;

namespace {

constexpr Phase Load("load", "classes"), Parse("parse", "classes"),
    Define("define", "classes"), Link("link", "classes"),
    Verify("verify", "classes"), Initialise("initialise", "classes");
constexpr phasetime::Counter NumLoaded("loaded", "classes", "Classes loaded");

struct Class {
  enum { Loading, Loaded, Linked, Initialised } State = Loading;
  std::string Name;
  Class *Super = nullptr;
  bool IsFinal = false;
};

class Loader {
public:
  explicit Loader(std::string Path) : Path(std::move(Path)) {}

  Expected<Class *> load(const std::string &Name) {
    auto [Entry, IsNew] = Classes.try_emplace(Name);
    Class &C = Entry->second;
    if (!IsNew && C.State == Class::Loading)
      return fail(Name + " is its own superclass");
    if (!IsNew)
      return &C;

    // Scopes end by themselves on each of the early returns.
    Scope Loading(Load);
    Loading.suspend();
    std::istringstream Words(readDeclaration(Name));
    Loading.resume();

    Scope Step(Parse);
    if (!(Words >> C.Name))
      return fail("no class " + Name + " in " + Path);
    for (std::string Word; Words >> Word;) {
      C.IsFinal |= Word == "final";
      if (Word == "extends" && Words >> Word)
        if (Error Problem = load(Word).moveInto(C.Super))
          return Problem;
    }

    Step.switchTo(Define);
    C.State = Class::Loaded;
    NumLoaded.add();
    return &C;
  }

  Error link(Class *C) {
    if (!C || C->State >= Class::Linked)
      return Error::success();
    Scope Linking(Link);
    if (Error Problem = link(C->Super))
      return Problem;
    Scope Verifying(Verify);
    if (C->Super && C->Super->IsFinal)
      return fail(C->Name + " extends the final class " + C->Super->Name);
    C->State = Class::Linked;
    return Error::success();
  }

  void initialise(Class *C) {
    if (!C || C->State == Class::Initialised)
      return;
    Scope Initialising(Initialise);
    initialise(C->Super);
    outs() << "initialised " << C->Name << '\n';
    C->State = Class::Initialised;
  }

private:
  static Error fail(const Twine &Message) {
    return createStringError(inconvertibleErrorCode(), Message);
  }

  /// Stands for the I/O that finds a class file.
  std::string readDeclaration(StringRef Name) const {
    std::ifstream File(Path);
    for (std::string Line; std::getline(File, Line);)
      if (StringRef(Line).split(' ').first == Name)
        return Line;
    return "";
  }

  std::string Path;
  std::map<std::string, Class> Classes;
};

} // namespace

int main(int Argc, char **Argv) {
  cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("<file>"));
  cl::list<std::string> Names(cl::Positional, cl::desc("<class>..."));
  phasetime::registerOptions();
  cl::ParseCommandLineOptions(Argc, Argv);
  phasetime::Recording Recording;

  Loader L(Path);
  outs().SetUnbuffered();
  for (const std::string &Name : Names) {
    Expected<Class *> C = L.load(Name);
    if (Error Problem = C ? L.link(*C) : C.takeError()) {
      WithColor::error(errs(), "class-loader")
          << toString(std::move(Problem)) << '\n';
      return 1;
    }
    L.initialise(*C);
  }
}
