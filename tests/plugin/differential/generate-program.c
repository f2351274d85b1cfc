// SPDX-License-Identifier: GPL-3.0-or-later
// generate-program SEED: prints a random C program without undefined behaviour, whose statics are
// HLS unless its pragmas are ignored. It changes them inside `single`, and each rank then prints
// their checksum.
#include "tests/check.h"

enum {
    GROUPS = 4, // Each has a scalar, an array, a structure and a pointer.
    FUNCTIONS = 8,
    LENGTH = 32,
};

static const char *const types[GROUPS] = {"unsigned char", "unsigned short", "unsigned",
                                          "unsigned long"};
static unsigned long long state;

static unsigned pick(unsigned bound) {
    return random_below(&state, bound);
}

static void print_expression(int depth);

static void print_index(int depth) {
    if (pick(2)) {
        printf("%u", pick(LENGTH));
        return;
    }
    print_expression(depth - 1);
    printf(" %% %d", LENGTH);
}

// An lvalue of the group's type.
static void print_place(unsigned group, int depth) {
    static const char *const forms[] = {"scalar%u",         "record%u.value", "*pointer%u",
                                        "*record%u.target", "array%u[",       "record%u.items["};
    unsigned form = pick(depth > 0 ? 6 : 4);
    printf(forms[form], group);
    if (form >= 4) {
        print_index(depth);
        printf("]");
    }
}

static void print_expression(int depth) {
    static const char *const operators[] = {"+", "-", "*", "^", "|", "+"};
    unsigned group = pick(GROUPS);
    printf("(0ul + (");
    switch (pick(depth > 0 ? 9 : 5)) {
    case 0:
        printf("%u", pick(1000));
        break;
    case 1:
        printf(pick(2) ? "argument" : "calls");
        break;
    case 2:
        printf(pick(2) ? "record%1$u.bits" : "pointer%1$u == &scalar%1$u", group);
        break;
    case 3:
    case 4:
        print_place(group, depth);
        break;
    case 5:
        print_expression(depth - 1);
        printf(" & 1 ? ");
        print_expression(depth - 1);
        printf(" : ");
        print_expression(depth - 1);
        break;
    default:
        print_expression(depth - 1);
        printf(" %s ", operators[pick(6)]);
        print_expression(depth - 1);
    }
    printf("))");
}

static void print_pointer_choice(unsigned group) {
    printf(pick(2) ? "pointer%u = " : "record%u.target = ", group);
    print_expression(1);
    printf(" & 2 ? &");
    print_place(group, 1);
    printf(" : &");
    print_place(group, 1);
}

static void print_statement(unsigned function, int depth) {
    unsigned group = pick(GROUPS);
    switch (pick(depth > 0 ? 11 : 9)) {
    case 0:
        print_pointer_choice(group);
        break;
    case 1:
        printf("for (int i = 0; i < %u; i++) array%u[i] += ", 1 + pick(LENGTH), group);
        printf("record%u.items[i] * 3ul + ", pick(GROUPS));
        print_expression(0);
        break;
    case 2:
        printf("memmove(array%1$u + %2$u, record%1$u.items, 8 * sizeof scalar%1$u)", group,
               pick(9));
        break;
    case 3:
        printf("record%1$u = turn%1$u(record%1$u)", group);
        break;
    case 4:
        if (function > 0)
            printf(pick(2) ? "function%u(argument + 1)" : "functions[%u](argument)",
                   pick(function));
        break;
    case 5:
        printf("{ %1$s *choices[] = {&scalar%2$u, array%2$u + 1, &record%2$u.value}; "
               "++*choices[argument %% 3]; }",
               types[group], group);
        break;
    case 9:
        printf("for (unsigned long n = scalar%u %% 3; n; n--) { ", group);
        print_statement(function, depth - 1);
        printf("}");
        break;
    case 10:
        printf("switch (");
        print_expression(1);
        printf(" %% 4) {\n");
        for (int value = 0; value < 3; value++) {
            printf("case %d: ", value);
            print_statement(function, depth - 1);
            printf(pick(3) ? "break;\n" : "\n");
        }
        printf("}");
        break;
    default:
        print_place(group, 2);
        printf(pick(2) ? " += " : " = ");
        print_expression(3);
    }
    printf(";\n");
}

static void print_group(unsigned group) {
    const char *linkage = pick(2) ? "static " : "";
    printf("%s%s scalar%u = %u, ", linkage, types[group], group, pick(2) ? 0 : pick(200));
    printf("array%u[%d] = {[%u] = 7};\n", group, LENGTH, pick(LENGTH));
    printf("%s%s *pointer%3$u = array%3$u + %4$u;\n", linkage, types[group], group, pick(LENGTH));
    printf("%1$sstruct record%2$u { %3$s value, items[%4$d], *target; unsigned bits : 5; } "
           "record%2$u = {%5$u, {1, 2, 3}, &scalar%2$u};\n",
           linkage, group, types[group], LENGTH, pick(200));
    printf("#pragma hls node(scalar%1$u, array%1$u, pointer%1$u, record%1$u)\n"
           "static struct record%1$u turn%1$u(struct record%1$u r) "
           "{ r.bits += r.value; r.items[r.bits] ^= *r.target; return r; }\n",
           group);
}

static void print_main(void) {
    printf("int main(void) {\nfor (unsigned long round = 0; round < 4; round++) {\n"
           "#pragma hls single(scalar0)\n"
           "for (int i = 0; i < %d; i++) functions[i](round);\n"
           "unsigned long sum = 0;\n",
           FUNCTIONS);
    for (unsigned group = 0; group < GROUPS; group++)
        printf(
            "for (int i = 0; i < %2$d; i++) sum = sum * 31 + array%1$u[i] + record%1$u.items[i];\n"
            "sum = sum * 31 + scalar%1$u + *pointer%1$u + record%1$u.value + record%1$u.bits;\n",
            group, LENGTH);
    printf("printf(\"%%lu %%lx\\n\", round, sum);\n}\n}\n");
}

int main(int argc, char **argv) {
    CHECK_EQUAL(2, argc);
    state = strtoull(argv[1], NULL, 10);
    printf("#include <stdio.h>\n#include <string.h>\n");
    for (unsigned group = 0; group < GROUPS; group++)
        print_group(group);
    printf("static void (*functions[%d])(unsigned long);\n#pragma hls node(functions)\n",
           FUNCTIONS);
    for (unsigned function = 0; function < FUNCTIONS; function++) {
        printf("static void function%u(unsigned long argument) {\n", function);
        printf("static unsigned calls = %u;\n#pragma hls node(calls)\ncalls++;\n", pick(3));
        for (int count = 0; count < 6; count++)
            print_statement(function, 2);
        printf("}\n");
    }
    printf("static void (*functions[])(unsigned long) = {");
    for (unsigned function = 0; function < FUNCTIONS; function++)
        printf("function%u, ", function);
    printf("};\n");
    print_main();
}
