#include <stdio.h>

int main(void) {
    int km, persons;
    double use, price, l, sum;
    printf("Distance (km): ");
    scanf("%d", &km);
    printf("Consumption (l/100 km): ");
    scanf("%lf", &use);
    printf("Price per litre: ");
    scanf("%lf", &price);
    printf("Travellers: ");
    scanf("%d", &persons);
    l = km * use / 100;
    sum = l * price;
    printf("Fuel needed: %.1f litres\n", l);
    printf("Total cost: %.2f euros\nEach pays %.2f euros\n", sum, sum / persons);
    return 0;
}
