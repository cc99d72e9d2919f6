#include <stdio.h>
#include <stdbool.h>

bool is_prime(int n) {
    for (int i = 2; i * i < n; i++) {
        if (n % i == 0) return false;
    }
    return true;
}

int main(void) {
    int n;
    printf("Number: ");
    scanf("%d", &n);
    if (n < 2) {
        puts("The number must be at least 2.");
    } else if (is_prime(n)) {
        printf("%d is a prime.\n", n);
    } else {
        char sign = '=';
        printf("%d", n);
        for (int i = 2; n > 1; i++) {
            while (n % i == 0) {
                printf(" %c %d", sign, i);
                sign = '*';
                n /= i;
            }
        }
        puts("");
    }
    return 0;
}
