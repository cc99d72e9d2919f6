/* Ends a staff's driver. It notes that the driver began, and that the driver itself ended the process. */
#include <stdio.h>
#include <stdlib.h>
#undef fopen
#undef fputc
#undef fclose
#undef exit

static void grader_note(int mark) {
    FILE *file = fopen("@log", "a");
    if (file) {
        fputc(mark, file);
        fclose(file);
    }
}

__attribute__((constructor(101))) static void grader_began(void) {
    grader_note('(');
}

static void grader_ended(int *unused) {
    (void)unused;
    grader_note(')');
}

static void grader_exit(int code) {
    grader_note(')');
    exit(code);
}
