#include <stdio.h>
int main(void) {
  int x, y, rows, acc = 0;
  printf("From: ");
  scanf("%d", &x);
  printf("To: ");
  scanf("%d", &y);
  rows = y - x + 1;
  if (rows > 1) {
    printf("   n  square    cube\n");
    for (int i = 0; i < rows; i++) {
      int v = x + i;
      acc += v * v;
      printf("%4d%8d%8d\n", v, v * v, v * v * v);
    }
    printf("Sum of squares: %d\n", acc);
  } else {
    printf("Empty range.\n");
  }
  return 0;
}
