//===- PostgreSQLExplain.cpp - The JIT block of EXPLAIN ANALYZE -----------===//
//
//   JIT:
//     Timing: Generation 1.310 ms (Deform 0.540 ms), Inlining 0.000 ms,
//       Optimization 2.150 ms, Emission 28.400 ms, Total 31.860 ms
//
// JSON, YAML and XML have the same words and numbers, and
// clients wrap each line in marks of their own, so only those are read.
//
// With VERBOSE, each worker has a block, and the query's last block sums them.
//
//===----------------------------------------------------------------------===//

#include "Import/Formats.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

namespace {
struct JITBlock {
  /// From the word "Timing" to the last number.
  StringRef Text;
  std::vector<TableRow> Rows;
  /// Absent if the block is not whole.
  Figure TotalNs;
  /// Whether its query has had workers, and whether it is indented below one.
  bool FollowsWorker = false, IsWorkers = false;
};
} // namespace

/// Reads the block that \p Text begins with, whose keys may have been sorted.
static std::optional<JITBlock> parseJITBlock(StringRef Text) {
  enum { Generation, Deform, Inlining, Optimization, Emission, Total, Other };
  static constexpr StringLiteral Labels[] = {
      "Generation", "Deform", "Inlining", "Optimization", "Emission", "Total"};
  constexpr size_t MaxBlockBytes = 2048;
  constexpr int64_t NsPerMs = 1000000;

  Figure Times[Other];
  size_t NumNeeded = 5;
  // From PostgreSQL 17, "Generation" may hold "Deform" and a "Total" of its
  // own.
  bool InGeneration = false;
  StringRef Rest = Text.take_front(MaxBlockBytes).drop_while(isAlpha);
  for (bool IsFirst = true; NumNeeded && !Rest.empty(); IsFirst = false) {
    Rest = Rest.drop_until(isAlpha);
    StringRef Word = Rest.take_while(isAlpha);
    Rest = Rest.drop_front(Word.size()).ltrim("\":> ");
    size_t Label = find(Labels, Word) - Labels;
    if (Label == Other && IsFirst)
      return std::nullopt;
    std::optional<int64_t> Ns = consumeDecimal(Rest, NsPerMs);
    InGeneration |= Label == Generation && !Ns && !Times[Generation];
    // A number that ends the file may have been cut short.
    if (Label == Other || !Ns || Rest.empty())
      continue;
    if (Label == Total && std::exchange(InGeneration, false))
      Label = Generation;
    if (Times[Label])
      break;
    Times[Label] = std::max<int64_t>(*Ns, 0);
    NumNeeded -= Label != Deform;
  }
  if (!Times[Generation])
    return std::nullopt;

  JITBlock Block;
  Block.Text = Text.take_front(Rest.begin() - Text.begin());
  for (size_t Label = 0; Label != Total; ++Label)
    if (Times[Label])
      Block.Rows.push_back({Labels[Label], *Times[Label], Label == Deform});
  if (!NumNeeded)
    Block.TotalNs = Times[Total];
  return Block;
}

/// Returns the column at which the first word of \p Text's last line begins.
static size_t lastIndent(StringRef Text) {
  return Text.substr(Text.rfind('\n') + 1).take_until(isAlpha).size();
}

namespace {
class ExplainReader final : public TextReader {
public:
  Expected<bool> read(StringRef Line, Input &In) override {
    bool Taken = false;
    for (size_t At = 0; (At = Line.find("Timing", At)) != StringRef::npos;
         ++At) {
      std::optional<JITBlock> Block = parseJITBlock(In.from(Line.begin() + At));
      if (!Block)
        continue;
      Taken = true;
      if (Block->TotalNs)
        follow(std::move(*Block), In);
      else if (In.from(Block->Text.end()).empty())
        return In.truncated("the JIT block of a plan");
      else
        In.noteGarbled(Line);
    }
    return Taken;
  }

  Error finish(Input &In) override {
    if (Latest)
      endQuery(In);
    return Error::success();
  }

private:
  void follow(JITBlock Block, Input &In) {
    StringRef Before = In.before(Block.Text.begin());
    if (Latest)
      Before = Before.take_back(Before.end() - Latest->Text.end());
    size_t QueryStart = 0;
    for (StringRef Word : {"Execution", "QUERY PLAN", "Query"})
      QueryStart = std::max(QueryStart, Before.rfind(Word) + 1);
    if (Latest && (QueryStart || !Latest->FollowsWorker))
      endQuery(In);

    StringRef Plan = Before.drop_front(QueryStart);
    size_t Worker = Plan.rfind_insensitive("worker");
    Block.FollowsWorker = Worker != StringRef::npos;
    Block.IsWorkers = Block.FollowsWorker &&
                      lastIndent(Plan) > lastIndent(Plan.take_front(Worker));
    Latest = std::move(Block);
  }

  void endQuery(Input &In) {
    if (Latest->IsWorkers)
      In.noteExcerpt(Latest->Text);
    RowTable Table;
    constexpr uint64_t RoundingNs = 500;
    Table.addTree("", Latest->Rows, RoundingNs);
    In.addReport(
        std::move(Table).finish(source::PostgreSQL, {"", *Latest->TotalNs}),
        Latest->Text);
    Latest.reset();
  }

  /// The latest block, which a later one of its query may replace.
  std::optional<JITBlock> Latest;
};
} // namespace

std::unique_ptr<TextReader> importer::createPostgreSQLExplainReader() {
  return std::make_unique<ExplainReader>();
}
