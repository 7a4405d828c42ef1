#include "phasetime/Adapters/CAPI.h"
