# Writes the two-file build. TwoFileBuild.cmake runs this script, and sets its
# variables in the file INPUTS.
#
# Each output is the project's own files, one after another, each after the
# headers that it includes. A file that needs LLVM is left out. All sources
# share one translation unit, so their file-local names must differ.

cmake_minimum_required(VERSION 3.20)
include("${INPUTS}")

set(include_line "#include \"([^\"]+)\"\n")
set(public "${root}/include/phasetime")
set(platforms Linux POSIX Windows)

# What these internal headers declare cannot be local to phasetime.cpp: public
# headers name it, or classes that they name do, or the tests' replayer calls it.
string(JOIN "|" named_elsewhere
  "Host/ResourceMeter"
  "Record/(Names|ThreadSlot|Units/UnitState)"
  "Record/Session/Session"
  "Record/Thread/(Frame|ThreadRecorder|ThreadTree)"
  "Report/OptionTable")

# Sets <out> to the project's file that <name> stands for in an include of
# <file>, or to nothing if it is another project's.
function(resolve out file name)
  cmake_path(GET file PARENT_PATH beside)
  set(${out} "" PARENT_SCOPE)
  foreach(folder "${root}/lib" "${root}/include" "${beside}")
    if(EXISTS "${folder}/${name}")
      set(${out} "${folder}/${name}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Appends to the list `reached` the headers that <file> needs, and then itself.
# Sets `needs_llvm` if any of them includes another project's header in quotes.
function(reach file)
  if(file IN_LIST reached)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY files_read "${file}")
  file(READ "${file}" text)
  string(REGEX MATCHALL "${include_line}" lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "${include_line}" "\\1" name "${line}")
    resolve(header "${file}" "${name}")
    if(NOT header)
      set(needs_llvm TRUE)
    elseif(header MATCHES "\\.h$")
      reach("${header}")
    endif()
    if(needs_llvm)
      set(needs_llvm TRUE PARENT_SCOPE)
      return()
    endif()
  endforeach()
  list(APPEND reached "${file}")
  set(reached "${reached}" PARENT_SCOPE)
endfunction()

# Sets <out> to the condition for compiling <file>; empty if there is none.
function(condition_of out file)
  set(users "")
  foreach(platform IN LISTS platforms)
    if(file IN_LIST ${platform}_sources OR
       file MATCHES "/Host/${platform}/[^/]+\\.h$")
      list(APPEND users ${platform})
    endif()
  endforeach()
  if(file MATCHES "/Host/POSIX/[^/]+\\.h$")
    list(APPEND users Linux)
  endif()
  list(TRANSFORM users TOUPPER)
  list(TRANSFORM users REPLACE ".+" "defined(PHASETIME_HOST_\\0)")
  list(JOIN users " || " condition)
  set(${out} "${condition}" PARENT_SCOPE)
endfunction()

# Sets <out> to the text of <file>, without its includes of our headers, and
# with any table (a .def file) in the place of its include. What an internal
# header declares is made local or, failing that, hidden from other shared
# objects. So are the constants of a public one if `hide_constants` is set.
function(text_of out file)
  file(READ "${file}" text)
  string(REGEX MATCHALL "${include_line}" lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "${include_line}" "\\1" name "${line}")
    set(table "")
    if(NOT name MATCHES "\\.h$")
      resolve(path "${file}" "${name}")
      set_property(GLOBAL APPEND PROPERTY files_read "${path}")
      text_of(table "${path}")
    endif()
    string(REPLACE "${line}" "${table}" text "${text}")
  endforeach()
  cmake_path(IS_PREFIX public "${file}" is_public)
  if(NOT is_public)
    set(how LOCAL)
    if(file MATCHES "/lib/(${named_elsewhere})\\.h$")
      set(how HIDDEN)
    endif()
    string(REGEX REPLACE "\nnamespace phasetime[^\n]*{\n"
      "\\0PHASETIME_BEGIN_${how}\n" text "${text}")
    string(REGEX REPLACE "\n} // namespace phasetime"
      "\nPHASETIME_END_${how}\\0" text "${text}")
  elseif(hide_constants)
    string(REGEX REPLACE "\n(  static|inline) constexpr [^(\n]*="
      "\nPHASETIME_HIDDEN\\0" text "${text}")
  endif()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends to `output` each of the given files that needs no LLVM, with the
# headers that it needs and that are not yet in the list `written`.
function(append_files)
  foreach(wanted IN LISTS ARGN)
    set(reached "${written}")
    set(needs_llvm FALSE)
    reach("${wanted}")
    if(needs_llvm)
      continue()
    endif()
    list(REMOVE_ITEM reached ${written} "")
    foreach(file IN LISTS reached)
      text_of(text "${file}")
      condition_of(condition "${file}")
      if(condition)
        set(text "#if ${condition}\n${text}#endif\n")
      endif()
      string(APPEND output "\n${text}")
    endforeach()
    list(APPEND written ${reached})
  endforeach()
  set(output "${output}" PARENT_SCOPE)
  set(written "${written}" PARENT_SCOPE)
endfunction()

macro(begin_file description)
  set(written "")
  set(output "/* PhaseTime ${version}: ${description}.
 * Generated from the project's sources, which are the place to change it. */\n")
endmacro()

set(without_llvm [[

#ifndef PHASETIME_WITHOUT_LLVM
#define PHASETIME_WITHOUT_LLVM
#endif
]])

begin_file("the C API")
append_files("${public}/Adapters/CAPI.h")
file(WRITE "${output_dir}/phasetime.h" "${output}")

begin_file("the C++ API")
string(APPEND output "${without_llvm}")
append_files("${public}/Record/Scope.h" "${public}/Record/Counter.h")
string(APPEND output "\n#ifndef PHASETIME_SCOPES_ONLY\n")
file(GLOB headers "${public}/*/*.h")
list(FILTER headers EXCLUDE REGEX "/Adapters/[^/]+$")
append_files(${headers})
string(APPEND output "\n#endif // PHASETIME_SCOPES_ONLY\n")
file(WRITE "${output_dir}/phasetime.hpp" "${output}")

begin_file("all the code behind phasetime.h and phasetime.hpp")
set(hide_constants TRUE)
string(APPEND output "${without_llvm}" [[
#undef PHASETIME_DISABLE

#if !defined(NDEBUG) && !defined(PHASETIME_ASSERTIONS)
#define NDEBUG
#endif

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
#ifdef __clang__
// It takes the C header's inline functions, which are for hosts, for our own.
#pragma clang diagnostic ignored "-Wunused-function"
#endif

#if defined(PHASETIME_HOST_POSIX)
// The fallback for other systems was asked for.
#elif defined(_WIN32)
#define PHASETIME_HOST_WINDOWS
#elif defined(__linux__)
#define PHASETIME_HOST_LINUX
#else
#define PHASETIME_HOST_POSIX
#endif

#if defined(__MINGW32__) && !defined(__clang__) && !defined(__OPTIMIZE__)
// A COFF object has room for 32,767 sections, and each inline function that is
// not inlined takes three.
#pragma GCC optimize("Og", "inline")
#endif

#include <cstddef>
#define PHASETIME_HIDE(Names)                                                  \
  asm(".irp Name, " Names "\n.weak \\Name\n.hidden \\Name\n.endr")
#if defined(__ELF__) && defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE <= 12
// In a C host, libstdc++ is loaded after us and would hold on to our copy.
PHASETIME_HIDE("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
               "12_M_constructIPKcEEvT_S8_St20forward_iterator_tag");
#endif

// GCC makes a "unique" symbol of each variable that is inline or in an inline
// function, and a shared object that exports one can never be unloaded. So ours
// are hidden, and those that we use of the standard library's.
#if defined(__GNUC__) && !defined(__clang__) && defined(__ELF__)
#define PHASETIME_HIDDEN __attribute__((visibility("hidden")))
#define PHASETIME_BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define PHASETIME_END_HIDDEN _Pragma("GCC visibility pop")
// What is local can also be merged, inlined into its one caller, or dropped.
#define PHASETIME_BEGIN_LOCAL inline namespace {
#define PHASETIME_END_LOCAL }
// It warns of each public class that points to a hidden one.
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#pragma GCC diagnostic ignored "-Wunused-function"

PHASETIME_HIDE("_ZSt6ignore, _ZSt7nullopt, _ZSt8in_place, "
               "_ZSt19piecewise_construct, _ZNSt8__detail11__synth3wayE, "
               "_ZNSt6ranges4_Cpo9iter_moveE, _ZNSt6ranges8distanceE, "
               "_ZZNSt19_Sp_make_shared_tag5_S_tiEvE5__tag");
// The names of this header's tables differ from release to release.
#pragma push_macro("_GLIBCXX_VISIBILITY")
#undef _GLIBCXX_VISIBILITY
#define _GLIBCXX_VISIBILITY(Usual) __attribute__((visibility("hidden")))
#include <charconv>
#pragma pop_macro("_GLIBCXX_VISIBILITY")
#else
#define PHASETIME_HIDDEN
#define PHASETIME_BEGIN_HIDDEN
#define PHASETIME_END_HIDDEN
#define PHASETIME_BEGIN_LOCAL
#define PHASETIME_END_LOCAL
#endif

// Most of the code runs seldom, so it is optimised for size, and without the
// passes that take long and gain little there. A frame pointer shortens the
// unwind tables.
#if defined(__OPTIMIZE__) && defined(__GNUC__) && !defined(__clang__)
#define PHASETIME_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define PHASETIME_GCC_BEGIN_COLD                                               \
  _Pragma("GCC push_options") PHASETIME_PRAGMA(GCC optimize(                   \
      "Os", "no-expensive-optimizations", "no-gcse", "no-ipa-cp", "no-ivopts", \
      "no-omit-frame-pointer", "no-rerun-cse-after-loop",                      \
      "no-schedule-insns2", "no-thread-jumps", "no-tree-dominator-opts",       \
      "no-tree-loop-optimize", "no-tree-pre", "no-tree-pta", "no-tree-vrp"))
#define PHASETIME_GCC_END_COLD _Pragma("GCC pop_options")
#else
#define PHASETIME_GCC_BEGIN_COLD
#define PHASETIME_GCC_END_COLD
#endif

// GCC optimises a template as the place of its definition says, and does not
// inline from cold code into other code. Scopes and units run through these,
#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#if defined(__GLIBCXX__) && _GLIBCXX_RELEASE <= 16 && !defined(_VECTOR_TCC) && \
    !defined(_GLIBCXX_DEBUG) && __cplusplus < 202002L
// This puts off the part of libstdc++'s <vector> that grows one.
#define _VECTOR_TCC
#define PHASETIME_VECTOR_GROWTH <bits/vector.tcc>
#endif
#include <vector>
// and seldom through these.
PHASETIME_GCC_BEGIN_COLD
#ifdef PHASETIME_VECTOR_GROWTH
#undef _VECTOR_TCC
#include PHASETIME_VECTOR_GROWTH
#endif
#include <algorithm>
#include <charconv>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
]])
append_files("${public}/Record/RecordOptions.h")
string(APPEND output "PHASETIME_GCC_END_COLD\n")

# What a host's scopes and units run through comes first, and is optimised as the
# host asks. GCC would not inline into it from a header that came later.
set(hot_names
  "Adapters/C/Scopes"
  "Profile/RepeatTable"
  "Record/ThreadSlot"
  "Record/Thread/(Charging|Counters|Scopes|Spans|Units)"
  "Record/Units/[A-Za-z]+")
list(JOIN hot_names "|" hot_names)
set(hot_sources ${common_sources})
list(FILTER hot_sources INCLUDE REGEX "/lib/(${hot_names})\\.cpp$")
append_files(${hot_sources})

string(APPEND output [[

PHASETIME_GCC_BEGIN_COLD
#if defined(__OPTIMIZE__) && defined(__clang__)
#pragma clang attribute push(__attribute__((minsize)), apply_to = function)
#endif
]])
append_files(
  ${common_sources} ${Linux_sources} ${POSIX_sources} ${Windows_sources})
string(APPEND output [[

#if defined(__OPTIMIZE__) && defined(__clang__)
#pragma clang attribute pop
#endif
]])
file(WRITE "${output_dir}/phasetime.cpp" "${output}")

get_property(rule GLOBAL PROPERTY files_read)
list(REMOVE_DUPLICATES rule)
list(PREPEND rule "${output_dir}/phasetime.h:")
list(TRANSFORM rule REPLACE "([ #])" "\\\\\\1")
list(JOIN rule " " rule)
file(WRITE "${depfile}" "${rule}\n")
