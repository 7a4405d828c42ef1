#include "Record/Session/Session.h"
