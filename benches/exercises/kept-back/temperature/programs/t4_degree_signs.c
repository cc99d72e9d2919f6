#include <stdio.h>
#define ZERO 273.15

int main(void) {
    char from, to;
    double in, out, k;
    printf("Scale (C/F): ");
    scanf(" %c", &from);
    printf("Temperature: ");
    scanf("%lf", &in);
    switch (from) {
    case 'C':
        to = 'F'; out = in * 9 / 5 + 32; k = in + ZERO;
        break;
    default:
        to = 'C'; out = (in - 32) * 5 / 9; k = out + ZERO;
    }
    if (k < 0) printf("Error: colder than absolute zero!\n");
    else {
        printf("%.1f°%c = %.1f°%c\n", in, from, out, to);
        printf("Kelvin: %.2f K\n", k);
    }
    return 0;
}
