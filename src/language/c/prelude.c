/* Linked into every C and C++ submission. It compiles as either. */
#include <stdio.h>
#include <stdlib.h>

#if __has_include("grader-seed.h")
#include "grader-seed.h"
#endif

#ifdef __GLIBC__
#include <execinfo.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRADER_FRAMES 16
extern char __executable_start;

/* Prints the source lines of a crash, then lets the signal end the program as it would have. */
static void grader_locate_crash(int signal_number) {
    static char path[4096], addresses[GRADER_FRAMES][24];
    const char *command[GRADER_FRAMES + 6] = {"addr2line", "-s", "-i", "-e", path};
    void *frames[GRADER_FRAMES];
    int count = backtrace(frames, GRADER_FRAMES);
    for (int frame = 2; frame < count; frame++) {
        /* Every address but the faulting one is that of the instruction after a call. */
        unsigned long address = (unsigned long)frames[frame] - (frame > 2);
#ifdef __PIE__
        address -= (unsigned long)&__executable_start;
#endif
        snprintf(addresses[frame], sizeof addresses[frame], "%lx", address);
        command[frame + 3] = addresses[frame];
    }
    if (count > 2 && readlink("/proc/self/exe", path, sizeof path - 1) > 0 && fork() == 0) {
        fputs("grader-backtrace:\n", stderr);
        dup2(2, 1);
        execvp(command[0], (char *const *)command);
        _exit(1);
    }
    waitpid(-1, NULL, 0);
    kill(getpid(), signal_number);
}

static void grader_watch_for_crashes(void) {
    static char room[1 << 17];
    static stack_t stack;
    static struct sigaction action;
    stack.ss_sp = room;
    stack.ss_size = sizeof room;
    sigaltstack(&stack, NULL);
    action.sa_handler = grader_locate_crash;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
}
#endif

__attribute__((constructor(101))) static void grader_prepare(void) {
    /* On a pipe, a prompt would stay in the buffer while the program waits. */
    if (getenv("GRADER_UNBUFFERED")) setvbuf(stdout, NULL, _IONBF, 0);
#ifdef __GLIBC__
    grader_watch_for_crashes();
#endif
}
