#include <stdio.h>

int main()
{
    int first, last;
    int result = 0;
    printf("From: ");
    scanf("%i", &first);
    printf("To: ");
    scanf("%i", &last);
    if (first > last)
    {
        printf("Empty range.\n");
        return 0;
    }
    printf("   n  square    cube\n");
    for (int j = first; j < last; j++)
    {
        printf("%4i", j);
        printf("%8i", j * j);
        printf("%8i\n", j * j * j);
        result = result + j * j;
    }
    printf("Sum of squares: %i\n", result);
    return 0;
}
