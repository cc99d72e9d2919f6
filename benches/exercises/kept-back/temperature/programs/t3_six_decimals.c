#include <stdio.h>
int main() {
    char ch;
    double x, c, f;
    printf("Scale (C/F): ");
    scanf("%c", &ch);
    printf("Temperature: ");
    scanf("%lf", &x);
    if (ch == 'C') { c = x; f = 1.8 * x + 32; }
    else { f = x; c = (x - 32) / 1.8; }
    if (c < -273.15) {
        printf("That is below absolute zero.\n");
    } else {
        if (ch == 'C') printf("%f C is %f F\n", c, f);
        else printf("%f F is %f C\n", f, c);
        printf("In kelvins: %f\n", c + 273.15);
    }
    return 0;
}
