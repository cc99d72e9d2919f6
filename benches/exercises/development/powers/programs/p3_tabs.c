#include <stdio.h>
int main() {
    int start, end, i, s = 0;
    printf("From: ");
    scanf("%d", &start);
    printf("To: ");
    scanf("%d", &end);
    if (end < start) printf("Empty range.\n");
    else {
        printf("n\tsquare\tcube\n");
        for (i = start; i < end + 1; i++) {
            printf("%d\t%d\t%d\n", i, i*i, i*i*i);
            s += i*i;
        }
        printf("Sum of squares: %d\n", s);
    }
}
