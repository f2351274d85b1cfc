// SPDX-License-Identifier: LGPL-3.0-or-later
// The state of an interrupted thread.
#pragma once

#include <stdbool.h>
#include <ucontext.h>

enum {
    WRITE_FAULT = 1 << 1,
    TRAP_FLAG = 1 << 8,
};

static inline const void *interrupted_code(const ucontext_t *context) {
    return (const void *)context->uc_mcontext.gregs[REG_RIP];
}

static inline bool fault_is_write(const ucontext_t *context) {
    return context->uc_mcontext.gregs[REG_ERR] & WRITE_FAULT;
}

// For a thread that has not got beyond the first instruction of a function.
static inline void undo_call(ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    registers[REG_RIP] = *(const greg_t *)registers[REG_RSP] - 1;
    registers[REG_RSP] += sizeof(greg_t);
}

// A stepping thread gets SIGTRAP after each instruction.
static inline bool is_stepping(const ucontext_t *context) {
    return context->uc_mcontext.gregs[REG_EFL] & TRAP_FLAG;
}

static inline void set_stepping(ucontext_t *context, bool stepping) {
    greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
    *flags = stepping ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}
