// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Each returns, or refuses the file by exiting. The last is NULL.
extern void (*const readers[])(const char *path);
