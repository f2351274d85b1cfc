// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/site/mpi/layer.h"

// Takes what a call has returned that stores a new handle at `place`, and returns it.
int note_handle(int error, const void *place, const char *call);
