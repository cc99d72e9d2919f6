#include <stdio.h>
int main(void) {
  char m;
  double a;
  printf("Scale (C/F): ");
  scanf(" %c", &m);
  printf("Temperature: ");
  scanf("%lf", &a);
  if (a < -273.15) {
    puts("That is below absolute zero.");
  } else if (m == 'C') {
    printf("%.1f C is %.1f F\n", a, 32 + a * 9 / 5);
    printf("In kelvins: %.2f\n", a + 273.15);
  } else {
    double b = (a - 32) * 5 / 9;
    printf("%.1f F is %.1f C\n", a, b);
    printf("In kelvins: %.2f\n", b + 273.15);
  }
  return 0;
}
