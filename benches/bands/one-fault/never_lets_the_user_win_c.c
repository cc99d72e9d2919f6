// C. Never lets the user win.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int lue_luku(const char *kysymys) {
    char rivi[100];
    printf("%s\n", kysymys);
    if (!fgets(rivi, sizeof rivi, stdin)) exit(1);
    return atoi(rivi);
}

int main(void) {
    char nimi[100] = "";
    int tikut, maara, ihminen;
    printf("Tervetuloa pelaamaan tikkupelia.\nSaat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.\n");
    printf("Viimeisen tikun ottaja haviaa pelin.\n");
    do {
        tikut = lue_luku("Monellako tikulla aloitetaan (20-40)?");
    } while (tikut < 20 || tikut > 40);
    printf("Valitse aloittaja (tietokone/kayttaja).\n");
    if (!fgets(nimi, sizeof nimi, stdin)) return 1;
    for (int i = 0; nimi[i]; i++) nimi[i] = tolower((unsigned char)nimi[i]);
    ihminen = strcmp(nimi, "kayttaja\n") == 0;
    while (tikut > 0) {
        printf("Tikkuja on jaljella %d kpl.\n", tikut);
        if (ihminen) {
            maara = lue_luku("Montako tikkua haluat ottaa?");
            if (maara < 1 || maara > 3 || maara > tikut) {
                printf("Laiton maara tikkuja. Havisit!\n");
                return 0;
            }
        } else {
            maara = (tikut + 3) % 4;
            if (maara == 0) maara = 1;
            printf("Otin %d tikkua.\n", maara);
        }
        tikut -= maara;
        ihminen = !ihminen;
    }
    printf("Tikkuja on jaljella 0 kpl.\n");
    puts("Otit viimeisen tikun. Tietokone voitti.");
    return 0;
}
