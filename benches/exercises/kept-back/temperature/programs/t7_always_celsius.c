#include <stdio.h>
int main() {
    char s;
    float t;
    printf("Scale (C/F): ");
    scanf("%c", &s);
    printf("Temperature: ");
    scanf("%f", &t);
    if (s = 'C')
        printf("%.1f C is %.1f F\n", t, t + 32 * 9 / 5);
    else
        printf("%.1f F is %.1f C\n", t, t - 32 * 5 / 9);
    printf("In kelvins: %.2f\n", t - 273.15);
}
