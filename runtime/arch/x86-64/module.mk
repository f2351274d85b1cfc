# SPDX-License-Identifier: GPL-3.0-or-later

DYNAMIC_LINKER := /lib64/ld-linux-x86-64.so.2
