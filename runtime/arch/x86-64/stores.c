// SPDX-License-Identifier: LGPL-3.0-or-later
// The opcode says how much is written, and the fault says where, so operands are never decoded.
// The encodings are those of appendix A in volume 2 of Intel's manual.
#include "arch-stores.h"

#include "arch-context.h"

#include <stdint.h>
#include <string.h>

enum map {
    ONE_BYTE,
    ESCAPE_0F,
    ESCAPE_0F38,
    ESCAPE_0F3A,
};

// As VEX and EVEX number the prefix that is part of an opcode.
enum variant {
    PLAIN,
    WITH_66,
    WITH_F3,
    WITH_F2,
};

enum {
    BACKWARDS_FLAG = 1 << 10
};

struct instruction {
    enum map map;
    enum variant variant;
    uint8_t opcode;
    uint8_t extension; // Of the opcode, in the byte after it.
    size_t vector_size;
    bool is_locked;
    bool is_short;
    bool is_wide;
    bool is_masked;
};

static const uint8_t *read_prefixes(const uint8_t *byte, struct instruction *instruction) {
    for (;; byte++) {
        if (*byte == 0xf0)
            instruction->is_locked = true;
        else if (*byte == 0x66)
            instruction->is_short = true;
        else if (*byte == 0xf3 || *byte == 0xf2)
            instruction->variant = *byte == 0xf3 ? WITH_F3 : WITH_F2;
        else if (*byte >> 4 == 4)
            instruction->is_wide = *byte & 8;
        else if (!*byte || !strchr("\x26\x2e\x36\x3e\x64\x65\x67", *byte))
            break;
    }
    if (instruction->is_short && instruction->variant == PLAIN)
        instruction->variant = WITH_66;
    return byte;
}

// Returns the opcode's address.
static const uint8_t *read_escape(const uint8_t *byte, struct instruction *instruction) {
    switch (*byte) {
    case 0x0f:
        instruction->map = byte[1] == 0x38   ? ESCAPE_0F38
                           : byte[1] == 0x3a ? ESCAPE_0F3A
                                             : ESCAPE_0F;
        return byte + (instruction->map == ESCAPE_0F ? 1 : 2);
    case 0xc5: // VEX, short.
        instruction->map = ESCAPE_0F;
        instruction->variant = byte[1] & 3;
        instruction->vector_size <<= byte[1] >> 2 & 1;
        return byte + 2;
    case 0xc4: // VEX.
        instruction->map = byte[1] & 0x1f;
        instruction->variant = byte[2] & 3;
        instruction->is_wide = byte[2] >> 7;
        instruction->vector_size <<= byte[2] >> 2 & 1;
        return byte + 3;
    case 0x62: // EVEX.
        instruction->map = byte[1] & 7;
        instruction->variant = byte[2] & 3;
        instruction->is_wide = byte[2] >> 7;
        instruction->vector_size <<= byte[3] >> 5 & 3;
        instruction->is_masked = byte[3] & 7;
        return byte + 4;
    default:
        return byte;
    }
}

static struct instruction decode(const ucontext_t *context) {
    struct instruction instruction = {.vector_size = 16};
    const uint8_t *opcode =
        read_escape(read_prefixes(interrupted_code(context), &instruction), &instruction);
    instruction.opcode = opcode[0];
    instruction.extension = opcode[1] >> 3 & 7;
    return instruction;
}

static size_t integer_size(const struct instruction *instruction) {
    switch (instruction->opcode) {
    case 0xd9:
        return instruction->extension < 4 ? 4 : 1;
    case 0xdb:
        return instruction->extension < 4 ? 4 : 10;
    case 0xdd:
        return instruction->extension < 4 ? 8 : 1;
    case 0xdf:
        return instruction->extension < 4 ? 2 : 8;
    default: // The low bit chooses between a byte and a word.
        if (!(instruction->opcode & 1))
            return 1;
        return instruction->is_wide ? 8 : instruction->is_short ? 2 : 4;
    }
}

static size_t vector_size(const struct instruction *instruction) {
    enum variant variant = instruction->variant;
    size_t word = instruction->is_wide ? 8 : 4;
    switch (instruction->map << 8 | instruction->opcode) {
    case ESCAPE_0F << 8 | 0x11:
    case ESCAPE_0F << 8 | 0x2b:
        return variant == WITH_F3 ? 4 : variant == WITH_F2 ? 8 : instruction->vector_size;
    case ESCAPE_0F << 8 | 0x29:
        return instruction->vector_size;
    case ESCAPE_0F << 8 | 0x7f:
    case ESCAPE_0F << 8 | 0xe7:
        return variant == PLAIN ? 8 : instruction->vector_size;
    case ESCAPE_0F << 8 | 0x13:
    case ESCAPE_0F << 8 | 0x17:
    case ESCAPE_0F << 8 | 0xd6:
        return 8;
    case ESCAPE_0F << 8 | 0x7e:
    case ESCAPE_0F << 8 | 0xc3:
    case ESCAPE_0F3A << 8 | 0x16:
        return word;
    case ESCAPE_0F3A << 8 | 0x15:
        return 2;
    case ESCAPE_0F3A << 8 | 0x17:
        return 4;
    case ESCAPE_0F3A << 8 | 0x19:
    case ESCAPE_0F3A << 8 | 0x39:
        return 16;
    case ESCAPE_0F3A << 8 | 0x1b:
    case ESCAPE_0F3A << 8 | 0x3b:
        return 32;
    default:
        return 1;
    }
}

static bool is_one_of(const struct instruction *instruction, const char *opcodes) {
    // NOLINTNEXTLINE(bugprone-not-null-terminated-result): 0 is an opcode, and not listed.
    return instruction->map == ONE_BYTE && memchr(opcodes, instruction->opcode, strlen(opcodes));
}

struct store describe_store(const ucontext_t *context) {
    const greg_t *registers = context->uc_mcontext.gregs;
    struct instruction instruction = decode(context);
    struct store store = {
        .size = instruction.map == ONE_BYTE ? integer_size(&instruction)
                : instruction.is_masked     ? 1
                                            : vector_size(&instruction),
        .is_atomic = instruction.is_locked || is_one_of(&instruction, "\x86\x87"),
        .may_be_atomic = is_one_of(&instruction, "\x88\x89\xc6\xc7"),
        .is_repeated = is_one_of(&instruction, "\xa4\xa5\xaa\xab") &&
                       instruction.variant >= WITH_F3 && !(registers[REG_EFL] & BACKWARDS_FLAG),
    };
    if (store.is_repeated)
        store.size *= registers[REG_RCX];
    return store;
}

void finish_repeated_store(ucontext_t *context, struct store store) {
    greg_t *registers = context->uc_mcontext.gregs;
    char *target = (char *)registers[REG_RDI];
    size_t item = store.size / registers[REG_RCX];
    struct instruction instruction = decode(context);
    if (is_one_of(&instruction, "\xa4\xa5"))
        __asm__ volatile("rep movsb"
                         : "+D"(target), "+S"(registers[REG_RSI]), "+c"(store.size)
                         :
                         : "memory");
    else
        for (const char *end = target + store.size; target < end; target += item)
            memcpy(target, &registers[REG_RAX], item);
    registers[REG_RDI] = (greg_t)target;
    registers[REG_RCX] = 0;
}
