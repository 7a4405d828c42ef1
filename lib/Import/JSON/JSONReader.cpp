//===- JSONReader.cpp - Finding JSON reports among lines ------------------===//

#include "Import/JSON/JSON.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

static constexpr const JSONFormat *JSONFormats[] = {
#define JSON_FORMAT(Name) &Name##Format,
#include "Import/Formats.def"
};

static bool beginsJSON(StringRef Text) {
  return startsWith(Text, "{") || startsWith(Text, "[");
}

namespace {
/// Hands each JSON document to the format that owns one of its keys.
class JSONReader final : public TextReader {
public:
  /// A document's brackets come just before its first key, or end their line.
  /// After a comma, they begin an element of an array.
  size_t findStart(StringRef Line) const override {
    StringRef Head = Line.split('"').first.rtrim();
    size_t Start = Head.find_first_of("[{", Head.rtrim("[{}, ").size());
    StringRef Before = Head.take_front(Start).rtrim();
    return Before.contains('{') || endsWith(Before, ",") ? StringRef::npos
                                                         : Start;
  }

  Expected<bool> read(StringRef Line, Input &In) override {
    if (!FirstLine)
      FirstLine = Line.begin();
    // A document on one line may have a prefix that no other line shares.
    size_t Start = findStart(skipBlanks(Line).take_front(MaxPrefixBytes));
    if (Start == StringRef::npos)
      return false;
    // Clang's traces end in no newline, so thousands may share one line.
    StringRef Text = In.from(skipBlanks(Line).begin() + Start);
    for (bool Taken = false;; Taken = true, Text = In.rest()) {
      JSONKey Key = {};
      const JSONFormat *Owner = findOwner(skipBlanks(Text), Key);
      if (!Owner)
        return Taken;
      if (Error E = Owner->Read(Key, In))
        return E;
    }
  }

  /// A document may be broken before the key that would tell its format.
  Error finish(Input &In) override {
    StringRef Text = FirstLine ? In.from(FirstLine).ltrim() : "";
    if (In.hasReport() || !beginsJSON(Text))
      return Error::success();
    JSONExtent Extent = measureJSON(Text);
    if (Extent.Kind == JSONExtent::Truncated ||
        Extent.Kind == JSONExtent::TooDeep)
      In.noteNoReport([&] { return checkExtent(Extent, In); });
    return Error::success();
  }

private:
  const JSONFormat *findOwner(StringRef Text, JSONKey &Found) {
    if (!beginsJSON(Text) || (Examined && Text.begin() < Examined))
      return nullptr;
    const JSONFormat *Owner = nullptr;
    Examined = findJSONKey(Text, [&](const JSONKey &Key) {
      for (const JSONFormat *Format : JSONFormats)
        if (Format->Owns(Key))
          Owner = Format;
      Found = Key;
      return Owner != nullptr;
    });
    return Owner;
  }

  /// Brackets before this are inside a document that was no report.
  const char *Examined = nullptr;
  const char *FirstLine = nullptr;
};
} // namespace

std::unique_ptr<TextReader> importer::createJSONReader() {
  return std::make_unique<JSONReader>();
}
