/* Comes before each source of a traced C program, and tells where it prints and reads, and what its probes see.
   trace.rs describes the records. Every source gets a copy, so all that is shared is weak. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __GLIBC__
#define GRADER_SHARED __attribute__((weak))
/* Past this many notes, only printing and reading are followed. */
#define GRADER_MOST_NOTES 12000

GRADER_SHARED const char *grader_file;
GRADER_SHARED int grader_line, grader_notes;
GRADER_SHARED FILE *grader_records, *grader_input;

GRADER_SHARED void grader_record(const char *kind, const char *text, size_t length) {
    fprintf(grader_records, "\036%s\037", kind);
    if (grader_file) fprintf(grader_records, "%s:%d", grader_file, grader_line);
    fprintf(grader_records, "\037%.*s\035", (int)length, text);
    fflush(grader_records);
}

GRADER_SHARED void grader_at(const char *file, int line) {
    grader_file = file;
    grader_line = line;
}

/* What is printed through a function that we do not follow is on no known line. */
GRADER_SHARED void grader_leave(int *unused) {
    (void)unused;
    grader_file = NULL;
}

GRADER_SHARED int grader_note(const char *record, ...) {
    va_list values;
    if (!grader_records || grader_notes > GRADER_MOST_NOTES) return 1;
    va_start(values, record);
    vfprintf(grader_records, record, values);
    va_end(values);
    if (++grader_notes > GRADER_MOST_NOTES) grader_record("busy", "", 0);
    return 1;
}

GRADER_SHARED int grader_decided(int held, const char *if_held, const char *if_not) {
    grader_note("%s", held ? if_held : if_not);
    return held;
}

/* The text lasts for as long as one note needs it. */
GRADER_SHARED const char *grader_text(const char *format, ...) {
    static char texts[32][32];
    static unsigned next;
    char *text = texts[next++ % 32];
    va_list value;
    va_start(value, format);
    vsnprintf(text, sizeof texts[0], format, value);
    va_end(value);
    return text;
}

#define grader_show(value) \
    grader_text(_Generic((value), int: "%d", short: "%d", _Bool: "%d", unsigned: "%u", long: "%ld", long long: "%lld", \
                         float: "%g", double: "%g", default: ""), value)

GRADER_SHARED ssize_t grader_write(void *unused, const char *text, size_t length) {
    (void)unused;
    grader_record("printed", text, length);
    return length;
}

/* Gives one line at a time, as a terminal does. */
GRADER_SHARED ssize_t grader_read(void *unused, char *text, size_t room) {
    size_t length = 0;
    int next = 0;
    (void)unused;
    while (next != '\n' && length < room && (next = getc(grader_input)) != EOF) text[length++] = next;
    if (length) grader_record("read", text, length);
    return length;
}

/* The library remembers the end of the input, and does not ask for it again. */
GRADER_SHARED void grader_leave_read(int *unused) {
    (void)unused;
    if (feof(stdin)) grader_record("read", "", 0);
    grader_file = NULL;
}

GRADER_SHARED void grader_end(void) { grader_record("ended", "", 0); }

__attribute__((constructor(102))) static void grader_start_tracing(void) {
    cookie_io_functions_t functions = {grader_read, grader_write, NULL, NULL};
    if (grader_records) return;
    grader_records = stdout;
    grader_input = stdin;
    stdout = fopencookie(NULL, "w", functions);
    stdin = fopencookie(NULL, "r", functions);
    setvbuf(stdout, NULL, _IONBF, 0);
    atexit(grader_end);
}

#define GRADER_HERE(leave, call) \
    ({ __attribute__((cleanup(leave))) int grader_scope = 0; grader_at(__FILE__, __LINE__); call; })
#undef putchar
#undef getchar
#undef getc
#undef putc
#undef printf
#undef fprintf
#define printf(...) GRADER_HERE(grader_leave, printf(__VA_ARGS__))
#define fprintf(...) GRADER_HERE(grader_leave, fprintf(__VA_ARGS__))
#define puts(...) GRADER_HERE(grader_leave, puts(__VA_ARGS__))
#define fputs(...) GRADER_HERE(grader_leave, fputs(__VA_ARGS__))
#define putchar(...) GRADER_HERE(grader_leave, fputc(__VA_ARGS__, stdout))
#define exit(...) GRADER_HERE(grader_leave, exit(__VA_ARGS__))
#define scanf(...) GRADER_HERE(grader_leave_read, scanf(__VA_ARGS__))
#define fgets(...) GRADER_HERE(grader_leave_read, fgets(__VA_ARGS__))
#define getchar() GRADER_HERE(grader_leave_read, fgetc(stdin))
#endif
