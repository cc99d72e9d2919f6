#include <stdio.h>
int main() {
    int a, max = 0, s = 0;
    printf("Start: ");
    scanf("%d", &a);
    if (a <= 0) {
        printf("The start must be positive.\n");
        return 0;
    }
    while (1) {
        printf("%d\n", a);
        if (a > max) max = a;
        if (a == 1) break;
        if (a % 2 == 0) a /= 2;
        else a = a * 3 + 1;
        s++;
    }
    printf("Steps: %d\n", s);
    printf("Highest: %d\n", max);
}
