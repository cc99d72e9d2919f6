#include <stdio.h>

long next(long x) {
    if (x % 2) return x * 3 + 1;
    return x / 2;
}

int main() {
    long x, peak = 1;
    int count;
    printf("Start: ");
    scanf("%ld", &x);
    if (x > 0) {
        for (count = 0; x > 1; count++) {
            if (x > peak) peak = x;
            printf("%ld -> ", x);
            x = next(x);
        }
        printf("1\n");
        printf("Steps: %d\n", count);
        printf("Highest: %ld\n", peak);
    } else {
        printf("The start must be positive.\n");
    }
    return 0;
}
