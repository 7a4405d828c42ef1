//===- Pprof.cpp - pprof's profile.proto ----------------------------------===//
//
// The field numbers are those of proto/profile.proto in google/pprof.
//
//===----------------------------------------------------------------------===//

#include "Report/CallTrees.h"
#include "Report/Formats.h"
#include "Report/Rows.h"
#include "Report/Text.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::StringRef;

namespace {

enum ProfileField {
  ProfileSampleType = 1,
  ProfileSample = 2,
  ProfileMapping = 3,
  ProfileLocation = 4,
  ProfileFunction = 5,
  ProfileString = 6,
  ProfileTime = 9,
  ProfileDuration = 10,
  ProfileDefaultType = 14
};
/// The field that numbers a mapping, a location or a function.
enum { IdField = 1 };
enum { TypeName = 1, TypeUnit = 2 };
enum { SampleLocations = 1, SampleValues = 2 };
enum { MappingFile = 5, MappingHasFunctions = 7 };
enum { LocationMapping = 2, LocationLine = 4 };
enum { LineFunction = 1 };
enum { FunctionName = 2, FunctionFile = 4 };

/// A protocol buffer message, or a packed list of integers.
struct Message {
  std::string Bytes;

  /// Saturates, since pprof's integers are signed.
  Message &varint(uint64_t Value) {
    uint8_t Encoded[10];
    Bytes.append(Encoded,
                 Encoded + llvm::encodeULEB128(
                               std::min<uint64_t>(Value, INT64_MAX), Encoded));
    return *this;
  }
  Message &add(unsigned Field, uint64_t Value) {
    return varint(Field << 3).varint(Value);
  }
  Message &add(unsigned Field, const Message &Nested) {
    varint(Field << 3 | 2).varint(Nested.Bytes.size()).Bytes += Nested.Bytes;
    return *this;
  }
};

} // namespace

static void writeLittleEndian(TextStream OS, uint32_t Value, unsigned Size) {
  char Bytes[4];
  llvm::support::endian::write32le(Bytes, Value);
  OS << StringRef(Bytes, Size);
}

/// Writes the gzip framing that the format requires, around stored blocks, so
/// that an embedder needs no zlib and the bytes do not depend on its version.
static void writeGzip(TextStream OS, StringRef Data) {
  OS << StringRef("\x1f\x8b\x08\0\0\0\0\0\0\xff", 10);
  for (StringRef Rest = Data; !Rest.empty();) {
    StringRef Block = Rest.take_front(0xffff);
    Rest = Rest.drop_front(Block.size());
    OS << char(Rest.empty());
    writeLittleEndian(OS, Block.size(), 2);
    writeLittleEndian(OS, ~Block.size(), 2);
    OS << Block;
  }
  writeLittleEndian(OS, llvm::crc32({Data.bytes_begin(), Data.size()}), 4);
  writeLittleEndian(OS, Data.size(), 4);
}

void detail::writePprof(const Profile &P, TextStream OS,
                        const ReportOptions &) {
  Message Out;
  uint64_t NumStrings = 0;
  auto AddString = [&](StringRef Text) {
    Out.add(ProfileString, Message{terminalSafe(Text)});
    return NumStrings++;
  };
  auto Add = [&](Message &To, unsigned Field, StringRef Text) {
    To.add(Field, AddString(Text));
  };
  AddString("");

  const CallTree Tree = flameTree(P);
  Figures Sum = sumOf(Tree);
  Sum.SelfNs = 0;
  std::vector<Figure Figures::*> Members;
  auto AddType = [&](StringRef Name, StringRef Unit, Figure Figures::*Member) {
    if (!(Sum.*Member))
      return;
    Members.push_back(Member);
    Message Type;
    Add(Type, TypeName, Name);
    Add(Type, TypeUnit, Unit);
    Out.add(ProfileSampleType, Type);
  };
  AddType("calls", "count", &Figures::Count);
  AddType("suspended", "nanoseconds", &Figures::SuspendedNs);
  for (const MetricField &M : MetricFields)
    AddType(MetricNames[size_t(M.Id)], M.Unit, M.Member);
  AddType("wall", "nanoseconds", &Figures::SelfNs);
  Add(Out, ProfileDefaultType, "wall");
  if (P.Process)
    Out.add(ProfileTime, P.Process->StartUnixNs);
  if (Figure Ns = wallClockNs(P))
    Out.add(ProfileDuration, *Ns);

  // Without a mapping that has its functions, pprof looks for a binary.
  Message Mapping;
  Add(Mapping, MappingFile,
      P.Process ? StringRef(P.Process->Program) : "phasetime");
  Out.add(ProfileMapping, Mapping.add(IdField, 1).add(MappingHasFunctions, 1));

  PhaseLabels Labels(P);
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I) {
    Message Function;
    Add(Function, FunctionName, Labels[I]);
    Add(Function, FunctionFile, P.Phases[I].Group);
    Out.add(ProfileFunction, Function.add(IdField, I + 1));
    Out.add(ProfileLocation,
            Message()
                .add(IdField, I + 1)
                .add(LocationMapping, 1)
                .add(LocationLine, Message().add(LineFunction, I + 1)));
  }

  forEachStack(Tree, [&](const TreeNode &N, const CallStack &Stack) {
    Message Locations, Values;
    for (PhaseIndex I : llvm::reverse(Stack))
      Locations.varint(I + 1);
    for (Figure Figures::*Member : Members)
      Values.varint((N.*Member).value_or(0));
    Out.add(
        ProfileSample,
        Message().add(SampleLocations, Locations).add(SampleValues, Values));
  });
  writeGzip(OS, Out.Bytes);
}
