#include <stdio.h>
int main()
{
    char letter;
    double temp, cel;
    printf("Scale (C/F): ");
    letter = getchar();
    printf("Temperature: ");
    scanf("%lf", &temp);
    cel = temp;
    if (letter == 'F')
        cel = 5 / 9 * (temp - 32);
    if (cel < -273.15)
    {
        printf("That is below absolute zero.\n");
        return 0;
    }
    if (letter == 'F')
        printf("%.1f F is %.1f C\n", temp, cel);
    if (letter == 'C')
        printf("%.1f C is %.1f F\n", temp, temp * 1.8 + 32);
    printf("In kelvins: %.2f\n", cel + 273.15);
    return 0;
}
