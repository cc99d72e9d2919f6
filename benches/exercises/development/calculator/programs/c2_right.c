#include <stdio.h>

int main(void) {
    int a, b;
    char op;
    scanf("%d %c %d", &a, &op, &b);
    if (op == '/' && b == 0) {
        printf("Cannot divide by zero.\n");
        return 0;
    }
    printf("%d %c %d = ", a, op, b);
    switch (op) {
    case '+': printf("%d\n", a + b); break;
    case '-': printf("%d\n", a - b); break;
    case '*': printf("%d\n", a * b); break;
    case '/': printf("%.2f\n", a == 0 ? 0.0 : (double)a / b); break;
    }
    return 0;
}
