#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool wits_fail(wits_error *error, wits_status status, const char *format, ...) {
    *error = (wits_error){.kind = WITS_ERROR_TEXT, .status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

bool wits_fail_memory(wits_error *error) {
    return wits_fail(error, WITS_NO_MEMORY, "not enough memory");
}

bool wits_fail_value(wits_error *error, const char *field, const char *wanted, double value) {
    *error = (wits_error){WITS_ERROR_VALUE, WITS_INVALID, field, field, wanted, value, ""};
    return false;
}

bool wits_fail_limit(wits_error *error, const char *option, const char *things, double limit) {
    *error = (wits_error){WITS_ERROR_LIMIT, WITS_OVER_LIMIT, option, option, things, limit, ""};
    return false;
}
