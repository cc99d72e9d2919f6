#include <stdio.h>
int main()
{
    int a, b, prime = 1, first = 1;
    printf("Number: ");
    scanf("%d", &a);
    if (a < 2) {
        printf("The number must be at least 2.\n");
        return 0;
    }
    for (b = 2; b <= a / 2; b++)
        if (a % b == 0) prime = 0;
    if (prime == 1) {
        printf("%d is a prime.\n", a);
        return 0;
    }
    printf("%d = ", a);
    for (b = 2; b <= a; b++) {
        if (a % b == 0) {
            if (!first) printf(" * ");
            printf("%d", b);
            first = 0;
            a = a / b;
        }
    }
    printf("\n");
    return 0;
}
