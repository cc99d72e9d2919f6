#include <stdio.h>

int main(void) {
    char *colour[] = {"red", "green", "blue"};
    int v[3], best = 0, same = 0;
    printf("Votes for red, green and blue: ");
    scanf("%d %d %d", &v[0], &v[1], &v[2]);
    for (int i = 0; i < 3; i++) {
        printf("%-5s | ", colour[i]);
        for (int j = 0; j < v[i]; j++) printf("#");
        printf(" (%d)\n", v[i]);
        if (v[i] > v[best]) best = i;
    }
    for (int i = 0; i < 3; i++)
        if (v[i] == v[best]) same++;
    if (same == 1) printf("The winner is %s.\n", colour[best]);
    else printf("It is a tie.\n");
    return 0;
}
