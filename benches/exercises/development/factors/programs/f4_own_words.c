#include <stdio.h>
int main() {
    int v, i, divisors = 0;
    printf("Give an integer: ");
    scanf("%d", &v);
    if (v <= 1) {
        printf("Too small, give 2 or more.\n");
        return 0;
    }
    for (i = 1; i <= v; i++)
        if (v % i == 0) divisors++;
    if (divisors == 2) {
        printf("%d is a prime number\n", v);
        return 0;
    }
    printf("Prime factors of %d:", v);
    i = 2;
    while (v != 1) {
        if (v % i) i++;
        else {
            printf(" %d", i);
            v /= i;
        }
    }
    printf("\n");
}
