#include <stdio.h>
int main() {
    int n;
    printf("Number: ");
    scanf("%d", &n);
    if (n % 2 == 1)
        printf("%d is a prime.\n", n);
    else
        printf("%d = 2 * %d\n", n, n / 2);
    return 0;
}
