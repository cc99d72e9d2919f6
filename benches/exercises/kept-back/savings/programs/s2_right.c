#include <stdio.h>

int main(void) {
    double first, p, now;
    int time;
    printf("Deposit: ");
    scanf("%lf", &first);
    printf("Interest rate (%%): ");
    scanf("%lf", &p);
    printf("Years: ");
    scanf("%d", &time);
    now = first;
    printf("Year  Interest     Balance\n");
    for (int i = 0; i < time; i++) {
        double extra = now * p / 100;
        now += extra;
        printf("%4d%10.2f%12.2f\n", i + 1, extra, now);
    }
    printf("Total interest: %.2f\n", now - first);
    return 0;
}
