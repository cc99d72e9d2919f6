#include <stdio.h>

void row(int x) {
    printf("%4d |%7d |%7d\n", x, x * x, x * x * x);
}

int main(void) {
    int lo, hi, squares = 0;
    printf("From: "); scanf("%d", &lo);
    printf("To: "); scanf("%d", &hi);
    if (lo > hi) {
        printf("Empty range.\n");
        return 0;
    }
    printf("   n | square |   cube\n");
    printf("-----+--------+-------\n");
    do {
        row(lo);
        squares += lo * lo;
    } while (++lo <= hi);
    printf("Sum of squares: %d\n", squares);
    return 0;
}
