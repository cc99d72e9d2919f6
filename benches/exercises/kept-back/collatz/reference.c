/* Ask for a starting number. Halve an even number, and triple an odd one and add 1, until 1 is
   reached. Print the sequence on one line with " -> " between the numbers, then the number of
   steps and the highest number. For a start below 1, print "The start must be positive." */
#include <stdio.h>

int main(void) {
    int n, steps = 0;
    printf("Start: ");
    scanf("%d", &n);
    if (n < 1) {
        printf("The start must be positive.\n");
        return 0;
    }
    int highest = n;
    printf("%d", n);
    while (n != 1) {
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        printf(" -> %d", n);
        steps++;
        if (n > highest)
            highest = n;
    }
    printf("\nSteps: %d\nHighest: %d\n", steps, highest);
    return 0;
}
