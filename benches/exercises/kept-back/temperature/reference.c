/* Ask for a scale, C or F, and a temperature. Convert it to the other scale and print both with
   one decimal, as "20.0 C is 68.0 F". Then print it in kelvins with two decimals. Below absolute
   zero (-273.15 C), print only "That is below absolute zero." */
#include <stdio.h>

int main(void) {
    char scale;
    double t;
    printf("Scale (C/F): ");
    scanf(" %c", &scale);
    printf("Temperature: ");
    scanf("%lf", &t);
    double celsius = scale == 'C' ? t : (t - 32) * 5 / 9;
    if (celsius < -273.15) {
        printf("That is below absolute zero.\n");
        return 0;
    }
    if (scale == 'C')
        printf("%.1f C is %.1f F\n", t, t * 9 / 5 + 32);
    else
        printf("%.1f F is %.1f C\n", t, celsius);
    printf("In kelvins: %.2f\n", celsius + 273.15);
    return 0;
}
