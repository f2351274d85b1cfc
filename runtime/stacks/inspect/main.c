// SPDX-License-Identifier: LGPL-3.0-or-later
// inspect [line|backtrace FILE OFFSET...]: the inspector of runtime/stacks/inspector.h. Without
// arguments it answers questions.
#include "runtime/stacks/inspect/inspect.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct file {
    char *path;
    Dwfl_Module *module;
    struct file *next;
};

static Dwfl_Module *module_at(const char *path) {
    static struct file *files;
    for (const struct file *file = files; file; file = file->next)
        if (strcmp(file->path, path) == 0)
            return file->module;
    struct file *file = malloc(sizeof *file);
    if (!file)
        exit(EXIT_FAILURE);
    *file = (struct file){strdup(path), open_module(path, &(Dwfl *){NULL}), files};
    files = file;
    return file->module;
}

int main(int argc, char **argv) {
    for (int i = 2; i + 1 < argc; i += 2) {
        struct hls_location location = {argv[i], strtoull(argv[i + 1], NULL, 16)};
        print_location(module_at(argv[i]), location, strcmp(argv[1], "backtrace") == 0);
    }
    struct hls_question question;
    while (argc == 1 && recv(STDIN_FILENO, &question, sizeof question, 0) == sizeof question)
        answer_question(module_at(question.module), &question);
    return EXIT_SUCCESS;
}
