/* Stands between a student's source and the statements that call it. It includes no header that
   declares a function, since the student's own may have the same name. */
#undef main
#include <limits.h>
#include <stddef.h>
#ifndef assert
#include <assert.h>
#endif
#ifndef true
#define true 1
#define false 0
#endif

/* A compiler only warns of these, and the call would then do something else than it says. */
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic ignored "-Wdiscarded-qualifiers"

int grader_starts(int);
void grader_ends(void);
void grader_gives(const void *, int, int, long, long, int, int);

/* The types that driver.c can write, by their numbers there. */
#define GRADER_TYPES(EACH) \
    EACH(char, 0) EACH(_Bool, 1) EACH(signed char, 2) EACH(unsigned char, 3) EACH(short, 4) \
    EACH(unsigned short, 5) EACH(int, 6) EACH(unsigned, 7) EACH(long, 8) EACH(unsigned long, 9) \
    EACH(long long, 10) EACH(unsigned long long, 11) EACH(float, 12) EACH(double, 13) \
    EACH(long double, 14) EACH(char *, 15)
#define GRADER_ITSELF(type, number) type: number,
#define GRADER_POINTED_TO(type, number) type *: number, const type *: number,
#define GRADER_IN_ROWS(type, number) type (*)[]: number, const type (*)[]: number,
#define GRADER_POINTER_CLASS 5

#define GRADER_IS_VOID(...) __builtin_types_compatible_p(__typeof__(__VA_ARGS__), void)
#define GRADER_NEVER_VOID(...) \
    __builtin_choose_expr(GRADER_IS_VOID(__VA_ARGS__), ((__VA_ARGS__), 0), (__VA_ARGS__))

/* Evaluates an expression once, and tells its value. An array is a pointer once it is copied. */
#define GRADER_GIVE(...) { \
    __auto_type grader_value = GRADER_NEVER_VOID(__VA_ARGS__); \
    typedef __typeof__(GRADER_NEVER_VOID(__VA_ARGS__)) grader_type; \
    enum { grader_cell = _Generic(grader_value, GRADER_TYPES(GRADER_IN_ROWS) default: -1) }; \
    grader_gives( \
        &grader_value, \
        _Generic(grader_value, GRADER_TYPES(GRADER_ITSELF) const char *: 15, default: -1), \
        _Generic(grader_value, GRADER_TYPES(GRADER_POINTED_TO) default: grader_cell), \
        __builtin_types_compatible_p(grader_type, __typeof__(grader_value)) ? -1 : (long)sizeof(grader_type), \
        grader_cell < 0 ? 0 : sizeof *__builtin_choose_expr(grader_cell < 0, "", grader_value), \
        GRADER_IS_VOID(__VA_ARGS__), \
        __builtin_classify_type(grader_value) == GRADER_POINTER_CLASS); \
}

/* A string that a function may change, as it may one that a program has read. */
#define GRADER_WRITABLE(text) ({ static char grader_text[] = text; grader_text; })
