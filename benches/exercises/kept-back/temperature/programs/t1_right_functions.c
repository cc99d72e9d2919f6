#include <stdio.h>

double to_f(double c) { return c * 9.0 / 5.0 + 32.0; }
double to_c(double f) { return (f - 32.0) * 5.0 / 9.0; }

int main() {
    char unit[10];
    double deg;
    printf("Scale (C/F): ");
    scanf("%9s", unit);
    printf("Temperature: ");
    scanf("%lf", &deg);
    if (unit[0] == 'C' && deg >= -273.15)
        printf("%.1lf C is %.1lf F\nIn kelvins: %.2lf\n", deg, to_f(deg), deg + 273.15);
    else if (unit[0] == 'F' && to_c(deg) >= -273.15)
        printf("%.1lf F is %.1lf C\nIn kelvins: %.2lf\n", deg, to_c(deg), to_c(deg) + 273.15);
    else
        printf("That is below absolute zero.\n");
    return 0;
}
