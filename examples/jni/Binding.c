/*===- Binding.c - The native methods of PhaseTime.java -------------------===*/

#include "PhaseTime.h"
#include "phasetime.h"

static phasetime_meter *toMeter(jlong Handle) {
  return (phasetime_meter *)(intptr_t)Handle;
}

jstring Java_PhaseTime_start(JNIEnv *Env, jclass Class) {
  char Message[1024] = "";
  phasetime_status Status = phasetime_start(NULL, Message, sizeof(Message));
  if (Status == PHASETIME_OK)
    return NULL;
  return (*Env)->NewStringUTF(Env, *Message ? Message
                                            : phasetime_status_text(Status));
}

jlong Java_PhaseTime_getPhase(JNIEnv *Env, jclass Class, jstring Name,
                              jstring Group) {
  const char *NameText = (*Env)->GetStringUTFChars(Env, Name, NULL);
  if (!NameText)
    return 0;
  const char *GroupText = (*Env)->GetStringUTFChars(Env, Group, NULL);
  const phasetime_phase *Phase = phasetime_get_phase(NameText, GroupText);
  (*Env)->ReleaseStringUTFChars(Env, Name, NameText);
  if (GroupText)
    (*Env)->ReleaseStringUTFChars(Env, Group, GroupText);
  return (intptr_t)Phase;
}

jlong Java_PhaseTime_enter(JNIEnv *Env, jclass Class, jlong Phase) {
  return (jlong)phasetime_enter((const phasetime_phase *)(intptr_t)Phase);
}

void Java_PhaseTime_leave(JNIEnv *Env, jclass Class, jlong Scope) {
  phasetime_leave((phasetime_scope)Scope);
}

jlong Java_PhaseTime_createMeter(JNIEnv *Env, jclass Class) {
  return (intptr_t)phasetime_meter_create();
}

void Java_PhaseTime_setMeterRunning(JNIEnv *Env, jclass Class, jlong Meter,
                                    jboolean Running) {
  if (Running)
    phasetime_meter_start(toMeter(Meter));
  else
    phasetime_meter_stop(toMeter(Meter));
}

jlong Java_PhaseTime_readMeter(JNIEnv *Env, jclass Class, jlong Meter,
                               jboolean Total) {
  uint64_t Ns = PHASETIME_ABSENT;
  if (Total)
    phasetime_meter_total(toMeter(Meter), /*WithOpen=*/1, &Ns, NULL);
  else
    phasetime_meter_application(toMeter(Meter), /*WithOpen=*/1, &Ns, NULL);
  return Ns == PHASETIME_ABSENT ? -1 : (jlong)Ns;
}

void Java_PhaseTime_destroyMeter(JNIEnv *Env, jclass Class, jlong Meter) {
  phasetime_meter_destroy(toMeter(Meter));
}
