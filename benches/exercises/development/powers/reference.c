/* Ask for two whole numbers and print a table of each number from the first to the second,
   with its square and cube, right-aligned in columns of 4, 8 and 8 under a heading. Then
   print the sum of the squares. If the first is larger, print only "Empty range." */
#include <stdio.h>

int main(void) {
    int from, to, sum = 0;
    printf("From: ");
    scanf("%d", &from);
    printf("To: ");
    scanf("%d", &to);
    if (from > to) {
        printf("Empty range.\n");
        return 0;
    }
    printf("%4s%8s%8s\n", "n", "square", "cube");
    for (int n = from; n <= to; n++) {
        printf("%4d%8d%8d\n", n, n * n, n * n * n);
        sum += n * n;
    }
    printf("Sum of squares: %d\n", sum);
    return 0;
}
