/* Ask for a whole number. Below 2, print "The number must be at least 2." For a prime print
   "7 is a prime." and otherwise its prime factors in rising order, as "12 = 2 * 2 * 3". */
#include <stdio.h>

int main(void) {
    int n;
    printf("Number: ");
    scanf("%d", &n);
    if (n < 2) {
        printf("The number must be at least 2.\n");
        return 0;
    }
    int d = 2;
    while (n % d != 0)
        d++;
    if (d == n) {
        printf("%d is a prime.\n", n);
        return 0;
    }
    printf("%d = %d", n, d);
    for (n /= d; n > 1; n /= d) {
        while (n % d != 0)
            d++;
        printf(" * %d", d);
    }
    printf("\n");
    return 0;
}
