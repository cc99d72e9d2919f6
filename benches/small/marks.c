#include <stdio.h>

static int read_marks(int marks[], int room) {
    int count = 0;
    while (count < room) {
        int mark;
        printf("Mark: ");
        if (scanf("%d", &mark) != 1 || mark < 0) {
            break;
        }
        if (mark > 100) {
            printf("Too large.\n");
        } else {
            marks[count++] = mark;
        }
    }
    return count;
}

int main(void) {
    int marks[100];
    int count = read_marks(marks, 100);
    int sum = 0, best = 0, passed = 0;
    if (count == 0) {
        printf("No marks.\n");
        return 0;
    }
    for (int at = 0; at < count; at++) {
        int mark = marks[at];
        sum += mark;
        if (mark > best) {
            best = mark;
        }
        if (mark >= 50) {
            passed++;
        }
    }
    printf("Mean: %.1f\n", (double)sum / count);
    printf("Best: %d\n", best);
    printf("Passed: %d of %d\n", passed, count);
    return 0;
}
