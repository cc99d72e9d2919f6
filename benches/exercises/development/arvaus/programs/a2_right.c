#include <stdio.h>

int main(void) {
    int luku = 0, kerrat = 0;
    while (luku != 13 && kerrat != 5) {
        printf("Arvaa luku (1-20): ");
        if (scanf("%d", &luku) != 1) return 1;
        if (luku < 1 || luku > 20) {
            printf("Luvun pitää olla väliltä 1-20.\n");
        } else {
            kerrat++;
            if (luku < 13) printf("Liian pieni.\n");
            if (luku > 13) printf("Liian suuri.\n");
        }
    }
    if (luku == 13) printf("Oikein! Arvauksia yhteensä: %d\n", kerrat);
    else printf("Hävisit. Luku oli 13.\n");
    return 0;
}
