//===- Values.cpp - Counters, gauges and subjects, for C ------------------===//

#include "Adapters/C/Convert.h"
#include "phasetime/Record/Subject.h"

#include <string>

using namespace phasetime;
using namespace phasetime::detail::capi;

namespace phasetime::detail::capi {
struct NamedValue {
  const Phase &Label;
  std::string Description;
};
} // namespace phasetime::detail::capi

struct phasetime_counter : NamedValue {};
struct phasetime_gauge : NamedValue {};

template <typename T>
static T *createValue(const char *Name, const char *Group,
                      const char *Description) {
  if (!Name)
    return nullptr;
  return orNull([&] {
    return new T{{Phase::get(Name, orEmpty(Group)), orEmpty(Description)}};
  });
}

phasetime_counter *phasetime_counter_create(const char *Name, const char *Group,
                                            const char *Description) {
  return createValue<phasetime_counter>(Name, Group, Description);
}

phasetime_status phasetime_counter_add(const phasetime_counter *Counter,
                                       uint64_t Amount) {
  if (!Counter)
    return PHASETIME_BAD_ARGUMENT;
  if (detail::probesOn())
    detail::addToCounter(Counter->Label, Counter->Description.c_str(), Amount);
  return PHASETIME_OK;
}

void phasetime_counter_destroy(phasetime_counter *Counter) { delete Counter; }

phasetime_gauge *phasetime_gauge_create(const char *Name, const char *Group,
                                        const char *Description) {
  return createValue<phasetime_gauge>(Name, Group, Description);
}

phasetime_status phasetime_gauge_set(const phasetime_gauge *Gauge,
                                     uint64_t Value) {
  if (!Gauge)
    return PHASETIME_BAD_ARGUMENT;
  if (detail::probesOn())
    detail::setGauge(Gauge->Label, Gauge->Description.c_str(), Value);
  return PHASETIME_OK;
}

void phasetime_gauge_destroy(phasetime_gauge *Gauge) { delete Gauge; }

phasetime_subject phasetime_subject_begin(const char *Kind, const char *Name) {
  return Kind && Name && detail::probesOn() ? detail::enterSubject(Kind, Name)
                                            : 0;
}

void phasetime_subject_end(phasetime_subject Subject) {
  if (Subject)
    detail::leaveSubject(Subject);
}

phasetime_status phasetime_subject_add(const char *Kind, const char *Name,
                                       uint64_t Count, uint64_t SelfNs,
                                       uint64_t InclusiveNs) {
  if (!Kind)
    return PHASETIME_BAD_ARGUMENT;
  addSubject(Kind, orEmpty(Name), Count, SelfNs, InclusiveNs);
  return PHASETIME_OK;
}
