#include "core/base/os.h"
