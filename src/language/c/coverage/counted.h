/* Goes before each source of a measured program. The counts are saved before every read, since a
   program that waits for input may be killed. */
#define _GNU_SOURCE 1
#include <stdio.h>

void __gcov_dump(void);
void __gcov_reset(void);

__attribute__((no_profile_instrument_function, unused)) static void grader_save(void) {
    fflush(stdout);
    __gcov_dump();
    __gcov_reset();
}

#undef getc
#undef getchar
#define scanf(...) (grader_save(), scanf(__VA_ARGS__))
#define fscanf(...) (grader_save(), fscanf(__VA_ARGS__))
#define fgets(...) (grader_save(), fgets(__VA_ARGS__))
#define fgetc(...) (grader_save(), fgetc(__VA_ARGS__))
#define getc(...) (grader_save(), getc(__VA_ARGS__))
#define getchar() (grader_save(), getchar())
#define getline(...) (grader_save(), getline(__VA_ARGS__))
#define fread(...) (grader_save(), fread(__VA_ARGS__))
