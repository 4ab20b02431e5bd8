/* What LeakSanitizer is to overlook: these libraries keep a few blocks that it cannot trace. */
#include "gfx/gfx.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig\nleak:libdbus\n";
}

__attribute__((visibility("default"))) const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif
