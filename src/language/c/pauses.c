
/* Follows the prelude where pauses are skipped. These take the place of the C library's functions,
   under other names here, so that they need not agree with its headers in either language. */
#if defined(__GLIBC__) && defined(__LP64__)
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#define GRADER_BILLION 1000000000L
/* Past this many seconds, pauses are real again, so a program that sleeps for ever is stopped. */
#define GRADER_MOST_SKIPPED 3600
/* A program's own function or variable of the same name wins. */
#define GRADER_REPLACES(name) __asm__(name) __attribute__((weak))

extern char grader_single_threaded GRADER_REPLACES("__libc_single_threaded");
int grader_nanosleep(const struct timespec *, struct timespec *) GRADER_REPLACES("nanosleep");
int grader_usleep(unsigned) GRADER_REPLACES("usleep");
unsigned grader_sleep(unsigned) GRADER_REPLACES("sleep");
int grader_clock_gettime(clockid_t, struct timespec *) GRADER_REPLACES("clock_gettime");
int grader_gettimeofday(struct timeval *, void *) GRADER_REPLACES("gettimeofday");
time_t grader_time(time_t *) GRADER_REPLACES("time");

static long grader_skipped_nanoseconds;
static int grader_has_forked;

static void grader_note_fork(void) { grader_has_forked = 1; }

__attribute__((constructor)) static void grader_watch_forks(void) {
    pthread_atfork(grader_note_fork, NULL, NULL);
}

/* Whether nothing else of the program's could happen during a pause. */
static int grader_is_alone(void) {
    struct itimerval alarm;
    syscall(SYS_getitimer, ITIMER_REAL, &alarm);
    if (grader_has_forked || alarm.it_value.tv_sec || alarm.it_value.tv_usec) return 0;
    return !&grader_single_threaded || grader_single_threaded;
}

static int grader_pause(long seconds, long nanoseconds, struct timespec *left) {
    struct timespec pause;
    long room = GRADER_MOST_SKIPPED - grader_skipped_nanoseconds / GRADER_BILLION;
    int is_valid = seconds >= 0 && nanoseconds >= 0 && nanoseconds < GRADER_BILLION;
    if (is_valid && seconds < room && grader_is_alone()) {
        grader_skipped_nanoseconds += seconds * GRADER_BILLION + nanoseconds;
        return 0;
    }
    pause.tv_sec = seconds;
    pause.tv_nsec = nanoseconds;
    return syscall(SYS_nanosleep, &pause, left);
}

static int grader_read_clock(clockid_t clock, struct timespec *now) {
    int is_cpu_time = clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    if (syscall(SYS_clock_gettime, clock, now) != 0) return -1;
    if (!is_cpu_time) now->tv_nsec += grader_skipped_nanoseconds;
    now->tv_sec += now->tv_nsec / GRADER_BILLION;
    now->tv_nsec %= GRADER_BILLION;
    return 0;
}

int grader_nanosleep(const struct timespec *pause, struct timespec *left) {
    return grader_pause(pause->tv_sec, pause->tv_nsec, left);
}

int grader_usleep(unsigned microseconds) {
    return grader_pause(microseconds / 1000000, microseconds % 1000000 * 1000L, NULL);
}

unsigned grader_sleep(unsigned seconds) {
    struct timespec left = {0, 0};
    return grader_pause(seconds, 0, &left) == 0 ? 0 : left.tv_sec;
}

int grader_clock_gettime(clockid_t clock, struct timespec *now) { return grader_read_clock(clock, now); }

int grader_gettimeofday(struct timeval *now, void *zone) {
    struct timespec exact;
    (void)zone;
    grader_read_clock(CLOCK_REALTIME, &exact);
    if (now) {
        now->tv_sec = exact.tv_sec;
        now->tv_usec = exact.tv_nsec / 1000;
    }
    return 0;
}

time_t grader_time(time_t *copy) {
    struct timespec now;
    grader_read_clock(CLOCK_REALTIME, &now);
    if (copy) *copy = now.tv_sec;
    return now.tv_sec;
}
#endif
