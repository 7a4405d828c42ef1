//===- Merge.cpp - phasetime merge ----------------------------------------===//

#include "Console.h"
#include "Subcommand.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static Error mergeMain(Invocation &Call) {
  std::string Output;
  importer::InputOptions Reading;
  Call.addOutput(Output);
  Call.addJobs(Reading.Jobs);
  if (!Call.parse())
    return Error::success();

  Reading.AlwaysMerge = true;
  Reading.Ignore = Output;
  Expected<Profile> Sum = readInputs(Call.Operands, Reading);
  return Sum ? writeProfile(Output, *Sum) : Sum.takeError();
}

const Subcommand tool::MergeSubcommand = {
    "merge",
    "add reports up into one JSON profile",
    "[OPTION]... [INPUT]...",
    "Adds up the reports in files, directories or standard input, and writes\n"
    "the sum as JSON, with the names of the slowest inputs. The order and the\n"
    "grouping of merges do not change the result, so it can be done in stages.",
    "phasetime merge -o this-machine.json build/\n"
    "phasetime merge -o fleet.json machine1.json machine2.json",
    mergeMain};
