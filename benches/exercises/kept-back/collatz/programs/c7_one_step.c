#include <stdio.h>
int main() {
    int n, steps = 0;
    printf("Start: ");
    scanf("%d", &n);
    printf("%d -> ", n);
    if (n % 2 == 0) n = n / 2;
    if (n % 2 == 1) n = n * 3 + 1;
    steps++;
    printf("%d\n", n);
    printf("Steps: %d\n", steps);
    printf("Highest: %d\n", n);
}
