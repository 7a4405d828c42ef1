//===- Subcommand.cpp - The options of a subcommand -----------------------===//

#include "Subcommand.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

bool Invocation::parse() {
  bool WantsHelp = false;
  add("help", "Print the help of this subcommand", WantsHelp);
  add("h", "The same as --help", WantsHelp);
  while (!Args.empty() && Args[0] != StringRef("--")) {
    std::string_view Name = nameIn(Args[0]);
    size_t Used = 1;
    BadValue Bad;
    if (Name.empty()) {
      Operands.emplace_back(Args[0]);
    } else if (const Option *Named = find(Args[0])) {
      Used = apply(*Named, Args.data(), Args.size(), Bad);
    } else {
      StringRef Nearest =
          nearestName(Name, map_range(Options, [](const Option &O) {
                        return StringRef(O.Name);
                      }));
      Bad.Message = "unknown option '" + withDashes(Name) + "'" +
                    didYouMean(Nearest.empty() ? "" : withDashes(Nearest));
    }
    if (Complaint.empty())
      Complaint = Bad.Message;
    Args = Args.drop_front(Used);
  }
  append_range(Operands, Args.drop_front(!Args.empty()));
  if (WantsHelp && Complaint.empty())
    OnHelp(*this);
  return !WantsHelp && Complaint.empty();
}
