#include <stdio.h>

int main(void)
{
    int value;
    int moves = 0;
    int largest = 1;
    printf("Start: ");
    scanf("%d", &value);
    if (value < 1)
    {
        puts("The start must be positive.");
        return 0;
    }
    while (value > 1)
    {
        printf("%d -> ", value);
        if (value % 2 == 0)
            value = value / 2;
        else
            value = 3 * value + 1;
        if (largest < value)
            largest = value;
        moves = moves + 1;
    }
    printf("%d\nSteps: %d\nHighest: %d\n", value, moves, largest);
    return 0;
}
