#include <stdio.h>

int ask(char *q) {
    int v;
    printf("%s: ", q);
    scanf("%d", &v);
    return v;
}

int main() {
    int a = ask("From");
    int b = ask("To");
    long total = 0;
    if (a <= b) {
        puts("   n  square    cube");
        while (a <= b) {
            int sq = a * a;
            printf("%4d %7d %7d\n", a, sq, sq * a);
            total = total + sq;
            a++;
        }
        printf("Sum of squares: %ld\n", total);
    } else
        puts("Empty range.");
    return 0;
}
