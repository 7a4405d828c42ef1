//===- TemplateNames.h - Names of templates and instances -------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_CLANG_TEMPLATENAMES_H
#define PHASETIME_LIB_ADAPTERS_CLANG_TEMPLATENAMES_H

#include "llvm/ADT/Hashing.h"

#include <string>

namespace clang {
class NamedDecl;
} // namespace clang

namespace phasetime::detail {

/// Returns the name that all instances of a template share, with its overloads
/// and partial specializations: "std::vector::push_back".
std::string templateName(const clang::NamedDecl &Instance);

/// Returns a number that stands for templateName(), at far less cost.
llvm::hash_code templateKey(const clang::NamedDecl &Instance);

/// Returns the name that -ftime-trace gives: "std::vector<int>::push_back". It
/// is empty if the arguments have so many parts that nobody could read it.
std::string instanceName(const clang::NamedDecl &Instance);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CLANG_TEMPLATENAMES_H
