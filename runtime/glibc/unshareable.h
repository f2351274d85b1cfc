// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions of glibc that act on the whole process, and that the per-rank C library does not
// replace. A program that imports one runs as processes, or else stops when a rank calls it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A star at the end stands for any rest.
static const char hls_unshareable_functions[][32] = {
    // They use threads or children that would belong to no rank, or replace the process.
    "aio_*", "lio_listio*", "getaddrinfo_a", "gai_cancel", "gai_error", "gai_suspend", "mq_notify",
    "clone", "__clone", "_Fork", "forkpty", "daemon", "pidfd_spawn*", "execveat", "fexecve",
    // They change the process's identity, memory or defaults.
    "setuid", "seteuid", "setreuid", "setresuid", "setgid", "setegid", "setregid", "setresgid",
    "setgroups", "initgroups", "setsid", "setns", "unshare", "login_tty", "brk", "ulimit", "vlimit",
    "pthread_setattr_default_np", "sigset", "sigvec", "pthread_atfork", "__libc_allocate_rtsig",
    "__libc_freeres", "__libc_init_first", "__nss_configure_lookup", "addseverity", "re_set_syntax",
    // They measure the process.
    "clock_getcpuclockid", "vtimes", "profil", "sprofil", "monstartup", "__monstartup",
    "moncontrol", "_mcleanup", "mcheck*", "mprobe", "mtrace", "muntrace",
    // They read glibc's own stdin.
    "gets", "__gets_chk", "getpass", "wscanf", "vwscanf", "__isoc99_wscanf", "__isoc99_vwscanf",
    "__isoc23_wscanf", "__isoc23_vwscanf",
    // They keep a position, a result or a descriptor between calls.
    "getdate", "getdate_r", "strptime_l", "re_comp", "re_exec", "step", "advance", "mbrtoc8",
    "c8rtomb", "lgammaf128", "ether_aton", "ether_ntoa", "inet_nsap_ntoa", "__hostalias",
    "__loc_ntoa", "__p_*", "__sym_nto*", "fgetpwent", "fgetgrent", "fgetspent", "fgetsgent",
    "sgetspent", "sgetsgent", "lckpwdf", "ulckpwdf", "getspnam", "getspent*", "setspent",
    "endspent", "getsgnam", "getsgent*", "setsgent", "endsgent", "getaliasbyname", "getaliasent*",
    "setaliasent", "endaliasent", "getnetgrent*", "setnetgrent", "endnetgrent", "getrpcbyname",
    "getrpcbynumber", "getrpcent*", "setrpcent", "endrpcent", "gethostent*", "getnetent*",
    "getfsent", "getfsfile", "getfsspec", "setfsent", "endfsent", "getttyent", "getttynam",
    "setttyent", "endttyent", "ttyslot", "getusershell", "setusershell", "endusershell",
    "getutent*", "getutid*", "getutline*", "getutxent", "getutxid", "getutxline", "pututline",
    "pututxline", "setutent", "setutxent", "endutent", "endutxent", "utmpname", "utmpxname",
    "login", "logout", "rcmd", "rcmd_af", "rexec", "rexec_af", "ruserpass", "res_gethostby*",
    "_gethtby*", "_gethtent", "_sethtent", "res_send_set*", "key_*",
    // They are glibc's own names for functions that are replaced.
    "__close", "__open", "__open64", "__read", "__write", "__lseek", "llseek", "__fork", "__vfork",
    "__getpid", "__wait", "__waitpid", "__sbrk", "__mbrtowc", "__secure_getenv", "_IO_fclose",
    "_IO_fdopen", "_IO_fflush", "_IO_flush_all*", "_IO_fopen", "_IO_gets", "_IO_iter_*",
    "_IO_link_in", "_IO_list_*", "_IO_popen", "_IO_printf", "_IO_proc_*", "_IO_puts"};

static inline bool hls_is_unshareable(const char *name) {
    size_t count = sizeof hls_unshareable_functions / sizeof *hls_unshareable_functions;
    for (size_t i = 0; i < count; i++) {
        const char *entry = hls_unshareable_functions[i];
        size_t same = 0;
        while (name[same] && name[same] == entry[same])
            same++;
        if (entry[same] == '*' || entry[same] == name[same])
            return true;
    }
    return false;
}
