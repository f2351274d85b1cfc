// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/wishes.h"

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

enum hls_checks hls_wanted_checks(void) {
    if (getenv(HLS_SETTING_CHECK))
        return hls_number_in(HLS_SETTING_CHECK);
    return digit_in("HLS_CHECK", HLS_CHECKS_DEFAULT, "012",
                    "0 for no checks, 1 for the usual ones or 2 for all");
}

bool hls_wants_report(void) {
    return getenv(HLS_SETTING_REPORT) || digit_in("HLS_REPORT", false, "01", "1 or 0");
}
