//===- PrintedReports.cpp - The reports in a command's output -------------===//

#include "Run/PrintedReports.h"

#include "Profile/Paths.h"
#include "Profile/Sources.h"
#include "Profile/Words.h"
#include "Report/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <thread>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using importer::Announcement;
using phasetime::detail::SourceIndex;
namespace source = phasetime::detail::source;

static constexpr const char *OutputName = "the command's output";

struct PrintedReports::Report {
  bool isMixed() const { return OfC && OfC->IsMixed; }

  /// Null unless it is of one run of GCC or clang, and is not superseded.
  const importer::CompileReport *OfC = nullptr;
  /// Whether it is of one run of any compiler.
  bool IsOfCompile = false;
  /// When it came, and the least wall-clock time that its work can have taken.
  Figure AtNs;
  uint64_t LeastNs = 0;
  enum { New, Superseded, Replayed, CacheHit } State = New;
};

void TimedWork::add(const Profile &P) {
  using namespace phasetime::detail;
  if (!P.SourceFile.empty())
    Compiles.emplace(P.SourceFile, P.TotalNs);
  HasClang |=
      P.Origin.Sources.count(source::ChromeTrace) && !P.SourceFile.empty();
  if (!P.Origin.Sources.empty())
    return;
  Formats.insert({source::Recorded, source::PhaseTimeTable, source::UnitLog});

  bool HasBackEnd = P.find(BackEndPhaseName, BackEndGroup),
       HasCodeGen = P.groupTotalNs(CodeGenGroup).has_value();
  if (HasBackEnd || P.groupTotalNs(FrontEndGroup)) {
    HasClang = true;
    HasBitcode |= HasBackEnd && !HasCodeGen;
  } else if (HasCodeGen || P.groupTotalNs(PassGroup)) {
    HasCodeGenOutsideClang |= HasCodeGen;
    Formats.insert({source::LLVM, source::LLVMInclusive});
  }
}

PrintedReports::PrintedReports(ArrayRef<std::string> Args,
                               ArrayRef<StringRef> Words)
    : Words(Words) {
  // The command itself may be a compiler's, or a script that has some.
  std::string Line;
  for (StringRef Argument : Args)
    Line += shellQuote(Argument) + ' ';
  Compiles.read(Line);
}

StringRef PrintedReports::text(size_t First, size_t Last) const {
  return StringRef(Text).slice(Lines[First].Offset,
                               Text.find('\n', Lines[Last].Offset) + 1);
}

void PrintedReports::append(StringRef Line, Figure AtNs) {
  Lines.push_back({Text.size(), AtNs});
  Text.append(Line.begin(), Line.end()).push_back('\n');
}

void PrintedReports::read(StringRef Line, Figure AtNs) {
  append(Line, AtNs);

  // A command may print without end.
  constexpr size_t MaxBytes = 32 << 20, MaxLines = 1 << 20;
  if (Text.size() - Lines[NumKeptLines].Offset > MaxBytes ||
      Lines.size() - NumKeptLines > MaxLines)
    dropOutputWithoutReports();
}

/// Returns whether \p Output has a report, and has \p Compiles read the rest.
static bool scanOutput(StringRef Output, importer::CompileLines &Compiles) {
  bool HasReport = false;
  auto Note = [&](const Profile &, importer::ReportPlace) {
    HasReport = true;
    return false;
  };
  consumeError(importer::readOutput(
                   Output, OutputName, [](const Twine &) {}, Note, &Compiles)
                   .takeError());
  return HasReport;
}

void PrintedReports::readAnnouncements() { scanOutput(Text, Compiles); }

void PrintedReports::dropOutputWithoutReports() {
  importer::CompileLines Steps;
  if (!scanOutput(text(NumKeptLines, Lines.size() - 1), Steps)) {
    std::vector<std::pair<std::string, Figure>> Kept;
    for (const Announcement &Step : Steps.announcements()) {
      const size_t I = NumKeptLines + *Step.Line;
      Kept.emplace_back(text(I, I).drop_back(), Lines[I].AtNs);
    }
    Text.resize(Lines[NumKeptLines].Offset);
    Lines.resize(NumKeptLines);
    for (const auto &[Line, AtNs] : Kept)
      append(Line, AtNs);
  }
  NumKeptLines = Lines.size();
}

void PrintedReports::eraseWhatCargoStored(const Caches &Cached) {
  // Cargo prints them among the rows of the crates that it is compiling.
  StringMap<std::vector<size_t>> Rows;
  for (size_t I = 0; I != Lines.size(); ++I)
    if (StringRef Row = importer::findRustcRow(text(I, I)); !Row.empty())
      Rows[Row].push_back(Row.data() - Text.data());
  if (Rows.empty())
    return;

  Cached.forEachStoredByCargo([&](ArrayRef<StringRef> Stored) {
    if (any_of(Stored, [&](StringRef Row) { return Rows[Row].empty(); }))
      return;
    ++NumReplayed;
    for (StringRef Row : Stored)
      if (std::vector<size_t> &Offsets = Rows[Row]; !Offsets.empty()) {
        std::fill_n(&Text[Offsets.front()], Row.size(), ' ');
        Offsets.erase(Offsets.begin());
      }
  });
}

static uint64_t leastElapsedNs(const Profile &P, bool HasOneThread) {
  // Threads that share a processor each count the wall-clock time.
  constexpr unsigned MinThreads = 16;
  unsigned Threads = std::max(std::thread::hardware_concurrency(), MinThreads);
  uint64_t Ns = P.ElapsedNs && P.NumInputs <= 1
                    ? *P.ElapsedNs
                    : P.TotalNs / (HasOneThread ? 1 : Threads);
  // The tool may have rounded up by a step of its clock.
  return phasetime::detail::saturatingSub(Ns, source::CoarsestStepNs);
}

Expected<std::vector<PrintedReports::Report>>
PrintedReports::findReports(const TimedWork &Timed) {
  std::vector<Report> Reports;
  auto Describe = [&](const Profile &P, importer::ReportPlace At) {
    const std::string Format = *phasetime::detail::sourcesOf(P.Origin).begin();
    bool IsOfClang = importer::isClangsReport(P);
    bool IsOfC = importer::isCompileOfC(P);
    Report &R = Reports.emplace_back();
    R.IsOfCompile = IsOfC || Format == source::Rustc;
    R.AtNs = Lines[std::min(At.LastLine, Lines.size() - 1)].AtNs;
    R.LeastNs = leastElapsedNs(P, IsOfC);
    if (IsOfClang ? Timed.HasClang : Timed.Formats.count(Format)) {
      R.State = Report::Superseded;
      return false;
    }
    R.OfC = Compiles.addReport(P, At);
    if (R.AtNs && R.LeastNs > *R.AtNs)
      R.State = Report::Replayed;
    return false;
  };
  if (Error E = importer::readOutput(
                    Text, OutputName, [](const Twine &) {}, Describe, &Compiles)
                    .takeError())
    return E;
  return Reports;
}

/// Returns whether make is told to print each recipe's output in one piece.
static bool asksForOutputSync(ArrayRef<StringRef> CommandWords) {
  SmallVector<StringRef> Words;
  const char *const Variables[] = {"MAKEFLAGS", "GNUMAKEFLAGS"};
  for (const char *Variable : Variables)
    SplitString(std::getenv(Variable), Words);
  append_range(Words, CommandWords);
  bool FollowsVariable = false;
  return any_of(Words, [&](StringRef Word) {
    // It may then be the end of CFLAGS.
    if (Word == "-O" && FollowsVariable)
      return false;
    FollowsVariable |= Word.contains('=');
    if (auto [Variable, Value] = Word.split('=');
        is_contained(Variables, Variable))
      Word = Value;
    if (!Word.consume_front("--output-sync") && !Word.consume_front("-O"))
      return false;
    Word = Word.ltrim('=');
    return Word.empty() || Word == "target" || Word == "line";
  });
}

bool PrintedReports::nameSources(const TimedWork &Timed) {
  SourceIndex<uint64_t> Times;
  for (const auto &[Source, Ns] : Timed.Compiles)
    Times.add(Source, Ns);
  return Compiles.nameSources(asksForOutputSync(Words), [&](StringRef Path) {
    return !Times.find(Path).empty();
  });
}

// A compile cannot have taken longer than its step.
void PrintedReports::markTooQuick(ArrayRef<Report *> Reports,
                                  const NinjaLogs &Ninja) {
  // Lines may be read late, so the time between two is only a rough guide.
  constexpr uint64_t LagNs = 100'000'000;
  auto SinceAnnounced = [&](const Report &R) -> Figure {
    Figure Line = Compiles.announcements()[R.OfC->NumAnnounced - 1].Line;
    Figure Began = Line ? Lines[*Line].AtNs : std::nullopt;
    if (!Began || !R.AtNs)
      return std::nullopt;
    return *R.AtNs - *Began;
  };
  // It is no guide at all if make holds lines back until their step has ended.
  bool AnnouncesFirst = any_of(Reports, [&](const Report *R) {
    return !R->OfC->Source.empty() && R->LeastNs > LagNs &&
           SinceAnnounced(*R) >= R->LeastNs;
  });
  for (Report *R : Reports) {
    if (R->OfC->Source.empty())
      continue;
    const Announcement &Step =
        Compiles.announcements()[R->OfC->NumAnnounced - 1];
    Figure MostNs;
    if (Step.IsFromNinja)
      MostNs = Ninja.durationNs(Step.Output);
    else if (Figure Ns = SinceAnnounced(*R); Ns && AnnouncesFirst)
      MostNs = *Ns * 2 + LagNs;
    if (MostNs && R->LeastNs > *MostNs)
      R->State = Report::Replayed;
  }
}

void PrintedReports::markSccacheHits(MutableArrayRef<Report> Reports,
                                     const Caches &Cached) {
  std::vector<Report *> OfCompiles;
  for (Report &R : Reports)
    if (R.AtNs && R.IsOfCompile)
      OfCompiles.push_back(&R);
  if (OfCompiles.empty())
    return;
  // Each hit is printed at once. If one was not, they may all be the hits of
  // another command.
  constexpr uint64_t MaxDelayNs = 500'000'000;
  std::vector<Report *> Hits;
  auto Next = OfCompiles.begin();
  for (uint64_t HitNs : Cached.findSccacheHits()) {
    Next = std::find_if(Next, OfCompiles.end(),
                        [&](const Report *R) { return R->AtNs >= HitNs; });
    if (Next == OfCompiles.end() || (*Next)->AtNs > HitNs + MaxDelayNs)
      return;
    Hits.push_back(*Next++);
  }
  for (Report *R : Hits)
    R->State = Report::Replayed;
}

void PrintedReports::markCcacheHits(ArrayRef<Report *> Reports,
                                    const Caches &Cached,
                                    importer::WarningHandler Warn) {
  if (!Cached.numCcacheHits())
    return;
  // First by name.
  std::vector<const Caches::Call *> Calls;
  SourceIndex<size_t> CallsBySource;
  for (const Caches::Call &C : Cached.ccacheCalls()) {
    CallsBySource.add(C.Source, Calls.size());
    Calls.push_back(&C);
  }
  std::vector<Report *> Unnamed;
  for (Report *R : Reports) {
    if (R->OfC->Source.empty())
      Unnamed.push_back(R);
    for (size_t I : CallsBySource.find(R->OfC->Source))
      if (Calls[I]) {
        if (std::exchange(Calls[I], nullptr)->IsHit)
          R->State = Report::CacheHit;
        break;
      }
  }
  erase_if(Calls, std::logical_not());

  // Then by the time that they claim, and then by order: ccache logs a call as
  // soon as it has printed the compiler's output.
  size_t NumHits = count_if(Calls, [](auto *C) { return C->IsHit; });
  for (Report *R : Unnamed)
    if (R->State == Report::Replayed && NumHits) {
      R->State = Report::CacheHit;
      --NumHits;
    }
  if (!NumHits)
    return;
  bool PairsUp = Calls.size() == Unnamed.size();
  for (size_t I = 0; I != Unnamed.size(); ++I)
    if (!PairsUp || Calls[I]->IsHit)
      Unnamed[I]->State = Report::CacheHit;
  if (!PairsUp && !Unnamed.empty() &&
      Cached.numCcacheHits() < Cached.ccacheCalls().size())
    Warn("left out the reports that name no source, since ccache may have "
         "stored them; set CCACHE_DISABLE=1 to time every compile");
}

Error PrintedReports::forEachNew(const TimedWork &Timed, const Caches &Cached,
                                 const NinjaLogs &Ninja,
                                 importer::WarningHandler Warn,
                                 function_ref<Error(const Profile &)> Add) {
  eraseWhatCargoStored(Cached);
  std::vector<Report> Reports;
  if (Error E = findReports(Timed).moveInto(Reports))
    return E;
  std::vector<Report *> OfC;
  for (Report &R : Reports)
    if (R.OfC)
      OfC.push_back(&R);
  if (nameSources(Timed))
    Warn("some reports have no file's name, since jobs ran side by side; give "
         "make --output-sync=target to keep them apart");
  markTooQuick(OfC, Ninja);
  markSccacheHits(Reports, Cached);
  markCcacheHits(OfC, Cached, Warn);

  size_t NumMixed = 0, NumOld = 0;
  for (const Report &R : Reports) {
    NumMixed += R.State == Report::New && R.isMixed();
    NumOld += R.State == Report::Replayed;
    NumTimed += R.State == Report::New && R.IsOfCompile;
    NumReplayed += R.State == Report::Replayed && R.IsOfCompile;
  }
  if (NumOld)
    Warn("left out " + phasetime::detail::plural(NumOld, "printed report") +
         " of work that the command cannot have done, as a cache prints; "
         "'phasetime show' reads old reports");

  Error Failure = Error::success();
  auto Keep = [&](Profile P, const Twine &Source) {
    if (P.SourceFile.empty())
      P.SourceFile = Source.str();
    if (!Failure)
      Failure = Add(P);
  };
  // Keeps the sum of the new reports that are mixed, or else of the others.
  auto KeepSum = [&](bool Mixed) {
    size_t Index = 0;
    std::optional<std::string> NameOfSum;
    auto Select = [&](const Profile &P, importer::ReportPlace) {
      const Report &R = Reports[Index++];
      if (R.State != Report::New || R.isMixed() != Mixed)
        return false;
      const std::string Name = R.OfC ? R.OfC->inputName(NumMixed) : "";
      if (R.OfC && !Mixed) {
        Keep(P, Name);
        return false;
      }
      NameOfSum = Name;
      return true;
    };
    Expected<Profile> Sum =
        importer::readOutput(Text, OutputName, Warn, Select);
    if (!Sum)
      Failure = joinErrors(std::move(Failure), Sum.takeError());
    else if (NameOfSum)
      Keep(std::move(*Sum), *NameOfSum);
  };
  KeepSum(/*Mixed=*/false);
  if (NumMixed)
    KeepSum(/*Mixed=*/true);
  return Failure;
}

uint64_t PrintedReports::numAnnounced() const {
  uint64_t Count = 0;
  for (const Announcement &Step : Compiles.announcements())
    Count += Step.IsRepeat ? 0 : Step.Sources.size();
  return Count;
}
