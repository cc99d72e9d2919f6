#include <stdio.h>
int main() {
    int a, b, i, sum = 0;
    printf("From: ");
    scanf("%d", &a);
    printf("To: ");
    scanf("%d", &b);
    printf("   n  square    cube\n");
    for (i = 1; i <= b; i++) {
        printf("%4d%8d%8d\n", i, i ^ 2, i ^ 3);
        sum = i;
    }
    printf("Sum of squares: %d\n", sum);
}
