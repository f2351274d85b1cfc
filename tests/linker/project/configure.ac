# SPDX-License-Identifier: GPL-3.0-or-later
AC_INIT([answer], [1])
AC_PROG_CC
AC_CHECK_HEADER([mpi.h], [], [AC_MSG_ERROR([no mpi.h])], [/* alone */])
AC_CHECK_FUNC([MPI_Init], [], [AC_MSG_ERROR([no MPI library])])
AC_CHECK_FUNC([MPI_Missing], [AC_MSG_ERROR([a failed link passed])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
