// SPDX-License-Identifier: GPL-3.0-or-later
long direct(void), through_got(void), undisturbed(void), lookalike(void);

int main(void) {
    return direct() != 42 || through_got() != 42 || undisturbed() != 42 || lookalike() != 42;
}
