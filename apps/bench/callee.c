// SPDX-License-Identifier: GPL-3.0-or-later
// The library that callback.c calls into.
long successor(long number) {
    return number + 1;
}
