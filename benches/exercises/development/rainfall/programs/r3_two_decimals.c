#include <stdio.h>

int main() {
    int r, days = 0, dry = 0, max = 0, sum = 0;
    for (;;) {
        printf("Rain (mm, -1 ends): ");
        if (scanf("%d", &r) != 1 || r == -1) break;
        days++;
        sum += r;
        if (r == 0) dry++;
        if (r > max) max = r;
    }
    if (days == 0) {
        printf("No measurements.\n");
        return 0;
    }
    printf("Days: %d\nDry days: %d\n", days, dry);
    printf("Wettest day: %dmm\n", max);
    printf("Average: %.2fmm\n", (double)sum / days);
    return 0;
}
