#include <stdio.h>
int main() {
  int seq[500], len = 1, top = 0;
  printf("Start: ");
  scanf("%d", &seq[0]);
  if (seq[0] < 1) {
    printf("The start must be positive.\n");
    return 0;
  }
  while (seq[len - 1] != 1) {
    int last = seq[len - 1];
    seq[len++] = (last % 2 == 1) ? last * 3 + 1 : last / 2;
  }
  for (int i = 0; i < len; i++) {
    if (i > 0) printf(" -> ");
    printf("%d", seq[i]);
    if (seq[i] > top) top = seq[i];
  }
  printf("\nSteps: %d\n", len);
  printf("Highest: %d\n", top);
  return 0;
}
