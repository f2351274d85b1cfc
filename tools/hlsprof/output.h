// SPDX-License-Identifier: GPL-3.0-or-later
// The text files that commands write. A slip such as `-o app.c` must not cost the source, nor a
// full disk the file that was there. A failure in any function here ends the program.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Refuses a file that has contents, unless `recognises` takes them for `what`, such as "a web
// page".
void refuse_to_replace(const char *path, bool (*recognises)(FILE *contents), const char *what);

// The file changes only once all of `write` has succeeded.
void write_output(const char *path, void (*write)(FILE *file, const void *data), const void *data);
