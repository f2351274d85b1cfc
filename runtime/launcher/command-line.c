// SPDX-License-Identifier: LGPL-3.0-or-later
// As in mpirun, a long option may have one dash or two. getopt would take -c or -s for the
// abbreviation of another.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

// As in -n4, -Hnode and -xNAME, but not in a misspelt -npernode or -xml.
static bool has_attached_value(const char *word) {
    return (word[1] == 'n' && isdigit(word[2])) || word[1] == 'H' ||
           (word[1] == 'x' && (isupper(word[2]) || strchr(word, '=')));
}

static struct given_option name_option(char *word) {
    char *start = word + 1 + (word[1] == '-');
    size_t length = strcspn(start, "=");
    char *value = start[length] ? start + length + 1 : NULL;
    if (!find_rule(strndupa(start, length)) && has_attached_value(word)) {
        length = 1;
        value = word + 2;
    }
    const char *name = strndupa(start, length);
    const struct option_rule *rule = find_rule(name);
    if (!rule)
        hls_stop(USAGE_STATUS, "unknown option '%s'; see hlsrun --help", word);
    if (rule->use == REFUSED)
        hls_stop(USAGE_STATUS, "option '%s' is not supported; use mpirun itself for it", word);
    if (value && rule->value_count == 0 && rule->action != AUTO_SHARE)
        hls_stop(USAGE_STATUS, "option '%.*s' takes no value", (int)strcspn(word, "="), word);
    return (struct given_option){rule, hls_format("%s%s", length > 1 ? "--" : "-", name),
                                 .values = {value}};
}

static void append_option(struct command_line *line, struct given_option option) {
    line->options = hls_resize(line->options, line->option_count + 1, sizeof option);
    line->options[line->option_count++] = option;
}

static bool sets_parameter(const struct given_option *option, const char *name) {
    return option->rule->action == MCA && strcmp(option->values[0], name) == 0;
}

// mpirun refuses such a list beside -x, which hlsrun needs for its own variables.
static void append_as_exports(struct command_line *line, const char *list) {
    const char *delimiter = ";";
    FOR_EACH_OPTION (option, line)
        if (sets_parameter(option, "mca_base_env_list_delimiter"))
            delimiter = option->values[1];
    char *rest = strdupa(list);
    for (const char *item; (item = strtok_r(rest, delimiter, &rest));)
        for (int part = 0; part < line->part_count; part++)
            append_option(
                line, (struct given_option){find_rule("x"), "-x", {hls_format("%s", item)}, part});
}

static void expand_lists_of_variables(struct command_line *line) {
    for (int i = line->option_count - 1; i >= 0; i--) {
        struct given_option *option = &line->options[i];
        if (!sets_parameter(option, "mca_base_env_list"))
            continue;
        const char *list = option->values[1];
        memmove(option, option + 1, (--line->option_count - i) * sizeof *option);
        append_as_exports(line, list);
    }
}

// These two return the words that are left.
static char **read_options(struct command_line *line, char **words) {
    while (*words && **words == '-' && (*words)[1]) {
        char *word = *words++;
        if (strcmp(word, "--") == 0)
            break;
        struct given_option option = name_option(word);
        option.part = line->part_count;
        for (int i = option.values[0] != NULL; i < option.rule->value_count; i++)
            if (!(option.values[i] = *words++))
                hls_stop(USAGE_STATUS, "option '%s' needs a value; see hlsrun --help", word);
        append_option(line, option);
    }
    return words;
}

static char **read_program(struct command_line *line, char **words) {
    // For a program that was started without hlsrun, a colon is an argument like any other.
    bool may_divide = !getenv(HLS_SETTING_STARTED_AS);
    struct words program = {0};
    while (*words && !(may_divide && strcmp(*words, ":") == 0))
        add_word(&program, *words++);
    if (program.count == 0)
        hls_stop(USAGE_STATUS, "no program was given; see hlsrun --help");
    line->parts = hls_resize(line->parts, line->part_count + 1, sizeof *line->parts);
    line->parts[line->part_count++] = program.list;
    return words;
}

// Each line of the file is a part. As under mpirun, nothing in it is quoted.
static char **read_application_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        hls_stop(EXIT_FAILURE, "cannot read --app %s: %s", path, strerror(errno));
    struct words words = {0};
    char *text = NULL;
    for (size_t size = 0; getline(&text, &size, file) >= 0;) {
        text[strcspn(text, "#")] = '\0';
        const char *word = strtok(text + strspn(text, BYTE_ORDER_MARK), BLANKS);
        for (bool is_first = true; word && strncmp(word, "//", 2) != 0; is_first = false) {
            if (is_first && words.count > 0)
                add_word(&words, ":");
            add_word(&words, hls_format("%s", word));
            word = strtok(NULL, BLANKS);
        }
    }
    free(text);
    fclose(file);
    if (words.count == 0)
        hls_stop(EXIT_FAILURE, "--app %s names no program", path);
    return words.list;
}

struct command_line read_command_line(char **argv) {
    struct command_line line = {0};
    char **words = read_options(&line, argv + 1);
    if (find_given(&line, HELP)) {
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    }
    const struct given_option *file = find_given(&line, APPLICATION_FILE);
    if (find_given(&line, VERSION)) {
        dprintf(STDOUT_FILENO, "hlsrun (HLS) " HLS_VERSION "\n");
        if (!*words && !file)
            exit(EXIT_SUCCESS);
    }
    if (file && *words)
        hls_stop(USAGE_STATUS, "--app lists the programs, so '%s' cannot follow it", *words);
    if (file)
        words = read_options(&line, read_application_file(file->values[0]));
    while (*(words = read_program(&line, words)))
        words = read_options(&line, words + 1);
    expand_lists_of_variables(&line);
    return line;
}

const struct given_option *find_given(const struct command_line *line, enum action action) {
    for (int i = line->option_count - 1; i >= 0; i--)
        if (line->options[i].rule->action == action)
            return &line->options[i];
    return NULL;
}

const struct given_option *find_given_for(const struct command_line *line, enum use use) {
    for (int i = 0; i < line->option_count; i++)
        if (line->options[i].rule->use == use)
            return &line->options[i];
    return NULL;
}
