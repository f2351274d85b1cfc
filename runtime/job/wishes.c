// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/wishes.h"

#include "runtime/export.h"
#include "runtime/job/job.h"
#include "runtime/job/starter.h"

enum {
    USAGE_STATUS = 2
};

static int digit_in(const char *variable, int usual, const char *digits, const char *advice) {
    const char *value = getenv(variable) ?: "";
    if (*value && (value[1] || !strchr(digits, *value)))
        hls_stop(USAGE_STATUS, "%s is '%s'; give %s", variable, value, advice);
    return *value ? *value - '0' : usual;
}

static enum hls_checks given_checks(void) {
    if (getenv(HLS_SETTING_CHECK))
        return hls_number_in(HLS_SETTING_CHECK);
    return digit_in("HLS_CHECK", HLS_CHECKS_DEFAULT, "012",
                    "0 for no checks, 1 for the usual ones or 2 for all");
}

// From GCC 13 on, ThreadSanitizer has this function, and holds a lock during an atomic that it
// takes again when the handler of a fault calls the C library.
// NOLINTNEXTLINE(bugprone-reserved-identifier): it is libtsan's.
HLS_EXPORT __attribute__((weak)) void *__tsan_memcpy(void *to, const void *from, size_t size);

enum hls_checks hls_wanted_checks(void) {
    enum hls_checks checks = given_checks();
    if (__tsan_memcpy && checks == HLS_CHECKS_EXACT)
        hls_stop(USAGE_STATUS, "--check would hang under the ThreadSanitizer of GCC 13 and later; "
                               "build without -fsanitize=thread");
    return __tsan_memcpy ? HLS_CHECKS_OFF : checks;
}

bool hls_wants_report(void) {
    return getenv(HLS_SETTING_REPORT) || digit_in("HLS_REPORT", false, "01", "1 or 0");
}
