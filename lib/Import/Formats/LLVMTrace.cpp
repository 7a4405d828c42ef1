//===- LLVMTrace.cpp - What the events of LLVM's traces mean --------------===//
//
//   {"name": "InstantiateClass", "args": {"detail": "std::vector<int>"}, ...}
//
// Subjects have the kinds that the plugin gives them. An event that has no such
// meaning, as any other producer's, is a phase of its name.
//
//===----------------------------------------------------------------------===//

#include "Import/Trace/Trace.h"
#include "Profile/Includes.h"
#include "Profile/Paths.h"
#include "Profile/TemplateName.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

namespace {
/// What the detail of an event names.
enum class DetailKind {
  Nothing,
  Header,
  /// An instance of a class template, or of a function template.
  ClassInstance,
  FunctionInstance,
  /// A function, by its name in the source.
  SourceFunction,
  /// A function, by its symbol.
  Function,
  /// A cycle of the call graph: "(f, g)", or "(f)".
  Cycle,
  Module,
  /// A pass of the old pass manager, whose events all have one name.
  Pass,
  /// The event is LLVM's sum for a name, on a thread that it makes up.
  Sum
};

struct EventName {
  DetailKind Detail;
  PhaseIndex Phase = TraceSpan::None;
  /// The events that were listed, and those that LLVM's sums count.
  uint64_t NumListed = 0, NumStated = 0;
};

/// The figures of one subject.
struct SubjectRow : NestedTotals {
  /// For a name in the source, its unit; for an instantiation, its template.
  uint32_t Unit = TraceSpan::None;
  SubjectRow *Template = nullptr;
  bool IsHeader = false;
};
using SubjectRows = StringMap<SubjectRow, BumpPtrAllocator>;
using NamedRow = SubjectRows::MapEntryTy;
} // namespace

static DetailKind detailOf(StringRef Name) {
  return StringSwitch<DetailKind>(Name)
      .StartsWith("Total ", DetailKind::Sum)
      .Case("RunPass", DetailKind::Pass)
      .Case("RunLoopPass", DetailKind::Pass)
      .Case("Source", DetailKind::Header)
      .Case("InstantiateClass", DetailKind::ClassInstance)
      .Case("InstantiateFunction", DetailKind::FunctionInstance)
      .Case("CodeGen Function", DetailKind::SourceFunction)
      .Case("OptModule", DetailKind::Module)
      .Case("OptFunction", DetailKind::Function)
      .Case("FunctionToLoopPassAdaptor", DetailKind::Function)
      .StartsWith("PassManager<Function", DetailKind::Function)
      .StartsWith("PassManager<llvm::Function", DetailKind::Function)
      .Default(Name.contains("Pass") ? DetailKind::Cycle : DetailKind::Nothing);
}

static NamedRow &rowOf(SubjectRows &Rows, StringRef Name) {
  return *Rows.try_emplace(Name).first;
}

static uint32_t unitOf(NamedRow &Row, const char *Kind, Trace &T) {
  if (Row.second.Unit == TraceSpan::None) {
    Row.second.Unit = T.Units.size();
    UnitRecord &Unit = T.Units.emplace_back();
    Unit.Name = Row.first();
    Unit.Kind = Kind;
  }
  return Row.second.Unit;
}

/// Returns whether another file's function of this name is another function.
/// That goes for all but C++'s inline functions and instances of templates,
/// which cannot be told from its other functions with linkage.
static bool isLocalSymbol(StringRef Symbol) {
  StringRef Name = Symbol.ltrim('_');
  if (startsWith(Symbol, "?"))
    return Symbol.contains("?A0x");
  if (Name.size() == Symbol.size() || !Name.consume_front("Z") ||
      Name.contains("_GLOBAL__N") || Name.contains("$_"))
    return true;
  // "L" stands before the name of a static function, after its namespaces.
  Name = Name.ltrim("ZNK");
  for (size_t Size; !Name.consumeInteger(10, Size);)
    Name = Name.substr(Size);
  return startsWith(Name, "L");
}

namespace {
class LLVMDialect final : public TraceDialect {
public:
  bool describe(const TraceEvent &E, TraceSpan &S, Trace &T) override {
    if (E.isEnd())
      return true;
    EventName *Name = &nameOf(E.Name);
    DetailKind Kind = Name->Detail;
    if (Kind == DetailKind::Sum && !S.StartNs && E.arg<JSONValue>("count")) {
      nameOf(E.Name.split(' ').second).NumStated +=
          E.arg<uint64_t>("count").value_or(0);
      return true;
    }

    StringRef Text = E.Name, Detail;
    if (Kind != DetailKind::Nothing)
      Detail = E.arg<std::string_view>("detail").value_or("");
    if (Kind == DetailKind::Pass && !Detail.empty()) {
      ++Name->NumListed;
      Name = &nameOf(Text = Detail);
    }
    if (Name->Phase == TraceSpan::None)
      Name->Phase = T.Phases.intern(dropInstanceNumber(Text));
    S.Phase = Name->Phase;
    if (Detail.empty())
      return true;

    auto Tag = [&](NamedRow &Row) {
      Row.second.IsHeader = Kind == DetailKind::Header;
      S.Tag = Tags.size();
      Tags.push_back(&Row);
    };
    if (Kind == DetailKind::Header) {
      SmallString<128> Path(Detail);
      if (Detail.contains("./") || Detail.contains("//") ||
          Detail.contains(".\\"))
        sys::path::remove_dots(Path, /*remove_dot_dot=*/true,
                               Detail.contains('\\')
                                   ? sys::path::Style::windows
                                   : sys::path::Style::native);
      Tag(rowOf(Headers, Path));
    } else if (Kind == DetailKind::ClassInstance ||
               Kind == DetailKind::FunctionInstance ||
               Kind == DetailKind::SourceFunction) {
      NamedRow &Row = rowOf(SourceNames, Detail);
      if (Kind != DetailKind::SourceFunction)
        Tag(Row);
      if (Kind != DetailKind::ClassInstance)
        S.Unit = unitOf(Row, FrontEndKind, T);
    } else if (Kind == DetailKind::Function ||
               (Kind == DetailKind::Cycle && Detail.consume_front("(") &&
                Detail.consume_back(")") && !Detail.empty() &&
                !Detail.contains(','))) {
      S.Unit = unitOf(rowOf(Symbols, Detail), FunctionKind, T);
    } else if (Kind == DetailKind::Module) {
      Modules.insert(Detail.str());
    }
    return true;
  }

  void prepare(Trace &T, uint32_t OwnNumber, const Input &In) override {
    for (auto &[Id, Thread] : T.Threads) {
      std::vector<TraceSpan *> Spans = Thread.tagged(OwnNumber);
      sumSubjects(Spans, /*OfHeaders=*/true);
      sumSubjects(Spans, /*OfHeaders=*/false);
    }

    Source = Modules.size() == 1 ? StringRef(*Modules.begin()) : In.name();
    // Only the folders of their traces tell two files called "util.c" apart.
    if (folderOf(Source).empty()) {
      // `run` links to a trace, under a name that ends in the trace's own.
      if (!sys::fs::is_symlink_file(In.name()) ||
          sys::fs::real_path(In.name(), LocalTo) ||
          !endsWith(In.name(), sys::path::filename(LocalTo)))
        LocalTo = In.name();
      LocalTo.resize(sys::path::parent_path(LocalTo).size());
    }
    sys::path::append(LocalTo, Source);
    for (const NamedRow &Symbol : Symbols)
      if (LocalTo != Source && isLocalSymbol(Symbol.first()))
        T.Units[Symbol.second.Unit].File = LocalTo.str().str();
  }

  void finish(Trace &T, Profile &P) override {
    P.Origin.CountsAreLowerBounds |= droppedShortEvents(P);
    if (Modules.size() == 1 && Source != LinkedModuleName)
      P.SourceFile = Source.str();

    auto AddRow = [&](StringRef Kind, StringRef Name, const NestedTotals &Row,
                      StringRef File = "") {
      if (Row.Count)
        T.Subjects.add(Kind, Name, Row.figures(), File);
    };
    for (auto [Kind, Rows] : {std::pair(HeaderKind, &Headers),
                              std::pair(InstantiationKind, &SourceNames),
                              std::pair(TemplateKind, &Templates)})
      for (const NamedRow &Row : *Rows)
        AddRow(Kind, Row.first(), Row.second);

    for (const auto &[Files, Row] : Includes)
      AddRow(IncludeKind,
             ((Files.first ? Files.first->first() : Source) + IncludeArrow +
              Files.second->first())
                 .str(),
             Row);

    for (const NamedRow &Symbol : Symbols)
      AddRow(FunctionKind, Symbol.first(),
             NestedTotals::ofOne(T.Units[Symbol.second.Unit].TotalNs),
             isLocalSymbol(Symbol.first()) ? LocalTo.str() : "");
  }

private:
  EventName &nameOf(StringRef Text) {
    auto [It, IsNew] = Names.try_emplace(Text);
    if (IsNew)
      It->second.Detail = detailOf(Text);
    return It->second;
  }

  /// Adds the headers among \p Spans to their rows and those of their includes,
  /// or else the instances to their rows and those of their templates.
  void sumSubjects(ArrayRef<TraceSpan *> Spans, bool OfHeaders) {
    struct OpenSpan {
      int64_t EndNs;
      NamedRow *Named;
      std::array<SubjectRow *, 2> Rows;
      uint64_t Ns, InnerNs = 0;
    };
    std::vector<OpenSpan> Open;
    auto CloseUpTo = [&](int64_t Ns) {
      for (; !Open.empty() && Open.back().EndNs <= Ns; Open.pop_back())
        for (SubjectRow *Row : Open.back().Rows)
          Row->close(Open.back().Ns, Open.back().InnerNs);
    };
    for (TraceSpan S : make_pointee_range(Spans)) {
      NamedRow &Own = *Tags[S.Tag];
      if (Own.second.IsHeader != OfHeaders)
        continue;
      CloseUpTo(S.StartNs);
      NamedRow *Around = nullptr;
      if (!Open.empty()) {
        Around = Open.back().Named;
        // Rounding can push a span past the end of the one that holds it.
        S.EndNs = std::min(S.EndNs, Open.back().EndNs);
        Open.back().InnerNs += S.durationNs();
      }
      SubjectRow &Other =
          OfHeaders ? Includes[{Around, &Own}] : templateOf(Own);
      Open.push_back({S.EndNs, &Own, {&Own.second, &Other}, S.durationNs()});
      ++Own.second.NumOpen;
      ++Other.NumOpen;
    }
    CloseUpTo(INT64_MAX);
  }

  SubjectRow &templateOf(NamedRow &Instance) {
    SubjectRow *&Template = Instance.second.Template;
    if (!Template)
      Template = &Templates[templateNameOf(Instance.first())];
    return *Template;
  }

  /// LLVM's sums count every event that lies in no other of its name, even
  /// those that were too short to list.
  bool droppedShortEvents(const Profile &P) const {
    return any_of(Names, [&](const auto &Entry) {
      const EventName &Name = Entry.second;
      uint64_t NumListed = Name.NumListed;
      if (Name.Phase != TraceSpan::None)
        NumListed += P.Phases[Name.Phase].Count.value_or(0) -
                     P.Phases[Name.Phase].RecursiveCount.value_or(0);
      return Name.NumStated > NumListed;
    });
  }

  StringMap<EventName> Names;
  std::set<std::string> Modules;
  /// The source file, and the file of the functions that are local to it.
  StringRef Source;
  SmallString<128> LocalTo;
  SubjectRows Headers, SourceNames, Templates, Symbols;
  /// By the includer, which is null for the source file, and the header.
  std::map<std::pair<const NamedRow *, const NamedRow *>, SubjectRow> Includes;

  /// The subject of each span that has one, by its tag.
  std::vector<NamedRow *> Tags;
};
} // namespace

std::unique_ptr<TraceDialect> importer::createLLVMDialect() {
  return std::make_unique<LLVMDialect>();
}
