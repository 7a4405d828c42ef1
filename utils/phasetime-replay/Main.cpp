//===- Main.cpp - Drive the recorder from a script ------------------------===//

#include "Interpreter.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using phasetime::replay::Interpreter;

static int fail(const Twine &Message) {
  errs() << "phasetime-replay: error: " << Message << "\n";
  return 2;
}

int main(int Argc, char **Argv) {
  cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("SCRIPT"));
  std::string Verbs = "\nVERBS:\n" + Interpreter::describeVerbs() +
                      "\nA name is the rest of its line; \\xHH in it stands "
                      "for a byte. # begins a comment line.\n";
  cl::extrahelp Help(Verbs);
  phasetime::registerOptions();
  cl::ParseCommandLineOptions(Argc, Argv,
                              "drives the recorder under a manual clock\n");

  phasetime::Settings Chosen;
  if (Error E = Chosen.parseProcessFlags())
    return fail(toString(std::move(E)));
  auto Script = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Script)
    return fail(Path + ": " + Script.getError().message());

  StringRef Rest = (*Script)->getBuffer();
  Rest.consume_front("\xef\xbb\xbf");
  Interpreter Machine(std::move(Chosen));
  for (size_t Number = 1; !Rest.empty(); ++Number) {
    StringRef Line = Rest.substr(0, Rest.find_first_of("\r\n"));
    Rest = Rest.drop_front(Line.size());
    Rest.consume_front("\r");
    Rest.consume_front("\n");
    if (Error E = Machine.run(Line))
      return fail(Path + ":" + Twine(Number) + ": " + toString(std::move(E)));
  }
  return 0;
}
