// SPDX-License-Identifier: LGPL-3.0-or-later
// A line is taken apart from its end, and without copying, because C++ names may hold any
// punctuation.
#include "runtime/placement/file.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\v\f"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    LONGEST_LINE = 1 << 16
};

struct word {
    const char *name;
    hls_kind_t value;
};

static const struct word kinds[] = {
    {"default", HLS_KIND_DEFAULT},        {"high_bw", HLS_KIND_HIGH_BW},
    {"low_lat", HLS_KIND_LOW_LAT},        {"large_cap", HLS_KIND_LARGE_CAP},
    {"posix", HLS_KIND_DEFAULT},          {"memkind/hbwmalloc", HLS_KIND_HIGH_BW},
    {"memkind/pmem", HLS_KIND_LARGE_CAP}, {0},
};

static const struct word policies[] = {
    {"preferred", HLS_POLICY_PREFERRED},
    {"bind", HLS_POLICY_BIND},
    {"interleave", HLS_POLICY_INTERLEAVE},
    {0},
};

struct reader {
    const char *path;
    FILE *stream;
    int number;
};

__attribute__((format(printf, 2, 3))) static _Noreturn void reject(const struct reader *reader,
                                                                   const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    hls_stop(EXIT_FAILURE, "%s:%d: %s", reader->path, reader->number, cause);
}

static bool look_up(const struct word *words, const char *name, hls_kind_t *value) {
    while (words->name && strcasecmp(words->name, name) != 0)
        words++;
    *value = words->value;
    return words->name;
}

bool hls_parse_kind(const char *name, hls_kind_t *kind) {
    return look_up(kinds, name, kind);
}

// Returns what follows the number and its blanks, or NULL if there is no number.
static const char *parse_number(const char *text, int base, size_t *number) {
    text += strspn(text, BLANKS);
    char *end;
    errno = 0;
    *number = strtoull(text, &end, base);
    return isxdigit(*text) && end != text && !errno ? end + strspn(end, BLANKS) : NULL;
}

bool hls_parse_size(const char *text, size_t *size) {
    static const char units[] = "KMGT";
    const char *rest = parse_number(text, 10, size);
    if (!rest)
        return false;
    const char *unit = *rest ? strchr(units, toupper(*rest)) : NULL;
    if (unit && __builtin_mul_overflow(*size, (size_t)1 << 10 * (unit - units + 1), size))
        return false;
    rest += unit != NULL;
    return !*rest || strcasecmp(rest, "B") == 0 || (unit && strcasecmp(rest, "iB") == 0);
}

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    for (char *end = strchr(text, '\0'); end > text && strchr(BLANKS, end[-1]);)
        *--end = '\0';
    return text;
}

// Ends `text` at its last `separator`, and returns what followed that, or NULL.
static char *cut_at_last(char *text, char separator) {
    char *found = strrchr(text, separator);
    if (found)
        *found++ = '\0';
    return found;
}

static hls_kind_t parse_memory(const struct reader *reader, char *text) {
    char *rest;
    const char *kind_name = strtok_r(text, BLANKS, &rest) ?: "";
    const char *policy_name = *trim(rest) ? trim(rest) : policies->name;
    hls_kind_t kind, policy;
    if (!hls_parse_kind(kind_name, &kind))
        reject(reader,
               "'%.99s' is not a kind of memory; use default, high_bw, low_lat or large_cap",
               kind_name);
    if (!look_up(policies, policy_name, &policy))
        reject(reader, "'%.99s' is not a policy; use preferred, bind or interleave", policy_name);
    return kind | policy;
}

static void cut_range(const struct reader *reader, char *object, struct hls_line *line) {
    line->end = SIZE_MAX;
    if (!strchr(object, '['))
        return;
    char *start = cut_at_last(object, '[');
    const char *rest = cut_at_last(start, ']');
    char *end = cut_at_last(start, ':');
    if (!rest || *rest || !end || !hls_parse_size(trim(start), &line->start) ||
        !hls_parse_size(trim(end), &line->end) || line->start >= line->end)
        reject(reader, "bad byte range; write [START:END] before the '@', with START below END");
}

static struct hls_frame parse_frame(const struct reader *reader, const char *text) {
    char *file = hls_format("%s", text);
    const char *mark = strrchr(file, '!');
    struct hls_frame frame = {.is_offset = mark && !strchr(mark, ':')};
    const char *number = cut_at_last(file, frame.is_offset ? '!' : ':');
    const char *rest = parse_number(number ?: "", frame.is_offset ? 16 : 10, &frame.number);
    frame.file = hls_format("%s", basename(trim(file)));
    if (!rest || *rest || !*frame.file)
        reject(reader, "'%.99s' is not a frame; write FILE:LINE or MODULE!OFFSET", text);
    free(file);
    return frame;
}

static void parse_stack(const struct reader *reader, char *text, struct hls_line *line) {
    for (char *frame; (frame = strsep(&text, ">"));) {
        if (line->frame_count == HLS_MOST_FRAMES)
            reject(reader, "a call stack may have %d frames; keep the innermost", HLS_MOST_FRAMES);
        line->frames = hls_resize(line->frames, line->frame_count + 1, sizeof *line->frames);
        line->frames[line->frame_count++] = parse_frame(reader, trim(frame));
    }
}

// A variable's colons come in pairs, and its '>' close templates.
static bool is_variable(const char *text) {
    for (const char *colon = text; (colon = strchr(colon, ':')); colon += 2)
        if (colon[1] != ':')
            return false;
    return !strchr(text, '!') && (!strchr(text, '>') || strchr(text, '<'));
}

static struct hls_line parse_line(const struct reader *reader, char *text) {
    char *memory = cut_at_last(text, '@');
    if (!memory)
        reject(reader, "there is no '@'; write VARIABLE @ KIND or FILE:LINE @ KIND");
    struct hls_line line = {
        .number = reader->number,
        .text = hls_format("%s", trim(text)),
        .kind = parse_memory(reader, memory),
    };
    cut_range(reader, text, &line);
    text = trim(text);
    if (!*text || strchr(text, '@'))
        reject(reader, "write one variable or call stack, one '@' and one kind");
    if (is_variable(text))
        line.variable = hls_format("%s", text);
    else
        parse_stack(reader, text, &line);
    return line;
}

static void check_version(const struct reader *reader, const char *text) {
    size_t version;
    size_t length = strlen(HLS_PLACEMENT_HEADER);
    if (strncasecmp(text, HLS_PLACEMENT_HEADER, length) == 0 &&
        parse_number(text + length, 10, &version) && version > HLS_PLACEMENT_VERSION)
        reject(reader, "this is version %zu of the format, and HLS %s reads up to %d; upgrade HLS",
               version, HLS_VERSION, HLS_PLACEMENT_VERSION);
}

// A line ends in LF, CR or both. Returns false at the end of the file.
static bool read_line(struct reader *reader, char *text) {
    reader->number++;
    size_t length = 0;
    int byte;
    while ((byte = getc(reader->stream)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0')
            reject(reader, "this is not a text file in UTF-8; save it as one");
        if (length == LONGEST_LINE)
            reject(reader, "a line may have %d bytes; keep the innermost frames", LONGEST_LINE);
        text[length++] = (char)byte;
    }
    text[length] = '\0';
    if (byte == '\r' && (byte = getc(reader->stream)) != '\n')
        ungetc(byte, reader->stream);
    return length > 0 || byte != EOF;
}

struct hls_line *hls_read_placement(const char *path, size_t *count) {
    struct reader reader = {path, fopen(path, "re"), 0};
    char *buffer = hls_allocate(LONGEST_LINE + 1, 1);
    struct hls_line *lines = NULL;
    *count = 0;
    while (reader.stream && read_line(&reader, buffer)) {
        bool is_marked = strncmp(buffer, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
        char *text = trim(buffer + (is_marked ? strlen(BYTE_ORDER_MARK) : 0));
        check_version(&reader, text);
        *strchrnul(text, '#') = '\0';
        if (!*text)
            continue;
        lines = hls_resize(lines, *count + 1, sizeof *lines);
        lines[(*count)++] = parse_line(&reader, text);
    }
    if (!reader.stream || ferror(reader.stream))
        hls_stop(EXIT_FAILURE, "cannot read the placement file %s: %s", path, strerror(errno));
    fclose(reader.stream);
    free(buffer);
    return lines;
}
