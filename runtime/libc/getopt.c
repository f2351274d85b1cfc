// SPDX-License-Identifier: LGPL-3.0-or-later
// getopt, getopt_long and getopt_long_only. glibc exports no re-entrant form and hides half of the
// state, so this is the one family written afresh. Its results and messages are glibc's.
//
// Operands that were stepped over form one block of the vector. Before each new argument, the
// options read since then are rotated in front of that block, which so ends up last.
#include "runtime/libc/state.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

HLS_EXPORT char *OWN(optarg);
HLS_EXPORT int OWN(optind) = 1;
HLS_EXPORT int OWN(opterr) = 1;
HLS_EXPORT int OWN(optopt) = '?';

enum {
    END = -1,
    OPERAND = 1,
    AT_OPTION = -2,
    NOT_LONG = -3
};

static enum {
    UNSTARTED,
    PERMUTE,
    STOP_AT_OPERAND,
    RETURN_OPERANDS
} order;
static char *cursor; // The unread letters of a group such as -abc.
static int operands_start, operands_end;
static int last_error;

struct call {
    int count;
    char **arguments;
    const char *letters;
    const struct option *options;
    int *found;
    bool long_only;
};

__attribute__((format(printf, 2, 3))) static void complain(const struct call *call,
                                                           const char *format, ...) {
    if (!opterr || call->letters[0] == ':')
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

static int missing_argument(const struct call *call, int option) {
    last_error = option;
    return call->letters[0] == ':' ? ':' : '?';
}

static void reverse(char **arguments, int start, int end) {
    for (end--; start < end; start++, end--) {
        char *first = arguments[start];
        arguments[start] = arguments[end];
        arguments[end] = first;
    }
}

static void move_operands_to_optind(char **arguments) {
    if (operands_start != operands_end && operands_end != optind) {
        reverse(arguments, operands_start, operands_end);
        reverse(arguments, operands_end, optind);
        reverse(arguments, operands_start, optind);
    }
    operands_start += optind - operands_end;
    operands_end = optind;
}

static bool is_operand(const char *argument) {
    return argument[0] != '-' || argument[1] == '\0';
}

static int find_next_option(const struct call *call) {
    // The program may have moved optind back.
    operands_start = MIN(operands_start, optind);
    operands_end = MIN(operands_end, optind);
    if (order == PERMUTE) {
        move_operands_to_optind(call->arguments);
        while (optind < call->count && is_operand(call->arguments[optind]))
            operands_end = ++optind;
    }
    if (optind < call->count && strcmp(call->arguments[optind], "--") == 0) {
        optind++;
        move_operands_to_optind(call->arguments);
        operands_end = optind = call->count;
    }
    if (optind >= call->count) {
        if (operands_start != operands_end)
            optind = operands_start;
        return END;
    }
    if (!is_operand(call->arguments[optind]))
        return AT_OPTION;
    if (order == STOP_AT_OPERAND)
        return END;
    optarg = call->arguments[optind++];
    return OPERAND;
}

static bool is_rival(const struct call *call, const struct option *first,
                     const struct option *other, size_t length) {
    return strncmp(other->name, cursor, length) == 0 &&
           (call->long_only || other->has_arg != first->has_arg || other->flag != first->flag ||
            other->val != first->val);
}

// The option named at the cursor, else the first that it abbreviates.
static const struct option *match(const struct call *call, size_t length, bool *ambiguous) {
    const struct option *first = NULL;
    for (const struct option *option = call->options; option->name; option++) {
        if (strncmp(option->name, cursor, length) != 0)
            continue;
        if (option->name[length] == '\0') {
            *ambiguous = false;
            return option;
        }
        *ambiguous |= first && is_rival(call, first, option, length);
        first = first ?: option;
    }
    return first;
}

static int reject_name(const struct call *call, const char *dashes, const struct option *first,
                       size_t length) {
    if (first) {
        complain(call, "%s: option '%s%s' is ambiguous; possibilities:", call->arguments[0], dashes,
                 cursor);
        for (const struct option *option = first; option->name; option++)
            if (option == first || is_rival(call, first, option, length))
                complain(call, " '%s%s'", dashes, option->name);
        complain(call, "\n");
    } else {
        complain(call, "%s: unrecognized option '%s%s'\n", call->arguments[0], dashes, cursor);
    }
    cursor = NULL;
    optind++;
    last_error = 0;
    return '?';
}

static int read_long_option(const struct call *call, const char *dashes) {
    size_t length = strcspn(cursor, "=");
    bool ambiguous = false;
    const struct option *option = match(call, length, &ambiguous);
    if (!option && strcmp(dashes, "-") == 0 && strchr(call->letters, *cursor))
        return NOT_LONG;
    if (!option || ambiguous)
        return reject_name(call, dashes, option, length);
    char *value = cursor[length] ? cursor + length + 1 : NULL;
    cursor = NULL;
    optind++;
    if (value && option->has_arg == no_argument) {
        complain(call, "%s: option '%s%s' doesn't allow an argument\n", call->arguments[0], dashes,
                 option->name);
        last_error = option->val;
        return '?';
    }
    if (!value && option->has_arg == required_argument) {
        if (optind >= call->count) {
            complain(call, "%s: option '%s%s' requires an argument\n", call->arguments[0], dashes,
                     option->name);
            return missing_argument(call, option->val);
        }
        value = call->arguments[optind++];
    }
    optarg = value;
    if (call->found)
        *call->found = (int)(option - call->options);
    if (!option->flag)
        return option->val;
    *option->flag = option->val;
    return 0;
}

static int read_letter(struct call *call) {
    char letter = *cursor++; // NOLINT(clang-analyzer-core.NullDereference): the caller has set it.
    const char *rule = letter == ':' || letter == ';' ? NULL : strchr(call->letters, letter);
    if (*cursor == '\0')
        optind++;
    if (!rule) {
        complain(call, "%s: invalid option -- '%c'\n", call->arguments[0], letter);
        last_error = (int)letter;
        return '?';
    }
    bool names_long_option = letter == 'W' && rule[1] == ';' && call->options;
    if (rule[1] != ':' && !names_long_option)
        return letter;
    char *value = *cursor ? cursor : NULL;
    cursor = NULL;
    if (!value && (names_long_option || rule[2] != ':')) {
        if (optind >= call->count) {
            complain(call, "%s: option requires an argument -- '%c'\n", call->arguments[0], letter);
            return missing_argument(call, letter);
        }
        value = call->arguments[optind];
    }
    if (names_long_option) {
        cursor = value;
        call->long_only = false;
        return read_long_option(call, "-W ");
    }
    optind += value != NULL;
    optarg = value;
    return letter;
}

static int read_option(struct call *call) {
    if (cursor && *cursor)
        return read_letter(call);
    int result = find_next_option(call);
    if (result != AT_OPTION)
        return result;
    cursor = call->arguments[optind] + 1;
    if (call->options && *cursor == '-') {
        cursor++;
        return read_long_option(call, "--");
    }
    if (call->options && call->long_only && (cursor[1] || !strchr(call->letters, *cursor))) {
        result = read_long_option(call, "-");
        if (result != NOT_LONG)
            return result;
    }
    return read_letter(call);
}

static int scan(struct call call, bool posix) {
    if (call.count < 1)
        return END;
    char mode = call.letters[0];
    if (optind == 0 || order == UNSTARTED) {
        operands_start = operands_end = optind = optind ?: 1;
        cursor = NULL;
        order = mode == '+' || posix || OWN(getenv)("POSIXLY_CORRECT") ? STOP_AT_OPERAND : PERMUTE;
        if (mode == '-')
            order = RETURN_OPERANDS;
    }
    call.letters += mode == '+' || mode == '-';
    optarg = NULL;
    int result = read_option(&call);
    optopt = last_error;
    return result;
}

HLS_EXPORT int OWN(getopt)(int count, char *const *arguments, const char *letters) {
    return scan((struct call){count, (char **)arguments, letters, NULL, NULL, false}, false);
}

// What getopt means to a program that asks for strict POSIX.
HLS_EXPORT int OWN(__posix_getopt)(int count, char *const *arguments, const char *letters) {
    return scan((struct call){count, (char **)arguments, letters, NULL, NULL, false}, true);
}

HLS_EXPORT int OWN(getopt_long)(int count, char *const *arguments, const char *letters,
                                const struct option *options, int *found) {
    return scan((struct call){count, (char **)arguments, letters, options, found, false}, false);
}

HLS_EXPORT int OWN(getopt_long_only)(int count, char *const *arguments, const char *letters,
                                     const struct option *options, int *found) {
    return scan((struct call){count, (char **)arguments, letters, options, found, true}, false);
}
