#include <stdio.h>

int main(void) {
    int n[4], smallest, times = 0;
    printf("Four numbers: ");
    scanf("%d %d %d %d", &n[0], &n[1], &n[2], &n[3]);
    smallest = n[0];
    for (int i = 1; i < 4; i++)
        if (n[i] < smallest) smallest = n[i];
    for (int i = 0; i < 4; i++)
        if (n[i] == smallest) times++;
    printf("%d is the smallest\n", smallest);
    if (times > 1) printf("It comes %d times\n", times);
    return 0;
}
