#include "phasetime/PhaseTime.h"
