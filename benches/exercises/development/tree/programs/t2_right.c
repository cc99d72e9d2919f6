#include <stdio.h>

void repeat(char c, int times) {
    while (times-- > 0) putchar(c);
}

int main(void) {
    int n;
    printf("Height: ");
    scanf("%d", &n);
    if (n <= 0) {
        printf("Too small to draw.\n");
        return 0;
    }
    printf("Here is your tree:\n");
    for (int i = 1; i <= n; i++) {
        repeat(' ', n - i);
        repeat('*', 2 * i - 1);
        putchar('\n');
    }
    repeat(' ', n - 1);
    printf("|\n");
    return 0;
}
