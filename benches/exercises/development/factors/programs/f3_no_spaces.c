#include <stdio.h>

int smallest(int x) {
    for (int k = 2; k < x; k++)
        if (x % k == 0) return k;
    return x;
}

int main(void) {
    int x;
    printf("Number: ");
    scanf("%d", &x);
    if (x < 2) printf("The number must be at least 2.\n");
    else if (smallest(x) == x) printf("%d is a prime.\n", x);
    else {
        printf("%d=", x);
        while (smallest(x) != x) {
            printf("%d*", smallest(x));
            x /= smallest(x);
        }
        printf("%d\n", x);
    }
    return 0;
}
