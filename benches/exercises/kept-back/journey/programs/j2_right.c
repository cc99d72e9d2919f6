#include <stdio.h>

int main(void) {
    int hh, mm, trip;
    scanf("%d%d%d", &hh, &mm, &trip);
    mm += trip;
    hh += mm / 60;
    printf("%02d:%02d\n", hh % 24, mm % 60);
    if (hh < 24)
        printf("same day\n");
    else
        printf("+%d d\n", hh / 24);
    return 0;
}
