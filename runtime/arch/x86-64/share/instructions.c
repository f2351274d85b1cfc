// SPDX-License-Identifier: LGPL-3.0-or-later
#include "arch-kernel.h"

#include <stdint.h>
#include <string.h>

enum {
    REX = 0x40,           // With four bits of its own.
    MOVE_CONSTANT = 0xb8, // With the number of a register. That of eax is 0.
    MOVE = 0x89,
    LOAD = 0x8b,
    XOR = 0x31,
    BETWEEN_REGISTERS = 0xc0,
    CONSTANT_MOVE_SIZE = 5,
    LONGEST_PREPARATION = 40,
};

// Arguments are mostly set by moves of constants and between registers. Returns 0 for all else.
static int size_of_move(const uint8_t *code) {
    int prefix = (*code & 0xf0) == REX;
    uint8_t operation = code[prefix];
    if ((operation & ~7) == MOVE_CONSTANT)
        return prefix + CONSTANT_MOVE_SIZE;
    bool is_move = operation == MOVE || operation == LOAD || operation == XOR;
    return is_move && code[prefix + 1] >= BETWEEN_REGISTERS ? prefix + 2 : 0;
}

// The two bytes of `syscall` also occur inside other instructions, but then no moves lead to them.
static bool leads_to(const uint8_t *code, const uint8_t *call) {
    while (code < call && size_of_move(code) > 0)
        code += size_of_move(code);
    return code == call;
}

bool hls_has_system_call(const void *code, size_t size, bool is_sought(long number)) {
    const uint8_t *start = code, *end = start + size;
    for (const uint8_t *call = start; (call = memchr(call, 0x05, end - call)); call++) {
        if (call == start || call[-1] != 0x0f)
            continue;
        const uint8_t *move =
            call - start > LONGEST_PREPARATION ? call - LONGEST_PREPARATION : start;
        for (; move + CONSTANT_MOVE_SIZE < call; move++) {
            int32_t number;
            memcpy(&number, move + 1, sizeof number);
            if (*move == MOVE_CONSTANT && is_sought(number) && leads_to(move, call - 1))
                return true;
        }
    }
    return false;
}
