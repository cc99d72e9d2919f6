#include <stdio.h>

int main() {
    int num, f[40], count = 0;
    printf("Number: ");
    scanf("%d", &num);
    int left = num;
    for (int i = 2; i <= left; i++) {
        while (left % i == 0) {
            f[count++] = i;
            left = left / i;
        }
    }
    if (count == 0) printf("The number must be at least 2.\n");
    else if (count == 1) printf("%d is a prime.\n", num);
    else {
        printf("%d = ", num);
        for (int i = 0; i < count - 1; i++) printf("%d * ", f[i]);
        printf("%d\n", f[count - 1]);
    }
    return 0;
}
