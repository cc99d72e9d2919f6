#include <stdio.h>

void tulosta(char *nimi, int eurot) {
    printf("Lipputyyppi: %s\n", nimi);
    printf("Hinta on %d,00 €\n", eurot);
}

int main(void) {
    int ika;
    char rivi[80] = "";
    printf("Ikä: ");
    fgets(rivi, 80, stdin);
    sscanf(rivi, "%d", &ika);
    if (ika < 0) printf("Virheellinen ikä.\n");
    else if (ika <= 6) printf("Pääset ilmaiseksi.\n");
    else if (ika <= 17) tulosta("lapsi", 6);
    else if (ika <= 64) {
        printf("Oletko opiskelija (k/e)? ");
        fgets(rivi, 80, stdin);
        if (rivi[0] == 'k' && rivi[1] == '\n') tulosta("opiskelija", 9);
        else tulosta("aikuinen", 14);
    } else tulosta("eläkeläinen", 8);
    return 0;
}
