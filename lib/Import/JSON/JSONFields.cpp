//===- JSONFields.cpp - Typed members of a JSON object --------------------===//

#include "Import/JSON/JSONFields.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

std::optional<JSONValue> JSONFields::find(StringRef Key) const {
  for (auto Member : Object)
    if (StringRef(Member.key) == Key && !Member.value.is_null())
      return Member.value;
  return std::nullopt;
}

std::string JSONFields::pathOf(StringRef Key) const {
  if (!Parent)
    return Key.str();
  std::string Path = Parent->pathOf(OwnKey);
  if (OwnIndex)
    Path += "[" + std::to_string(*OwnIndex) + "]";
  return Path + "." + Key.str();
}

void JSONFields::fail(StringRef Key, const Twine &Cause) {
  if (!failed())
    Fault = (pathOf(Key) + " " + Cause).str();
}

void JSONFields::read(StringRef Key, Figure &Target) {
  std::optional<JSONValue> Value = find(Key);
  if (!Value)
    return;
  // A script that scales a profile leaves fractions.
  if (uint64_t Whole; !Value->get(Whole))
    Target = Whole;
  else if (auto Rounded = toNanoseconds(*Value, 1); Rounded && *Rounded >= 0)
    Target = *Rounded;
  else
    fail(Key, "must be a number from 0 to 2^64-1");
}

void JSONFields::read(StringRef Key, uint64_t &Target) {
  Figure Value = Target;
  read(Key, Value);
  Target = *Value;
}

void JSONFields::read(StringRef Key, bool &Target) {
  if (std::optional<JSONValue> Value = find(Key); Value && Value->get(Target))
    fail(Key, "must be true or false");
}

void JSONFields::read(StringRef Key, std::string &Target) {
  std::optional<JSONValue> Value = find(Key);
  if (std::string_view Text; Value && !Value->get(Text))
    Target = Text;
  else if (Value)
    fail(Key, "must be a string");
}

void JSONFields::read(StringRef Key, std::set<std::string> &Target) {
  elements(Key, [&](JSONValue Element) {
    if (std::string_view Text; !Element.get(Text))
      Target.emplace(Text);
    else
      fail(Key, "must hold strings");
  });
}

void JSONFields::elements(StringRef Key, function_ref<void(JSONValue)> Visit) {
  std::optional<JSONValue> Value = find(Key);
  JSONArray Array;
  if (!Value)
    return;
  if (Value->get(Array))
    return fail(Key, "must be an array");
  for (JSONValue Element : Array)
    if (!failed())
      Visit(Element);
}

void JSONFields::visit(StringRef Key, Figure Index, JSONValue Value,
                       Visitor Visit) {
  JSONObject Members;
  if (Value.get(Members))
    return fail(Key, Index ? "must hold objects" : "must be an object");
  JSONFields Child(Members, Fault);
  Child.Parent = this;
  Child.OwnKey = Key;
  Child.OwnIndex = Index;
  Visit(Child);
}

void JSONFields::object(StringRef Key, Visitor Visit) {
  if (std::optional<JSONValue> Value = find(Key))
    visit(Key, std::nullopt, *Value, Visit);
}

void JSONFields::objects(StringRef Key, Visitor Visit) {
  uint64_t Index = 0;
  elements(Key, [&](JSONValue Value) { visit(Key, Index++, Value, Visit); });
}
