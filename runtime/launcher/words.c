// SPDX-License-Identifier: LGPL-3.0-or-later
// Putting together the command line of another launcher.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"

#include <errno.h>

void add_word(struct words *words, const char *word) {
    words->list = hls_resize(words->list, words->count + 2, sizeof *words->list);
    words->list[words->count++] = (char *)word;
    words->list[words->count] = NULL;
}

void add_words(struct words *words, char *const *more) {
    while (*more)
        add_word(words, *more++);
}

void add_option(struct words *words, const char *name, const struct given_option *option) {
    add_word(words, name);
    for (int i = 0; i < option->rule->value_count; i++)
        add_word(words, option->rule->action == HOST_FILE ? host_file_for_mpirun(option->values[i])
                                                          : option->values[i]);
}

void add_exports_of_hls(struct words *words) {
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "HLS", strlen("HLS")) == 0)
            ADD_WORDS(words, "-x", hls_format("%.*s", (int)strcspn(*entry, "="), *entry));
}

void become(const struct words *command, const char *purpose) {
    execvp(command->list[0], command->list);
    hls_stop(EXIT_FAILURE, "cannot run %s %s: %s", command->list[0], purpose, strerror(errno));
}
